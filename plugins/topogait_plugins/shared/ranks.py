"""Turns vertex values into ranks, and pairs of ranks back into bars.

Every backend works on ranks. That gives each bar one birth vertex and one death vertex however
many values tie, and keeps rounding out of the libraries that compute in single precision.
"""

from itertools import pairwise
from typing import Self

import numpy as np
from attrs import frozen

from topogait import Bars, Sweep
from topogait.jit import lean_kernel
from topogait.values.arrays import Floats, Ints

ENDLESS = 2**32 - 1
"""The death rank of a bar that never dies."""

Bounds = tuple[int, int, int, int]
"""Where three groups of items start, and where the last stops."""

_BUCKETS_PER_ITEM, _SPARE_BUCKETS = 2, 1024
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
        """Rank all `places` by their values in `sweep`."""
        values, count = values_at(places, sweep), len(places)
        return cls(places, values, *sort(values, (0, 0, 0, count)))

    def bars(self, pairs: Ints) -> Bars:
        """The bars of some length among int64 `pairs`, each ``birth rank << 32 | death rank``."""
        return barcodes(np.sort(pairs), 0, self.order, self.values, self.places)[1]


def barcodes(
    pairs: Ints, split: int, order: Ints, values: Floats, places: Floats
) -> tuple[Bars, Bars]:
    """As `Ranking.bars`, for those before `split` and the rest.

    The `pairs` must be in order of birth, and are overwritten.
    """
    most = len(pairs)
    intervals, births, deaths = np.empty((most, 2)), np.empty((most, 3)), np.empty((most, 3))
    middle, stop = _look_up(pairs, split, order, values, places, intervals, births, deaths)
    return (
        Bars(intervals[:middle], births[:middle], deaths[:middle]),
        Bars(intervals[middle:stop], births[middle:stop], deaths[middle:stop]),
    )


def values_at(places: Floats, sweep: Sweep) -> Floats:
    """As `Sweep.at`, to the last bit, in one pass."""
    if sweep.direction is not None:
        t, y, x = sweep.direction
        if _project(places, float(t), float(y), float(x), values := np.empty(len(places))):
            return values
    return sweep.at(places)


def sort(values: Floats, bounds: Bounds, ties: Ints | None = None) -> tuple[Ints, Ints]:
    """The item of each rank and the rank of each item, by finite `values`.

    Items stay within their `bounds`. Those that tie keep their own order, or the one in `ties`.
    """
    count = len(values)
    ties = np.arange(count, dtype=np.uint32) if ties is None else ties
    order, ranks = np.empty(count, np.uint32), np.empty(count, np.uint32)
    starts = np.empty(_BUCKETS_PER_ITEM * count + _SPARE_BUCKETS, np.uint32)
    if not _bucket_sort(values, bounds, ties, starts, order, ranks):
        for start, stop in pairwise(bounds):
            items = ties[start:stop]
            order[start:stop] = items[np.argsort(values[items], kind="stable")]
        ranks[order] = np.arange(count)
    return order, ranks


@lean_kernel
def _project(places: Floats, t: float, y: float, x: float, values: Floats) -> bool:
    """Write the `values`, and say whether all are finite."""
    is_finite = True
    for vertex in range(len(values)):
        value = places[vertex, 0] * t + places[vertex, 1] * y + places[vertex, 2] * x
        values[vertex] = value
        is_finite &= value - value == 0
    return is_finite


@lean_kernel
def _bucket_sort(
    values: Floats, bounds: Bounds, ties: Ints, starts: Ints, order: Ints, ranks: Ints
) -> bool:
    """Sort stably in linear time, or give up if the values are spread too unevenly for that."""
    for group in range(len(bounds) - 1):
        first, stop = np.uint32(bounds[group]), np.uint32(bounds[group + 1])
        if first == stop:
            continue
        low, high, is_whole = np.inf, -np.inf, True
        for item in range(first, stop):
            value = values[item]
            low, high = value if value < low else low, value if value > high else high
            is_whole &= value == np.floor(value)
        # Whole numbers get a bucket each if they can, and then no bucket needs sorting.
        is_exact = high == low or (is_whole and high - low < len(starts) - 1)
        scale = 1.0 if is_exact else _BUCKETS_PER_ITEM * (stop - first) / (high - low)
        if not 0 < scale < np.inf:
            return False
        buckets = np.uint32((high - low) * scale + 1)
        for bucket in range(buckets):
            starts[bucket] = 0
        for item in range(first, stop):
            ranks[item] = np.int64((values[item] - low) * scale)
            starts[ranks[item]] += _ONE
        total = first
        for bucket in range(buckets):
            starts[bucket], total = total, np.uint32(total + starts[bucket])
        for k in range(first, stop):
            item = ties[k]
            rank = starts[ranks[item]]
            starts[ranks[item]], order[rank], ranks[item] = rank + _ONE, item, rank
        if is_exact:
            continue

        moves_left, highest = 24 * np.int64(stop - first), low
        for rank in range(first, stop):
            moving, slot = order[rank], np.uint32(rank)
            value = values[moving]
            if value >= highest:
                highest = value
                continue
            while slot > first and values[order[slot - _ONE]] > value:
                order[slot] = order[slot - _ONE]
                ranks[order[slot]] = slot
                slot, moves_left = np.uint32(slot - _ONE), moves_left - 1
            order[slot], ranks[moving] = moving, slot
            if moves_left < 0:
                return False
    return True


@lean_kernel
def _look_up(
    pairs: Ints,
    split: int,
    order: Ints,
    values: Floats,
    places: Floats,
    intervals: Floats,
    births: Floats,
    deaths: Floats,
) -> tuple[int, int]:
    """Write the bars that die later than they are born. Counts those before `split`, and all."""
    count = middle = 0
    for k in range(len(pairs)):
        birth, death = np.uint32(pairs[k] >> 32), np.uint32(pairs[k])
        endless = death == ENDLESS
        pairs[np.uint32(count)] = pairs[k]
        count += endless | (values[order[birth if endless else death]] > values[order[birth]])
        middle = count if k < split else middle
    for k in range(1, count):  # those born together go in order of death
        while k and pairs[np.uint32(k - 1)] > pairs[np.uint32(k)]:
            k -= 1
            pairs[k], pairs[k + 1] = pairs[k + 1], pairs[k]
    for bar in range(count):
        birth, death = np.uint32(pairs[bar] >> 32), np.uint32(pairs[bar])
        endless = death == ENDLESS
        born, died = order[birth], order[birth if endless else death]
        intervals[bar, 0], intervals[bar, 1] = values[born], np.inf if endless else values[died]
        for axis in range(3):
            births[bar, axis] = places[born, axis]
            deaths[bar, axis] = np.nan if endless else places[died, axis]
    return middle, count
