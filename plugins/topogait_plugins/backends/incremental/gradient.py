"""A discrete gradient on voxel borders, as a table over the 256 codes of a grid point.

The table is for directions that rise along all three axes; mirroring the codes serves the other
octants. The cells whose highest corner is a given point are then that point, up to three edges
and up to three squares. They are matched in pairs where possible, and the rest are critical.

Paths never branch, because a square is matched only with an edge that lies on two squares. So
each vertex flows down to one critical vertex, and each square up to one critical square.
"""

from functools import cache
from itertools import permutations
from typing import NamedTuple

import numpy as np

from topogait.values.arrays import Ints
from topogait_plugins.shared.corners import AXIS_BITS, square_table

LAYER, ROW, COLUMN = range(3)

# A square's flow is named by its source. Source ``3 * normal + step`` is the square with that
# normal at the next point along the axis `step`. Where `step` is `normal`, it is this point's
# own square, which is critical.
NO_SOURCE = 9


class Gradient(NamedTuple):
    """What happens at a point, by code."""

    descent: Ints
    """(256,) the axis along which the point flows down, or 3 at a minimum."""
    square_sources: Ints
    """(256, 3) the source of the square with each normal."""
    edge_sources: Ints
    """(256, 3, 4) for a critical edge along each axis, the sources of its two or four squares."""
    critical: Ints
    """(256,) a bit for each critical cell: the point, 3 edges by axis, 3 squares by normal."""


@cache
def gradient(falling: tuple[bool, bool, bool]) -> Gradient:
    """The table for directions that fall along the marked axes."""
    flip = sum(bit for bit, falls in zip(AXIS_BITS, falling, strict=True) if falls)
    codes = np.arange(256)
    mirrored = sum((codes >> cube & 1) << (cube ^ flip) for cube in range(8))
    return Gradient(*(column[mirrored] for column in _rising_gradient()))


@cache
def _rising_gradient() -> Gradient:
    table = Gradient(
        descent=np.full(256, 3, np.uint8),
        square_sources=np.full((256, 3), NO_SOURCE, np.uint8),
        edge_sources=np.full((256, 3, 4), NO_SOURCE, np.uint8),
        critical=np.zeros(256, np.uint8),
    )
    for code, squares in enumerate(square_table().tolist()):
        _match(table, code, squares)
    return table


def _match(table: Gradient, code: int, squares: list[list[bool]]) -> None:
    # For each edge, its squares as (normal, step); `step` is `normal` for this point's own.
    cofaces: dict[int, list[tuple[int, int]]] = {}
    for edge, normal, across in permutations(range(3)):
        for step, cube in ((normal, 0), (across, AXIS_BITS[across])):
            if squares[normal][cube]:
                cofaces.setdefault(edge, []).append((normal, step))

    # Descending across layers first makes a point with no change there a step that is not needed.
    if cofaces:
        table.descent[code] = min(cofaces)
        del cofaces[min(cofaces)]

    flows_to = {(normal, normal): (normal, normal) for normal in range(3) if squares[normal][0]}

    def source(square: tuple[int, int]) -> tuple[int, int]:
        while flows_to.get(square, square) != square:
            square = flows_to[square]
        return square

    for edge, pair in sorted(cofaces.items()):
        if len(pair) == 2:
            one, other = sorted(map(source, pair), key=lambda square: square not in flows_to)
            if one in flows_to and one != other:
                flows_to[one] = other
                del cofaces[edge]

    for square in flows_to:
        normal, step = source(square)
        table.square_sources[code, square[0]] = 3 * normal + step
    for edge, around in cofaces.items():
        sources = [3 * normal + step for normal, step in map(source, around)]
        table.edge_sources[code, edge, : len(sources)] = sources
    table.critical[code] = (
        int(table.descent[code] == 3 and code not in (0, 255))
        + sum(2 << edge for edge in cofaces)
        + sum(16 << square[0] for square, target in flows_to.items() if square == target)
    )
