"""Turns vertex values into ranks, and pairs of ranks back into bars.

Every backend works on ranks. That gives each bar one birth vertex and one death vertex however
many values tie, and keeps rounding out of the libraries that compute in single precision.
"""

from typing import Self

import numpy as np
from attrs import frozen

from topogait import Bars, Sweep
from topogait.jit import lean_kernel
from topogait.values.arrays import Floats, Ints

ENDLESS = 2**32 - 1
"""The death rank of a bar that never dies."""

_ONE = np.uint32(1)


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
        count = len(places)
        if sweep.direction is None:
            values = sweep.at(places)
        else:
            t, y, x = map(float, sweep.direction)
            _project(places, t, y, x, values := np.empty(count))
        order, ranks = np.empty(count, np.uint32), np.empty(count, np.uint32)
        if not _bucket_sort(values, np.zeros(count + 2, np.uint32), order, ranks):
            order[:] = np.argsort(sweep.at(places), kind="stable")
            ranks[order] = np.arange(count)
        return cls(places, values, order, ranks)

    def bars(self, pairs: Ints) -> Bars:
        """The bars of some length among int64 `pairs`, each ``birth rank << 32 | death rank``."""
        count = _keep_lasting(pairs, self.order, self.values)
        pairs[:count].sort()
        intervals, births, deaths = np.empty((count, 2)), np.empty((count, 3)), np.empty((count, 3))
        _look_up(pairs, self.order, self.values, self.places, intervals, births, deaths)
        return Bars(intervals, births, deaths)


@lean_kernel
def _project(places: Floats, t: float, y: float, x: float, values: Floats) -> None:
    """As `Sweep.at`, to the last bit, in one pass."""
    for vertex in range(len(values)):
        values[vertex] = places[vertex, 0] * t + places[vertex, 1] * y + places[vertex, 2] * x


@lean_kernel
def _bucket_sort(values: Floats, starts: Ints, order: Ints, ranks: Ints) -> bool:
    """Sort stably in linear time, or give up if the values are spread too unevenly for that."""
    count = len(values)
    low, high, is_finite = np.inf, -np.inf, True
    for vertex in range(count):
        value = values[vertex]
        low, high = value if value < low else low, value if value > high else high
        is_finite &= value - value == 0
    scale = count / (high - low) if high > low else 0.0
    if not (is_finite and scale < np.inf and high - low < np.inf):
        return False
    for vertex in range(count):
        ranks[vertex] = (values[vertex] - low) * scale
        starts[np.uint32(ranks[vertex] + _ONE)] += _ONE
    total = np.uint32(0)
    for bucket in range(count + 1):
        total = starts[bucket] = np.uint32(total + starts[bucket])
    for vertex in range(count):
        order[starts[ranks[vertex]]] = vertex
        starts[ranks[vertex]] += _ONE

    moves_left = 24 * count
    for rank in range(count):
        moving, slot = order[rank], rank
        while slot > 0 and values[order[np.uint32(slot - 1)]] > values[moving]:
            order[np.uint32(slot)] = order[np.uint32(slot - 1)]
            slot -= 1
        order[np.uint32(slot)] = moving
        moves_left -= rank - slot
        if moves_left < 0:
            return False
    for rank in range(count):
        ranks[order[rank]] = rank
    return True


@lean_kernel
def _keep_lasting(pairs: Ints, order: Ints, values: Floats) -> int:
    """Move the pairs that die later than they are born to the front, and count them."""
    count = 0
    for k in range(len(pairs)):
        birth, death = np.uint32(pairs[k] >> 32), np.uint32(pairs[k])
        endless = death == ENDLESS
        pairs[np.uint32(count)] = pairs[k]
        count += endless | (values[order[birth if endless else death]] > values[order[birth]])
    return count


@lean_kernel
def _look_up(
    pairs: Ints,
    order: Ints,
    values: Floats,
    places: Floats,
    intervals: Floats,
    births: Floats,
    deaths: Floats,
) -> None:
    for bar in range(len(intervals)):
        birth, death = np.uint32(pairs[bar] >> 32), np.uint32(pairs[bar])
        endless = death == ENDLESS
        born, died = order[birth], order[birth if endless else death]
        intervals[bar, 0], intervals[bar, 1] = values[born], np.inf if endless else values[died]
        for axis in range(3):
            births[bar, axis] = places[born, axis]
            deaths[bar, axis] = np.nan if endless else places[died, axis]
