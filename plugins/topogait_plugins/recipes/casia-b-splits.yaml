description: The default signature under the barcode paper's protocol. CASIA-B's 11 views, all 15 splits of 4 walks against 2.
data:
  layout: casia-b
  only: {condition: nm}
  exclude: {subject: "005"}
protocol: {use: all-splits, enrolled: 4}
