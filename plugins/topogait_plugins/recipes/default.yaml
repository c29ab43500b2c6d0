description: The located signature, made to hold through bags and coats and to leave strangers unnamed.
seed: 0
grouper: nearby-blobs
segmenter: pose-network
tracker: several-walkers
cycle: whole-sequence
aligner: normalised-height
encoder: topological
complex: {use: cubical-border, voxels_as_cubes: true}
filtration: planes
backend: incremental
vectoriser: located
augmenters: [coat, bag, pace, slow-camera, roll]
embedder: any-angle
matcher: whitened
decider: calibrated
classifier: kernel-ridge
