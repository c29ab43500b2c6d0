description: The Betti paper. One gait cycle at a quarter of its size, Betti numbers at even cuts, summed angles.
cycle: one-cycle
# A CASIA-B walker at a quarter size is about 35 pixels tall.
aligner: {use: gravity-centre, height: 35}
complex: simplicial-border
filtration: {use: planes, planes: [Pyt, Pxt, Pob1, Pob2]}
# The paper does not say how its unit cube is laid around the walker. We take a square of their height.
vectoriser: {use: betti-cuts, cuts: 30, oblique_cuts: 60, side: 35}
augmenters: []
embedder: null
matcher: angle-sum
classifier: standardised-svm
decider: {margin: 0}
