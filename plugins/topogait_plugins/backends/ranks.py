"""Turns vertex values into ranks, and pairs of ranks back into bars.

Every backend works on ranks. That gives each bar one birth vertex and one death vertex however
many values tie, and keeps rounding out of the libraries that compute in single precision.
"""

from typing import Self

import numpy as np
from attrs import frozen

from topogait import Bars
from topogait.jit import kernel
from topogait.values.arrays import Floats, Ints

ENDLESS = 2**32 - 1
"""The death rank of a bar that never dies."""


@frozen(eq=False)
class Ranking:
    """Vertices in order of value, and of their own order where values tie.

    Attributes
    ----------
    places : (n, 3) float
    values : (n,) float
    order : (n,) uint32
        The vertex of each rank.
    ranks : (n,) uint32
        The rank of each vertex, from 0.
    """

    places: Floats
    values: Floats
    order: Ints
    ranks: Ints

    @classmethod
    def of(cls, places: Floats, values: Floats) -> Self:
        order, ranks = np.empty((2, len(values)), np.uint32)
        if not _bucket_sort(values, order, ranks):
            order[:] = np.argsort(values, kind="stable")
            ranks[order] = np.arange(len(values))
        return cls(places, values, order, ranks)

    def bars(self, pairs: Ints) -> Bars:
        """The bars of some length among int64 `pairs`, each ``birth rank << 32 | death rank``."""
        pairs.sort()
        return Bars(*_look_up(pairs, self.order, self.values, self.places))


@kernel
def _bucket_sort(values: Floats, order: Ints, ranks: Ints) -> bool:
    """Sort stably in linear time, or give up if the values are spread too unevenly for that."""
    count = len(values)
    low, high = np.inf, -np.inf
    for value in values:
        low, high = min(low, value), max(high, value)
    scale = count / (high - low) if high > low else 0.0
    if not (np.isfinite(scale) and np.isfinite(high - low)):
        return False
    starts = np.zeros(count + 2, np.uint32)
    for vertex in range(count):
        ranks[vertex] = (values[vertex] - low) * scale
        starts[ranks[vertex] + 1] += 1
    total = np.uint32(0)
    for bucket in range(count + 1):
        total += starts[bucket]
        starts[bucket] = total
    for vertex in range(count):
        order[starts[ranks[vertex]]] = vertex
        starts[ranks[vertex]] += 1

    moves_left = 24 * count
    for rank in range(1, count):
        moving, slot = order[rank], rank
        while slot > 0 and values[order[slot - 1]] > values[moving]:
            order[slot] = order[slot - 1]
            slot -= 1
        order[slot] = moving
        moves_left -= rank - slot
        if moves_left < 0:
            return False
    for rank in range(count):
        ranks[order[rank]] = rank
    return True


@kernel
def _look_up(
    pairs: Ints, order: Ints, values: Floats, places: Floats
) -> tuple[Floats, Floats, Floats]:
    intervals = np.empty((len(pairs), 2))
    births, deaths = np.empty((len(pairs), 3)), np.empty((len(pairs), 3))
    count = 0
    for pair in pairs:
        endless = (pair & ENDLESS) == ENDLESS
        born = order[pair >> 32]
        died = born if endless else order[pair & ENDLESS]
        intervals[count, 0] = values[born]
        intervals[count, 1] = np.inf if endless else values[died]
        for axis in range(3):
            births[count, axis] = places[born, axis]
            deaths[count, axis] = np.nan if endless else places[died, axis]
        count += intervals[count, 1] > intervals[count, 0]
    return intervals[:count], births[:count], deaths[:count]
