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
    _fill(ours, theirs, bounds, cosines)
    return cosines


@summing_kernel
def _fill(ours: Floats, theirs: Floats, bounds: Ints, cosines: Floats) -> None:
    for other in range(len(theirs)):
        for block in range(len(bounds)):
            start, stop = np.uint64(bounds[block, 0]), np.uint64(bounds[block, 1])
            for own in range(len(ours)):
                product = own_square = square = np.float32(0)
                for column in range(start, stop):
                    product += ours[own, column] * theirs[other, column]
                    own_square += ours[own, column] * ours[own, column]
                    square += theirs[other, column] * theirs[other, column]
                lengths = (np.float64(own_square) * square) ** 0.5
                cosines[own, other, block] = product / lengths if lengths else 0
