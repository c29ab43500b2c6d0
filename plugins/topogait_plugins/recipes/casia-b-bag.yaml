description: Bag or no bag on CASIA-B's side view, over all people in ten folds.
data:
  layout: casia-b
  only: {condition: [nm, bg], view: "090"}
  exclude: {subject: "005"}
protocol: {use: people-apart, label: condition, folds: 10}
