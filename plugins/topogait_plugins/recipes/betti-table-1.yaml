extends: paper-betti
description: The Betti paper's Table 1. CASIA-B side view, nm-01 to 04 against nm-05 and 06.
data:
  layout: casia-b
  only: {condition: nm, view: "090"}
  exclude: {subject: "005"}
protocol:
  use: fixed
  gallery: {take: ["01", "02", "03", "04"]}
  probes:
    normal: {take: ["05", "06"]}
