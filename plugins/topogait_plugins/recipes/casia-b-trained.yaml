extends: casia-b-conditions
description: CASIA-B with a metric learned on subjects 001 to 074, tested on the rest, within and across views.
matcher: learned
protocol:
  views: both
  train: {subject: 001..074}
