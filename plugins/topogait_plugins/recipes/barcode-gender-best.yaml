extends: barcode-gender
description: The barcode paper's Table 1, by its best reading.
vectoriser: {spanning: at-start}
