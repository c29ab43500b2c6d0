description: Bag or no bag on CASIA-B's side view, over all people in ten random folds, and in blocks of neighbours.
data:
  layout: casia-b
  only: {condition: [nm, bg], view: "090"}
  exclude: {subject: "005"}
protocol: {use: people-apart, label: condition, folds: 10, blocked_folds: [10, 2]}
