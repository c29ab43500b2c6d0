extends: paper-barcode
description: The barcode paper's walking and running on KTH, each person left out in turn.
data:
  layout: kth
  only: {label: [walking, running]}
protocol: people-apart
