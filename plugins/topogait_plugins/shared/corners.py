"""Finds the grid points on the border of a voxel solid, 64 at a time.

A point's *code* has one bit for each of the eight cubes around it: bit ``4 * t + 2 * y + x``,
where each of t, y and x is 1 for the cube on the far side of the point along that axis.
"""

from itertools import product

import numpy as np
from numba.cpython.unsafe.numbers import trailing_zeros

from topogait import Voxels
from topogait.jit import kernel
from topogait.values.arrays import Bools, Ints

AXIS_BITS = (4, 2, 1)
_ONE, _LAST = np.uint64(1), np.uint64(63)


def border_corners(voxels: Voxels, *, changing_only: bool = False) -> Ints:
    """The border's vertices as (n, 4) rows of t, y, x and code, sorted.

    With `changing_only`, points whose cubes are the same before and after them in t are left out.
    """
    frames, rows, columns = voxels.mask.shape
    padded = np.zeros((frames + 2, rows + 2, (columns // 64 + 1) * 8), np.uint8)
    bits = np.packbits(voxels.mask, axis=2, bitorder="little")
    padded[1:-1, 1:-1, : bits.shape[2]] = bits
    words = padded.view("<u8")
    if not voxels.as_cubes:
        _keep_whole_cubes(words)
    return _list_corners(words, changing_only)


def square_table() -> Bools:
    """Which of the twelve squares at a point are on the border.

    Indexed by code, the square's normal axis, and the bits of the cube just before the square.
    """
    cubes = (np.arange(256)[:, None] >> np.arange(8)) & 1
    table = np.zeros((256, 3, 8), bool)
    for (normal, bit), cube in product(enumerate(AXIS_BITS), range(8)):
        table[:, normal, cube] = cubes[:, cube] != cubes[:, cube ^ bit]
    return table


@kernel
def _keep_whole_cubes(words: Ints) -> None:
    """Replace each voxel by whether it is the lowest corner of a cube of eight set voxels."""
    _, rows, width = words.shape
    flat = words.reshape(-1)
    plane = rows * width
    end = len(flat) - plane - width
    following = flat[0] & flat[width] & flat[plane] & flat[plane + width]
    for i in range(1, end):
        pillars = following
        following = flat[i] & flat[i + width] & flat[i + plane] & flat[i + plane + width]
        # Rows end in a clear bit, so nothing carries over from the next row.
        flat[i - 1] = pillars & ((pillars >> _ONE) | (following << _LAST))
    flat[end - 1] = 0


@kernel
def _list_corners(words: Ints, changing_only: bool) -> Ints:
    _, rows, width = words.shape
    flat = words.reshape(-1)
    plane = rows * width
    size = len(flat) - plane - width
    wanted = np.empty(size, np.uint64)
    busy = np.empty(size + 1, np.uint32)
    busy_count = total = 0
    last_some = last_all = last_change = np.uint64(0)
    for i in range(size):
        a, b, c, d = flat[i], flat[i + width], flat[i + plane], flat[i + plane + width]
        some, every, change = a | b | c | d, a & b & c & d, (a ^ c) | (b ^ d)
        if changing_only:
            points = change | change << _ONE | last_change >> _LAST
        else:
            points = some | some << _ONE | last_some >> _LAST
            points &= ~(every & (every << _ONE | last_all >> _LAST))
        last_some, last_all, last_change = some, every, change
        wanted[busy_count] = points
        busy[busy_count] = i
        busy_count += points != 0
    for k in range(busy_count):
        points = wanted[k]
        while points:
            points &= points - _ONE
            total += 1

    corners = np.empty((total, 4), np.uint32)
    count = 0
    for k in range(busy_count):
        i = busy[k]
        t, within = divmod(i, np.uint32(plane))
        y, word = divmod(within, np.uint32(width))
        a, b, c, d = flat[i], flat[i + width], flat[i + plane], flat[i + plane + width]
        before_a = a << _ONE | flat[i - 1] >> _LAST
        before_b = b << _ONE | flat[i + width - 1] >> _LAST
        before_c = c << _ONE | flat[i + plane - 1] >> _LAST
        before_d = d << _ONE | flat[i + plane + width - 1] >> _LAST
        points = wanted[k]
        while points:
            bit = trailing_zeros(points)
            points &= points - _ONE
            code = np.uint64(0)
            for row in (d, before_d, c, before_c, b, before_b, a, before_a):
                code = code << _ONE | row >> bit & _ONE
            corners[count, 0], corners[count, 1] = t, y
            corners[count, 2], corners[count, 3] = np.uint64(64) * word + bit, code
            count += 1
    return corners
