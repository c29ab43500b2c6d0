extends: ccpg
description: CCPG as OpenGait evaluates re-identification. One gallery of all views, less the probe's person in the probe's view.
protocol: {views: pooled-across}
