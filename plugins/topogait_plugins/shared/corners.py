"""Finds the grid points on the border of a voxel solid, a word of them at a time.

The solid's axes are called layer, row and column. A point's *code* has one bit for each of the
eight cubes around it: bit ``4 * layer + 2 * row + column``, where each of the three is 1 for the
cube on the far side of the point along that axis. Its *spot* is its position within its layer.
"""

from itertools import product
from typing import NamedTuple

import numpy as np
from numba.cpython.unsafe.numbers import trailing_zeros

from topogait import Voxels
from topogait.jit import lean_kernel
from topogait.values.arrays import Bools, Ints
from topogait_plugins.shared.intrinsics import bit_count, pack_64

AXIS_BITS = (4, 2, 1)

# A word also holds the voxel before its points and the one after, so no bit is ever carried over.
_POINTS = 62
_ALL, _ALL_POINTS = np.uint64(2**64 - 1), np.uint64(2**_POINTS - 1)
_ONE, _PAIR = np.uint64(1), np.uint64(3)


class Corners(NamedTuple):
    """Points in order of layer, row and column."""

    spots: Ints
    """(2, n) ``(row + 1) * width + column + 1``, in order and again with each row reversed."""
    codes: Ints
    """(2, n) likewise."""
    layer_starts: Ints
    """Where each layer's points start, and where the last one's stop."""
    first_layer: int
    width: int
    area: int
    """How many spots a layer has. It has a margin, so that no step from a point leaves it."""


def border_corners(voxels: Voxels, *, changing_along_y: bool = False) -> Corners:
    """The border's vertices, with t as the layer and y as the row.

    With `changing_along_y`, y is the layer and t the row, and points whose cubes are the same
    above and below them are left out.
    """
    frames, height, columns = voxels.mask.shape
    layers, rows = (height, frames) if changing_along_y else (frames, height)
    padded_rows, per_row = rows + 2, columns // _POINTS + 1
    plane = padded_rows * per_row
    # In one piece, which the allocator keeps for the next walk.
    words, busy, wanted = np.empty((3, (layers + 2) * plane), np.uint64)
    words.fill(0)
    flags = np.ascontiguousarray(voxels.mask).reshape(-1).view(np.uint8)
    flags = flags if len(flags) >= 64 else np.pad(flags, (0, 64))
    flags.flags.writeable = False  # or the kernel would be compiled once for each kind
    first, stop = _pack(flags, frames, height, columns, changing_along_y, plane, per_row, words)
    used = words[first * plane : (stop + 2) * plane]
    if not voxels.as_cubes:
        _keep_whole_cubes(used, plane, per_row)
    row_starts = np.zeros((stop - first + 1) * padded_rows + 1, np.uint32)
    count = _find_corners(used, plane, per_row, changing_along_y, busy, wanted, row_starts)
    size, width = int(row_starts[-1]), columns + 3
    spots, codes = np.empty((2, size), np.uint32), np.empty((2, size), np.uint8)
    _list_corners(used, padded_rows, per_row, width, busy[:count], wanted, row_starts, spots, codes)
    layer_starts = row_starts[::padded_rows].copy()
    return Corners(spots, codes, layer_starts, first, width, (rows + 3) * width)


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
def _pack(
    flags: Ints,
    frames: int,
    height: int,
    columns: int,
    y_first: bool,
    plane: int,
    per_row: int,
    words: Ints,
) -> tuple[int, int]:
    """Write the voxels as bits, within a clear margin. Returns the range of layers with any."""
    first, stop, last_start = len(words), 0, len(flags) - 64
    t_step, y_step = (per_row, plane) if y_first else (plane, per_row)
    for t in range(frames):
        for y in range(height):
            start, end, inside = (
                (t * height + y) * columns - 1,
                (t * height + y + 1) * columns,
                ~_ONE,
            )
            at, some = np.uint64((t + 1) * t_step + (y + 1) * y_step), np.uint64(0)
            for _ in range(per_row):
                if 0 <= start <= last_start:
                    bits = pack_64(flags, start)
                elif start < 0:
                    bits = pack_64(flags, 0) << _ONE
                else:
                    bits = pack_64(flags, last_start) >> np.uint64(start - last_start)
                bits = words[at] = bits & inside & _ALL >> np.uint64(max(start + 64 - end, 0))
                start, inside, at, some = start + _POINTS, _ALL, at + _ONE, some | bits
            if some:
                layer = y if y_first else t
                first, stop = min(first, layer), max(stop, layer + 1)
    return min(first, stop), stop


@lean_kernel
def _keep_whole_cubes(words: Ints, plane: int, per_row: int) -> None:
    """Replace each voxel by whether it is the lowest corner of a cube of eight set voxels."""
    below, later = np.uint64(per_row), np.uint64(plane)
    for k in range(len(words) - plane - per_row):
        i = np.uint64(k)
        pillars = words[i] & words[i + below] & words[i + later] & words[i + later + below]
        words[i] = pillars & pillars >> _ONE


@lean_kernel
def _find_corners(
    words: Ints,
    plane: int,
    per_row: int,
    changing_only: bool,
    busy: Ints,
    wanted: Ints,
    row_starts: Ints,
) -> int:
    """Note the words that have points to list, each with their bits. Returns how many do."""
    below, later = np.uint64(per_row), np.uint64(plane)
    count = np.uint64(0)
    for k in range(len(words) - plane - per_row):
        i = np.uint64(k)
        a, b, c, d = words[i], words[i + below], words[i + later], words[i + later + below]
        if changing_only:
            some, every = (a ^ c) | (b ^ d), np.uint64(0)
        else:
            some, every = a | b | c | d, a & b & c & d
        points = (some | some >> _ONE) & ~(every & every >> _ONE) & _ALL_POINTS
        busy[count], wanted[count] = i, points
        count += np.uint64(points != 0)
    for k in range(count):
        row_starts[np.uint32(busy[k]) // np.uint32(per_row) + _ONE] += bit_count(wanted[k])
    total = np.uint32(0)
    for row in range(len(row_starts)):
        total = row_starts[row] = np.uint32(total + row_starts[row])
    return count  # type: ignore[return-value]


@lean_kernel
def _list_corners(
    words: Ints,
    rows: int,
    per_row: int,
    width: int,
    busy: Ints,
    wanted: Ints,
    row_starts: Ints,
    spots: Ints,
    codes: Ints,
) -> None:
    below, later = np.uint64(per_row), np.uint64(rows * per_row)
    count = np.uint64(0)
    for k in range(len(busy)):
        i, points, row = busy[k], wanted[k], np.uint64(np.uint32(busy[k]) // np.uint32(per_row))
        a, b, c, d = words[i], words[i + below], words[i + later], words[i + later + below]
        first_spot = np.uint64((np.uint32(row) % np.uint32(rows) + 1) * width + 1)
        first_spot += np.uint64(_POINTS) * (i - row * below)
        last = row_starts[row] + row_starts[row + _ONE] - _ONE
        while points:
            bit = trailing_zeros(points)
            points &= points - _ONE
            code = np.uint64(0)
            for cubes in (d, c, b, a):
                code = code << np.uint64(2) | cubes >> bit & _PAIR
            spots[0, count] = spots[1, last - count] = first_spot + bit
            codes[0, count] = codes[1, last - count] = code
            count += _ONE
