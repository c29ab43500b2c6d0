"""Finds the grid points on the border of a voxel solid, 64 at a time.

A point's *code* has one bit for each of the eight cubes around it: bit ``4 * t + 2 * y + x``,
where each of t, y and x is 1 for the cube on the far side of the point along that axis.
"""

from itertools import product

import numpy as np
from numba.cpython.unsafe.numbers import trailing_zeros

from topogait import Voxels
from topogait.jit import lean_kernel
from topogait.values.arrays import Bools, Ints

AXIS_BITS = (4, 2, 1)
_ONE, _LAST = np.uint64(1), np.uint64(63)


def border_corners(voxels: Voxels, *, changing_only: bool = False) -> Ints:
    """The border's vertices as (n, 4) rows of t, y, x and code, sorted.

    With `changing_only`, points whose cubes are the same before and after them in t are left out.
    """
    frames, rows, columns = voxels.mask.shape
    if columns % 8:
        bits = np.packbits(voxels.mask, axis=2, bitorder="little")
    else:  # the same, without a step for each row
        bits = np.packbits(voxels.mask, bitorder="little").reshape(frames, rows, columns // 8)
    used = np.flatnonzero(np.bitwise_or.reduce(bits, axis=0)) // max(bits.shape[2], 1)
    if not len(used):
        return np.empty((0, 4), np.uint32)
    top, bottom, width = int(used[0]), int(used[-1]) + 1, columns // 64 + 1
    padded = np.zeros((frames + 2, bottom - top + 2, 8 * width), np.uint8)
    padded[1:-1, 1:-1, : bits.shape[2]] = bits[:, top:bottom]
    words, plane = padded.reshape(-1).view("<u8"), (bottom - top + 2) * width
    if not voxels.as_cubes:
        _keep_whole_cubes(words, plane, width)
    busy, wanted = np.empty(len(words), np.uint32), np.empty(len(words), np.uint64)
    count = _find_corners(words, plane, width, changing_only, busy, wanted)
    corners = np.empty((int(np.bitwise_count(wanted[:count]).sum()), 4), np.uint32)
    _list_corners(words, plane, width, top, busy[:count], wanted, corners)
    return corners


def square_table() -> Bools:
    """Which of the twelve squares at a point are on the border.

    Indexed by code, the square's normal axis, and the bits of the cube just before the square.
    """
    cubes = (np.arange(256)[:, None] >> np.arange(8)) & 1
    table = np.zeros((256, 3, 8), bool)
    for (normal, bit), cube in product(enumerate(AXIS_BITS), range(8)):
        table[:, normal, cube] = cubes[:, cube] != cubes[:, cube ^ bit]
    return table


@lean_kernel
def _keep_whole_cubes(words: Ints, plane: int, width: int) -> None:
    """Replace each voxel by whether it is the lowest corner of a cube of eight set voxels."""
    end = len(words) - plane - width
    below, later = np.uint64(width), np.uint64(plane)
    pillars = np.uint64(0)  # the first frame is padding
    for k in range(end - 1):
        i = np.uint64(k) + _ONE
        following = words[i] & words[i + below] & words[i + later] & words[i + later + below]
        # Rows end in a clear bit, so nothing carries over from the next row.
        words[k] = pillars & ((pillars >> _ONE) | (following << _LAST))
        pillars = following
    words[end - 1] = 0


@lean_kernel
def _find_corners(
    words: Ints, plane: int, width: int, changing_only: bool, busy: Ints, wanted: Ints
) -> int:
    """Note which words have points to list, and their bits. Returns how many do."""
    below, later = np.uint64(width), np.uint64(plane)
    count = last_some = last_all = np.uint64(0)
    for k in range(len(words) - plane - width):
        i = np.uint64(k)
        a, b, c, d = words[i], words[i + below], words[i + later], words[i + later + below]
        if changing_only:
            some, every = (a ^ c) | (b ^ d), np.uint64(0)
        else:
            some, every = a | b | c | d, a & b & c & d
        points = some | some << _ONE | last_some >> _LAST
        points &= ~(every & (every << _ONE | last_all >> _LAST))
        last_some, last_all = some, every
        wanted[count], busy[count] = points, i
        count += np.uint64(points != 0)
    return count  # type: ignore[return-value]


@lean_kernel
def _list_corners(
    words: Ints, plane: int, width: int, top: int, busy: Ints, wanted: Ints, corners: Ints
) -> None:
    below, later = np.uint64(width), np.uint64(plane)
    count = np.uint64(0)
    for k in range(len(busy)):
        i = np.uint64(busy[k])
        t, y, word = i // later, i % later // below, i % later % below
        a, b, c, d = words[i], words[i + below], words[i + later], words[i + later + below]
        before_a = a << _ONE | words[i - np.uint64(i > 0)] >> _LAST  # the first word is clear
        before_b = b << _ONE | words[i + below - _ONE] >> _LAST
        before_c = c << _ONE | words[i + later - _ONE] >> _LAST
        before_d = d << _ONE | words[i + later + below - _ONE] >> _LAST
        points = wanted[k]
        while points:
            bit = trailing_zeros(points)
            points &= points - _ONE
            code = np.uint64(0)
            for row in (d, before_d, c, before_c, b, before_b, a, before_a):
                code = code << _ONE | row >> bit & _ONE
            corners[count, 0], corners[count, 1] = t, y + np.uint64(top)
            corners[count, 2], corners[count, 3] = np.uint64(64) * word + bit, code
            count += _ONE
