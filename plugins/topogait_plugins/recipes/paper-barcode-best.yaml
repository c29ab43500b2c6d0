extends: paper-barcode
description: The barcode paper's signature, read in the way that identifies best. Thin parts kept, bars alive at each cut, weighted angles.
# On small frames, the paper's rule of eight set corners loses the hands and the swinging foot.
complex: {voxels_as_cubes: true}
vectoriser: {spanning: at-start}
# The Betti paper's weighted sum, fitted on CASIA-B subjects 001 to 074.
# For each plane: H0 and H1 one way, and then the other way.
matcher:
  use: angle-sum
  weights: [0.9, 1, 1.1, 1, 1, 0.5, 1, 0.6, 1.5, 0.4, 2, 0.9, 1.7, 0.6, 1.8, 0.1]
