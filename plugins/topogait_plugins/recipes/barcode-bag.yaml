extends: paper-barcode
description: The barcode paper's bag experiment. CASIA-B's side view, 100 pairs left out in turn.
data:
  layout: casia-b
  only: {condition: [nm, bg], view: "090"}
  exclude: {subject: "005"}
protocol: {use: paired, label: condition, pairs: 100}
