description: GREW's test people as OpenGait evaluates them without the owners' server. Walk 01 against walk 02.
data: {layout: grew, partition: GREW.json}
protocol:
  use: fixed
  views: pooled
  entries: walks
  gallery: {set: test, take: "01"}
  probes:
    probes: {set: test, take: "02"}
