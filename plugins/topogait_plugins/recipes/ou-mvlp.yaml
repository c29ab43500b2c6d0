description: OU-MVLP's test people as OpenGait evaluates them. Take 01 against take 00, across views.
data: {layout: ou-mvlp, partition: OUMVLP.json}
protocol:
  use: fixed
  views: across
  entries: walks
  gallery: {set: test, take: "01"}
  probes:
    normal: {set: test, take: "00"}
