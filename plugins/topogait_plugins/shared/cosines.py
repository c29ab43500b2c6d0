"""Cosines block by block, in one pass over the rows. Every decision takes a few hundred."""

import numpy as np

from topogait import Features
from topogait.jit import summing_kernel
from topogait.values.arrays import Floats, Ints


def bounds_of(walk: Features) -> Ints:
    """The (blocks, 2) columns at which each block of its rows starts and stops."""
    stops = np.cumsum(walk.block_sizes, dtype=np.int64)
    return np.column_stack([stops - walk.block_sizes, stops])


def cosines_within(ours: Floats, theirs: Floats, bounds: Ints) -> Floats:
    """The (ours, theirs, blocks) cosines. An empty block is at a right angle to every other."""
    cosines = np.empty((len(ours), len(theirs), len(bounds)), np.float32)
    ours, theirs = (np.ascontiguousarray(rows, np.float32) for rows in (ours, theirs))
    _fill(ours, theirs, bounds, np.empty((len(ours), len(bounds))), cosines)
    return cosines


@summing_kernel
def _fill(ours: Floats, theirs: Floats, bounds: Ints, squares: Floats, cosines: Floats) -> None:
    for own in range(len(ours)):
        for block in range(len(bounds)):
            square = np.float32(0)
            for column in range(np.uint64(bounds[block, 0]), np.uint64(bounds[block, 1])):
                square += ours[own, column] * ours[own, column]
            squares[own, block] = square
    for other in range(len(theirs)):
        for block in range(len(bounds)):
            start, stop = np.uint64(bounds[block, 0]), np.uint64(bounds[block, 1])
            for one in range(0, len(ours), 2):  # two at a time, as reading theirs is the cost
                two = min(one + 1, len(ours) - 1)
                first = second = square = np.float32(0)
                for column in range(start, stop):
                    first += ours[one, column] * theirs[other, column]
                    second += ours[two, column] * theirs[other, column]
                    square += theirs[other, column] * theirs[other, column]
                for own, product in ((one, first), (two, second)):
                    lengths = (squares[own, block] * square) ** 0.5
                    cosines[own, other, block] = product / lengths if lengths else 0
