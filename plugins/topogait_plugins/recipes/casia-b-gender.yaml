description: Gender on CASIA-B's side view, over all people in ten random folds, and in blocks of neighbours.
data:
  layout: casia-b
  only: {condition: nm, view: "090"}
  exclude: {subject: "005"}
  subjects: casia-b-subjects.csv
protocol: {use: people-apart, label: gender, folds: 10, blocked_folds: [10, 2]}
