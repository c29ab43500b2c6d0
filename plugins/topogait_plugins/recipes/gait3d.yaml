description: Gait3D's test people as OpenGait evaluates them. The listed probes against every other walk.
data: {layout: gait3d, partition: Gait3D.json}
protocol:
  use: fixed
  views: pooled
  entries: walks
  gallery: {set: test, role: gallery}
  probes:
    probes: {set: test, role: probe}
