description: The barcode paper. The whole sequence, bars counted in 24 windows, summed cosines.
cycle: whole-sequence
aligner: gravity-centre
complex: simplicial-border
filtration: {use: planes, planes: [Pyt, Pxt, Pob1, Pob2], unit_square: true}
vectoriser: {use: cut-counts, cuts: 24}
augmenters: []
matcher: cosine-sum
decider: {margin: 0.5}
# The paper names no classifier.
classifier: standardised-svm
