"""Turns vertex values into ranks, and pairs of ranks back into bars.

Every backend works on ranks. That gives each bar one birth vertex and one death vertex however
many values tie, and keeps rounding out of the libraries that compute in single precision.
"""

from typing import Self

import numpy as np
from attrs import frozen

from topogait import Bars, Sweep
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
    def of(cls, places: Floats, sweep: Sweep) -> Self:
        values = sweep.at(places)
        order, ranks = np.empty(len(values), np.uint32), np.empty(len(values), np.uint32)
        if not _bucket_sort(values, order, ranks):
            order[:] = np.argsort(values, kind="stable")
            ranks[order] = np.arange(len(values))
        return cls(places, values, order, ranks)

    def bars(self, pairs: Ints) -> Bars:
        """The bars of some length among int64 `pairs`, each ``birth rank << 32 | death rank``."""
        pairs = pairs[: _keep_lasting(pairs, self.order, self.values)]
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
def _keep_lasting(pairs: Ints, order: Ints, values: Floats) -> int:
    """Move the pairs that die later than they are born to the front, and count them."""
    count = 0
    for pair in pairs:
        birth, death = np.uint32(pair >> 32), np.uint32(pair)
        endless = death == ENDLESS
        pairs[np.uint32(count)] = pair
        count += endless | (values[order[birth if endless else death]] > values[order[birth]])
    return count


@kernel
def _look_up(
    pairs: Ints, order: Ints, values: Floats, places: Floats
) -> tuple[Floats, Floats, Floats]:
    intervals = np.empty((len(pairs), 2))
    births, deaths = np.empty((len(pairs), 3)), np.empty((len(pairs), 3))
    for bar in range(len(pairs)):
        birth, death = np.uint32(pairs[bar] >> 32), np.uint32(pairs[bar])
        endless = death == ENDLESS
        born, died = order[birth], order[birth if endless else death]
        intervals[bar, 0], intervals[bar, 1] = values[born], np.inf if endless else values[died]
        for axis in range(3):
            births[bar, axis] = places[born, axis]
            deaths[bar, axis] = np.nan if endless else places[died, axis]
    return intervals, births, deaths
