extends: paper-barcode-best
description: The barcode paper's Table 2, by its best reading.
data:
  layout: casia-b
  only: {condition: nm}
  exclude: {subject: "005"}
protocol: {use: all-splits, enrolled: 4}
