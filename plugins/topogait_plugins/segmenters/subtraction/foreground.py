"""From a frame and its aligned background to a mask."""

import cv2
import numpy as np

from topogait.jit import inner_kernel, kernel
from topogait.values.arrays import Array, Bools
from topogait_plugins.segmenters.subtraction.shadows import bodies_among
from topogait_plugins.shared.runs import label

_NOISE_MULTIPLE = 3.2
_LEAST_CHANGE = 12
_STREAK, _CRACK, _STREAK_AND_CRACK = (np.ones(size, np.uint8) for size in ((3, 1), (5, 3), (7, 3)))


def foreground(image: Array, background: Array, tolerance: Array) -> Bools:
    """The (y, x) mask. `tolerance` says by pixel how much more than noise is no change."""
    rows, columns = tolerance.shape
    image, background = image.reshape(rows, columns, -1), background.reshape(rows, columns, -1)
    changed = cv2.medianBlur(_changed(image, background, tolerance), 3).view(bool)
    _, blobs = label(changed)
    if not len(blobs):
        return changed
    mask, (left, top, right, bottom) = bodies_among(blobs, changed, image, background)
    if left < right:
        part = mask[max(top - 6, 0) : bottom + 6, max(left - 2, 0) : right + 2]
        part[:] = _tidied(part)
    return mask.view(bool)


def _tidied(mask: Array) -> Array:
    """A mask without streaks under three rows thick, with its cracks closed, and smoothed."""
    # An opening and then a closing, with the two dilations between them as one.
    grown = cv2.dilate(cv2.erode(mask, _STREAK), _STREAK_AND_CRACK)
    return cv2.medianBlur(cv2.erode(grown, _CRACK), 3)


@kernel
def _changed(image: Array, background: Array, tolerance: Array) -> Array:
    changed = np.empty(tolerance.shape, np.uint8)
    now, usual, sizes = image.reshape(-1), background.reshape(-1), changed.reshape(-1)
    if image.shape[2] == 1:
        for i in range(len(sizes)):
            sizes[i] = _gap(now[i], usual[i])
    else:
        for i in range(len(sizes)):
            blue, green = _gap(now[3 * i], usual[3 * i]), _gap(now[3 * i + 1], usual[3 * i + 1])
            sizes[i] = max(blue, green, _gap(now[3 * i + 2], usual[3 * i + 2]))

    # Most of the picture is background, so the median difference is the noise.
    counts = np.zeros(256, np.int32)
    for i in range(0, len(sizes), 53):
        counts[sizes[i]] += 1
    noise, left = 0, len(sizes) // 106
    while left > counts[noise]:
        noise, left = noise + 1, left - counts[noise]
    least = np.uint8(min(max(_LEAST_CHANGE, _NOISE_MULTIPLE * (noise + 0.5)), 60))
    allowed = tolerance.reshape(-1)
    for i in range(len(sizes)):
        sizes[i] = sizes[i] > max(least, allowed[i])
    return changed


@inner_kernel
def _gap(one: int, other: int) -> np.uint8:
    return np.uint8(max(one, other) - min(one, other))
