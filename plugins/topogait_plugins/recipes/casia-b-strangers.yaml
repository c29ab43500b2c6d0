extends: casia-b-conditions
description: Who is named on CASIA-B's side view, with half of subjects 075 to 124 enrolled and the others as strangers, in turn.
data:
  only: {subject: 075..124, view: "090"}
protocol: {stranger_share: 0.5}
