"""Small separable filters on uint8 pictures.

They run on every frame, and on a small one OpenCV spends longer setting a filter up than running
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
    return _filtered(image, taps, taps, 128, 8)


@kernel
def majority(mask: Array) -> Array:
    """What most of the 3 x 3 pixels around each say, in a mask of zeros and ones."""
    return _at_least(5, mask, (1, 1, 1), (1, 1, 1))


@kernel
def tidied(mask: Array) -> Array:
    """A mask without streaks under three rows thick, with its cracks closed, and smoothed."""
    for least in (3, 1):
        mask = _at_least(least, mask, (1, 1, 1), (0, 1, 0))
    for least in (1, 15):
        mask = _at_least(least, mask, (1, 1, 1, 1, 1), (1, 1, 1))
    return majority(mask)


@kernel
def _at_least(count: int, mask: Array, down: Taps, across: Taps) -> Array:
    return _filtered(mask, down, across, 16 - count, 4)


@kernel
def _filtered(image: Array, down: Taps, across: Taps, bias: int, shift: int) -> Array:
    rows, columns = image.shape
    if rows <= len(down) or columns < len(across):
        return image.copy()
    flat = image.reshape(-1)
    tall = np.empty(len(flat) - (len(down) - 1) * columns, np.uint16)
    for i in range(len(tall)):
        total = np.uint16(0)
        for k in range(len(down)):
            total = np.uint16(total + np.uint16(down[k]) * flat[np.uint64(i + k * columns)])
        tall[i] = total

    result = np.empty(len(flat), np.uint8)
    start = len(down) // 2 * columns + len(across) // 2
    inner = result[start : len(flat) - start]
    for i in range(len(inner)):
        total = np.uint16(bias)
        for k in range(len(across)):
            total = np.uint16(total + np.uint16(across[k]) * tall[np.uint64(i + k)])
        inner[i] = total >> np.uint16(shift & 15)
    for i in range(start):  # the top and bottom repeat the nearest row that has a result
        above, below = np.uint64(start - 1 - i), np.uint64(len(flat) - start + i)
        result[above] = result[above + np.uint64(columns)]
        result[below] = result[below - np.uint64(columns)]
    return result.reshape(rows, columns)
