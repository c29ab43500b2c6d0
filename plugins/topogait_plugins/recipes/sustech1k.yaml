description: SUSTech1K's test people as OpenGait evaluates them, from the camera's silhouettes. Each condition, across views.
data: {layout: sustech1k, partition: SUSTech1K.json}
protocol:
  use: fixed
  views: across
  entries: walks
  gallery: {set: test, condition: "*00-nm*"}
  probes:
    normal: {set: test, condition: "*01-nm*"}
    bag: {set: test, condition: "*bg*"}
    clothing: {set: test, condition: "*cl*"}
    carrying: {set: test, condition: "*cr*"}
    umbrella: {set: test, condition: "*ub*"}
    uniform: {set: test, condition: "*uf*"}
    occlusion: {set: test, condition: "*oc*"}
    night: {set: test, condition: "*nt*"}
    overall: {set: test, condition: ["*01*", "*02*", "*03*", "*04*"]}
