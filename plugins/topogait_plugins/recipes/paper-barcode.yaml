description: The barcode paper. The whole sequence, bars counted in 24 windows, summed cosines.
cycle: whole-sequence
aligner: gravity-centre
complex: simplicial-border
filtration: {use: planes, planes: [Pyt, Pxt, Pob1, Pob2], unit_square: true}
vectoriser: {use: cut-counts, cuts: 24}
augmenters: []
embedder: null
matcher: cosine-sum
# The paper names no classifier.
classifier: standardised-svm
decider: {margin: 0}
