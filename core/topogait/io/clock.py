"""Turns the stamps that recorders write into times that rise as the frames were taken."""

from collections import deque
from collections.abc import Iterable, Iterator
from itertools import chain
from typing import TypeVar

Item = TypeVar("Item")

FASTEST_RATE_HZ = 45
"""Frames that keep coming faster are thinned out."""

_BURST_STEP_S = 0.012
_LONGEST_BURST = 32
_JUMP_S = 1.0
_SLOWEST_PERIOD_S = 0.5
_RATE_WINDOW = 16


def steadied(
    stamped: Iterable[tuple[float | None, Item]], period_s: float
) -> Iterator[tuple[float, Item]]:
    """Each item with a rising time from 0. `period_s` serves until the stamps show another.

    Items that were stamped in a burst, out of order or not at all are spread up to the next
    stamp. A clock that is set back runs on from where it was, and a pause stays a pause.
    """
    burst: list[Item] = []
    start_s = latest_s = due_s = 0.0  # the burst's first and last stamps, and its own time
    for stamp_s, item in _without_outliers(stamped):
        if not burst:
            start_s = latest_s = stamp_s or 0.0
        elif stamp_s is None:
            stamp_s = latest_s + period_s
        elif -_JUMP_S < stamp_s - latest_s < _BURST_STEP_S and len(burst) < _LONGEST_BURST:
            burst.append(item)
            latest_s = max(latest_s, stamp_s)
            continue
        if burst and stamp_s is not None:
            span_s = stamp_s - start_s
            if 0 < span_s <= _SLOWEST_PERIOD_S * len(burst) and not _ends_early(burst, span_s):
                period_s = span_s / len(burst)
            yield from ((due_s + k * period_s, each) for k, each in enumerate(burst))
            due_s += max(span_s, len(burst) * period_s)
            start_s = latest_s = stamp_s
        burst = [item]
    yield from ((due_s + k * period_s, each) for k, each in enumerate(burst))


def thinned(timed: Iterable[tuple[float, Item]], period_s: float) -> Iterator[tuple[float, Item]]:
    """Leave out items while their rate, and not just one step, is above `FASTEST_RATE_HZ`."""
    recent_s: deque[float] = deque(maxlen=_RATE_WINDOW)
    due_s = 0.0
    for time_s, item in timed:
        recent_s.append(time_s)
        if len(recent_s) == _RATE_WINDOW:
            period_s = (time_s - recent_s[0]) / (_RATE_WINDOW - 1)
        if time_s >= due_s or period_s * FASTEST_RATE_HZ > 0.99:
            due_s = time_s + 1 / FASTEST_RATE_HZ
            yield time_s, item


def _ends_early(burst: list[Item], span_s: float) -> bool:
    """Whether the clock stood all but still, for no camera of walkers takes 1,000 a second."""
    return span_s < 0.0009 * len(burst)


def _without_outliers(
    stamped: Iterable[tuple[float | None, Item]],
) -> Iterator[tuple[float | None, Item]]:
    """Put a single stamp that lies far from both of its neighbours between them."""
    before_s: float | None = None
    held: tuple[float | None, Item] | None = None
    for following in chain(stamped, [None]):
        if held is not None:
            stamp_s, after_s = held[0], following and following[0]
            if before_s is not None and stamp_s is not None and after_s is not None:
                middle_s = (before_s + after_s) / 2
                if abs(after_s - before_s) < _JUMP_S < abs(stamp_s - middle_s):
                    stamp_s = middle_s
            before_s = stamp_s
            yield stamp_s, held[1]
        held = following
