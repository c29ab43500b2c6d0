"""Whether a silhouette shows one whole person. Sizes are shares of its height."""

import numpy as np

from topogait import Walk
from topogait.jit import kernel
from topogait.values.arrays import Bools, Floats, Ints

_BANDS = 10


def are_people(walk: Walk) -> Bools:
    """By frame: not a door, a screen or a branch, nor part of someone, nor two side by side."""
    thickness, span, middle = _bands(walk.masks, walk.boxes)
    trunk = thickness[:, 2:5].mean(axis=1)
    return (  # type: ignore[no-any-return]
        (trunk > 0.04)
        & (trunk < 0.42)
        & (span[:, 0] < 0.3)
        & (thickness[:, 0] < 0.85 * thickness[:, 1:].max(axis=1))
        & (span[:, 1:6].max(axis=1) < 0.65)
        & (thickness[:, 6:9].mean(axis=1) > 0.06)
        & (np.count_nonzero(thickness < 0.02, axis=1) <= 2)
        & (np.abs(middle[:, 0] - middle[:, 3:6].mean(axis=1)) < 0.25)
    )


@kernel
def _bands(masks: Bools, boxes: Ints) -> tuple[Floats, Floats, Floats]:
    """By frame and band: the mean set width, the mean distance from end to end, and the mean x."""
    measures = np.zeros((3, len(masks), _BANDS))
    for t in range(len(masks)):
        width, height = boxes[t, 2], boxes[t, 3]
        for y in range(height):
            count, total, first, last = 0, 0, width, -1
            for x in range(width):
                is_set = masks[t, y, x]
                count, total = count + is_set, total + is_set * x
                first, last = min(first, x if is_set else width), max(last, x if is_set else -1)
            band, weight = y * _BANDS // height, _BANDS / height**2
            measures[0, t, band] += weight * count
            measures[1, t, band] += weight * max(last - first + 1, 0)
            measures[2, t, band] += weight * (total / count if count else width / 2)
    return measures[0], measures[1], measures[2]
