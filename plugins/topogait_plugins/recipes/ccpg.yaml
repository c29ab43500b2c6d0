description: CCPG's test people as OpenGait evaluates gait. Changed clothes, tops, trousers and bags, across views.
data: {layout: ccpg, partition: CCPG.json}
protocol:
  use: fixed
  views: across
  entries: walks
  gallery: {set: test, outfit: [U1_D1, U2_D2, U3_D3]}
  galleries:
    UP: {set: test, outfit: U0_D3}
    DN: {set: test, outfit: U1_D1}
    BG: {set: test, outfit: U0_D0}
  probes:
    CL: {set: test, outfit: [U0_D0, U0_D0_BG]}
    UP: {set: test, outfit: U3_D3}
    DN: {set: test, outfit: U1_D0}
    BG: {set: test, outfit: U0_D0_BG}
