"""In which frames someone stands."""

from collections.abc import Callable

import numpy as np

from topogait import Walk
from topogait.jit import lean_kernel
from topogait.values.arrays import Bools, Floats, Ints

_ROWS, _COLUMNS = 12, 40  # the legs are sampled on this grid
_KNEES_DOWN, _WIDTH = 0.65, 0.7  # what it covers, in body heights
_HALF_STEP_S = 0.25
_STEP_S, _STRIDE_S = (0.4, 0.65), (0.85, 1.4)
_AROUND_S = 0.5
_SHORTEST_REST_S = 0.6
# The share that changes is 0.7 in a side view of a walk, and 0.15 to 0.3 from the front.
_STILL, _STILL_IF_CROPPED, _STILL_IF_HALTED = 0.125, 0.06, 0.35


def legs_rest(walk: Walk, halts: Callable[[], Bools], *, cropped: bool) -> Bools:
    """By frame: whether the legs keep their shape. That holds however the camera moves.

    Less is asked where the box `halts` too, and more of frames that are `cropped` around a walker.
    """
    change, times_s = _leg_change(walk), walk.times_s
    if change.min() >= _STILL_IF_HALTED:  # as in most walks
        return np.zeros(len(walk), bool)
    resting = change < np.where(halts(), _STILL_IF_HALTED, _STILL_IF_CROPPED if cropped else _STILL)
    if resting.any() and _keeps_stepping(walk[change < _STILL_IF_HALTED]):
        resting = change < _STILL_IF_CROPPED
    if resting.all():
        return resting
    standing = np.zeros(len(walk), bool)
    for start, stop in np.flatnonzero(np.diff(resting, prepend=False, append=False)).reshape(-1, 2):
        first_s, last_s = times_s[start], times_s[stop - 1]
        if last_s - first_s >= _SHORTEST_REST_S:  # the average has worn its ends away
            standing |= (times_s > first_s - _HALF_STEP_S) & (times_s < last_s + _HALF_STEP_S)
    return standing


def _keeps_stepping(walk: Walk) -> bool:
    """Whether the legs come back to their shape after each stride, however little they change."""
    legs = _legs(walk)

    def changes(lags_s: tuple[float, float]) -> list[float]:
        lags = np.unique(np.rint(np.linspace(*lags_s, 12) / walk.frame_period_s).astype(int))
        return [
            np.bitwise_count(legs[lag:] ^ legs[:-lag]).sum()
            / max(np.bitwise_count(legs[lag:] | legs[:-lag]).sum(), 1)
            for lag in lags[(lags > 0) & (lags < len(legs) - 4)]
        ]

    step, stride = changes(_STEP_S), changes(_STRIDE_S)
    if not (step and stride):
        return False
    return bool(max(step) > _STILL_IF_CROPPED and min(stride) < 0.8 * max(step))


def _leg_change(walk: Walk) -> Floats:
    """By frame: the share of the legs that changes in half a step, on average around then."""
    legs, times_s = _legs(walk), walk.times_s
    later = np.searchsorted(times_s, times_s + 0.9 * _HALF_STEP_S)
    other = np.where(later < len(walk), later, np.maximum(np.arange(len(walk)) - later[0], 0))
    change = np.bitwise_count(legs ^ legs[other]).sum(axis=1)
    change = change / np.maximum(np.bitwise_count(legs | legs[other]).sum(axis=1), 1)
    middle_s = times_s - _HALF_STEP_S / 2
    start, stop = np.searchsorted(times_s, [middle_s - _AROUND_S, middle_s + _AROUND_S])
    sums = np.concatenate([[0], change.cumsum()])
    return (sums[stop] - sums[start]) / (stop - start)  # type: ignore[no-any-return]


def stays_put(times_s: Floats, centres: Floats, heights: Floats) -> Bools:
    """By frame: whether they get nowhere in a still camera's picture."""
    path = np.column_stack([centres, 3 * heights])  # growing taller is coming closer
    ahead = np.searchsorted(times_s, times_s + 0.25).clip(max=len(path) - 1)
    behind = np.searchsorted(times_s, times_s - 0.25, side="right").clip(min=1) - 1
    speeds = np.linalg.norm(path[ahead] - path[behind], axis=1) / heights
    speeds /= (times_s[ahead] - times_s[behind]).clip(min=1e-6)
    return speeds <= min(0.2, 0.3 * np.sort(speeds)[-1 - len(speeds) // 5])  # type: ignore[no-any-return]


def _legs(walk: Walk) -> Ints:
    """Each frame's legs at one size and centred, as a row of bits."""
    legs = np.zeros((len(walk), _ROWS * _COLUMNS), bool)
    _sample_legs(walk.masks, walk.boxes, np.empty(_ROWS, np.uint32), legs)
    return np.packbits(legs, axis=1)


@lean_kernel
def _sample_legs(masks: Bools, boxes: Ints, rows: Ints, legs: Bools) -> None:
    for t in range(len(masks)):
        width, height = boxes[t, 2], boxes[t, 3]
        first, step = _KNEES_DOWN * height, (1 - _KNEES_DOWN) * height / _ROWS
        count = total = 0
        for row in range(_ROWS):
            rows[row] = first + (row + 0.5) * step
            for x in range(width):
                is_set = masks[t, rows[row], x]
                count, total = count + is_set, total + is_set * x
        spacing = _WIDTH * height / _COLUMNS
        left = total / max(count, 1) + 0.5 - (_COLUMNS - 1) / 2 * spacing
        for column in range(_COLUMNS):
            place = left + column * spacing
            if 0 <= place < width:
                for row in range(_ROWS):
                    legs[t, row * _COLUMNS + column] = masks[t, rows[row], np.uint32(place)]
