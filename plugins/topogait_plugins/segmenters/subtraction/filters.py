"""A small separable blur of uint8 pictures.

It runs on every frame, and on a small one OpenCV spends longer setting a filter up than running
it. Here a picture is one long row, so its left and right rims are filtered as if they met.
"""

import numpy as np

from topogait.jit import kernel
from topogait.values.arrays import Array

Taps = tuple[int, ...]

# Each sums to 16, so that a weighted mean over both axes is a shift by 8 bits.
NARROW, MIDDLING, BROAD = (4, 8, 4), (1, 4, 6, 4, 1), (1, 1, 1, 2, 2, 2, 2, 2, 1, 1, 1)


@kernel
def blurred(image: Array, taps: Taps) -> Array:
    """The weighted mean around each pixel of a (y, x) picture."""
    rows, columns = image.shape
    if rows <= len(taps) or columns < len(taps):
        return image.copy()
    flat = image.reshape(-1)
    tall = np.empty(len(flat) - (len(taps) - 1) * columns, np.uint16)
    for i in range(len(tall)):
        total = np.uint16(0)
        for k in range(len(taps)):
            total = np.uint16(total + np.uint16(taps[k]) * flat[np.uint64(i + k * columns)])
        tall[i] = total

    result = np.empty(len(flat), np.uint8)
    start = len(taps) // 2 * columns + len(taps) // 2
    inner = result[start : len(flat) - start]
    for i in range(len(inner)):
        total = np.uint16(128)
        for k in range(len(taps)):
            total = np.uint16(total + np.uint16(taps[k]) * tall[np.uint64(i + k)])
        inner[i] = total >> np.uint16(8)
    for i in range(start):  # the top and bottom repeat the nearest row that has a result
        above, below = np.uint64(start - 1 - i), np.uint64(len(flat) - start + i)
        result[above] = result[above + np.uint64(columns)]
        result[below] = result[below - np.uint64(columns)]
    return result.reshape(rows, columns)
