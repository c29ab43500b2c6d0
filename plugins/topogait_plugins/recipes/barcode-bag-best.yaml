extends: barcode-bag
description: The barcode paper's bag experiment, by its best reading.
aligner: {smoothing: 0.8}
complex: {voxels_as_cubes: true}
vectoriser: {spanning: at-start}
