extends: paper-barcode
description: The barcode paper's Table 1. Gender on CASIA-B's side view, 25 pairs left out in turn.
filtration: {planes: [Pxt, Pob1, Pxy]}
data:
  layout: casia-b
  only: {condition: nm, view: "090"}
  exclude: {subject: "005"}
  subjects: casia-b-subjects.csv
protocol: {use: paired, label: gender, pairs: 25}
