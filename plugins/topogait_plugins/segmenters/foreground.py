"""From a frame and its aligned background to a mask without shadows and reflections.

A body ends in a sharp edge, while a shadow on a wall or a reflection in a floor fades out and
keeps the colour of what lies under it. So along each row, changed pixels that look like shade
are kept only between two that do not.
"""

import cv2
import numpy as np

from topogait.jit import inner_kernel, kernel
from topogait.values.arrays import Array, Bools

_NOISE_MULTIPLE = 3.2
_LEAST_CHANGE = 12
_DARKEST_SHADE, _BRIGHTEST_GLARE = 0.36, 1.1
_FAINTEST_EDGE, _SHARP_EDGE = 0.08, 0.18  # changes in the ratio to the background, over two pixels
_FRINGE = 0.4  # the share of an edge's contrast at which a body begins
_FEET = 0.16  # the share of a body's height in which even sharp shadows are looked for

_STREAK, _MEND = np.ones((3, 1), np.uint8), np.ones((5, 3), np.uint8)


def foreground(image: Array, background: Array, tolerance: Array) -> Bools:
    """The (y, x) mask. `tolerance` says by pixel how much more than noise is no change."""
    rows, columns = tolerance.shape
    image, background = image.reshape(rows, columns, -1), background.reshape(rows, columns, -1)
    changed = cv2.medianBlur(_changed(image, background, tolerance), 3)
    outlines, _ = cv2.findContours(changed, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)
    mask = np.zeros((rows, columns), np.uint8)
    for left, top, width, height in map(cv2.boundingRect, outlines):
        if min(width, height) >= 3 and width * height >= 20:
            _keep_bodies(image, background, changed, mask, (left, top, left + width, top + height))
    left, top, width, height = cv2.boundingRect(mask)
    if width:
        part = mask[max(top - 3, 0) : top + height + 3, max(left - 2, 0) : left + width + 2]
        without_streaks = cv2.morphologyEx(part, cv2.MORPH_OPEN, _STREAK)
        part[:] = cv2.medianBlur(cv2.morphologyEx(without_streaks, cv2.MORPH_CLOSE, _MEND), 3)
    return mask.view(bool)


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


@kernel
def _keep_bodies(
    image: Array, background: Array, changed: Array, mask: Array, box: tuple[int, int, int, int]
) -> None:
    left, top, right, bottom = box
    ratios = _ratios(image, background, box)
    feet = bottom - int(_FEET * (bottom - top))
    shin_contrast = shin_count = 0.0
    for y in range(top, bottom):
        faint = 0.6 * shin_contrast / shin_count if y >= feet and shin_count else 0.0
        row, solid_from, least_bridged = y - top + 2, -1, 0.0
        if y > (top + bottom) / 2:  # shade shows between the legs, and is fainter than they are
            for x in range(left, right):
                least_bridged = max(
                    least_bridged, 0.6 * (1 - ratios[row, x - left + 2]) * changed[y, x]
                )
        for x in range(left, right):
            if not changed[y, x]:
                solid_from = -1
                continue
            column = x - left + 2
            ratio = ratios[row, column]
            if _is_fringe(ratios, row, column):
                continue
            if _DARKEST_SHADE < ratio < _BRIGHTEST_GLARE and _keeps_colour(
                image, background, y, x, ratio
            ):
                if abs(1 - ratio) < faint:
                    solid_from = -1
                    continue
                if not _is_inside_an_edge(ratios, row, column):
                    continue
            for between in range(x if solid_from < 0 else solid_from, x):
                mask[y, between] |= abs(1 - ratios[row, between - left + 2]) >= least_bridged
            mask[y, x], solid_from = 1, x + 1
            if 2 * feet - bottom <= y < feet:
                shin_contrast, shin_count = shin_contrast + min(abs(1 - ratio), 1), shin_count + 1


@kernel
def _ratios(image: Array, background: Array, box: tuple[int, int, int, int]) -> Array:
    """The ratio of each pixel's brightness to the background's, in a box with a margin of two."""
    left, top, right, bottom = box
    rows, columns, channels = image.shape
    ratios = np.ones((bottom - top + 4, right - left + 4), np.float32)
    start, stop = max(left - 2, 0), min(right + 2, columns)
    for y in range(max(top - 2, 0), min(bottom + 2, rows)):
        row = ratios[y - top + 2, start - left + 2 : stop - left + 2]
        now, usual = (
            image[y].reshape(-1)[start * channels :],
            background[y].reshape(-1)[start * channels :],
        )
        if channels == 1:
            for x in range(len(row)):
                row[x] = np.float32(10 + now[x]) / np.float32(10 + usual[x])
        else:
            for x in range(len(row)):
                row[x] = np.float32(30 + now[3 * x] + now[3 * x + 1] + now[3 * x + 2]) / np.float32(
                    30 + usual[3 * x] + usual[3 * x + 1] + usual[3 * x + 2]
                )
    return ratios


@inner_kernel
def _keeps_colour(image: Array, background: Array, y: int, x: int, ratio: float) -> bool:
    off = 0.0
    for channel in range(image.shape[2]):
        off = max(off, abs(image[y, x, channel] + 10 - ratio * (background[y, x, channel] + 10)))
    return off < 7 + 14 * abs(1 - ratio)


@inner_kernel
def _is_inside_an_edge(ratios: Array, row: int, column: int) -> bool:
    """Whether the contrast falls sharply nearby, and this pixel is on the high side of that."""
    contrast = abs(1 - ratios[row, column])
    for down, across in ((0, 1), (1, 0)):
        one, other = ratios[row - down, column - across], ratios[row + down, column + across]
        strongest = max(abs(1 - one), abs(1 - other))
        sharp = min(max(0.55 * strongest, _FAINTEST_EDGE), _SHARP_EDGE)
        if abs(one - other) > sharp and contrast > 0.42 * strongest:
            return True
    return False


@inner_kernel
def _is_fringe(ratios: Array, row: int, column: int) -> bool:
    """Whether this is the faint outer part of a strong edge, which would make a body too thick."""
    contrast = abs(1 - ratios[row, column])
    for down, across in ((0, 2), (2, 0)):
        one = abs(1 - ratios[row - down, column - across])
        other = abs(1 - ratios[row + down, column + across])
        if max(one, other) > max(contrast / _FRINGE, 0.25) and min(one, other) < 0.07:
            return True
    return False
