description: The located signature, made to hold through bags and coats and to leave strangers unnamed.
seed: 0
segmenter: median-background
tracker: several-walkers
cycle: whole-sequence
aligner: normalised-height
complex: {use: cubical-border, voxels_as_cubes: true}
# The cube's diagonals. Being tilted in time, they see how the outline moves as well as its shape.
filtration: {use: planes, vectors: [[1, 1, 1], [1, 1, -1], [1, -1, 1], [1, -1, -1]]}
backend: incremental
vectoriser: located
augmenters: [coat, bag]
# From head to foot. Clothes and bags change the trunk most.
matcher: {use: whitened, weights: [1, 0.25, 0.25, 0.25, 0.25, 0.65, 1, 1]}
decider: calibrated
classifier: ridge
