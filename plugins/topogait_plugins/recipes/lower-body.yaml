extends: paper-barcode
description: The authors' later variant. Only the lowest fourth of the body, with summed angles.
aligner: {band: [0.75, 1]}
matcher: angle-sum
