"""Tells a body from its shadows and reflections.

A body ends in a sharp edge, while a shadow on a wall or a reflection in a floor fades out and
keeps the colour of what lies under it. So along each row, changed pixels that look like shade
are kept only between two that do not.
"""

import numpy as np

from topogait.jit import inner_kernel, kernel
from topogait.values.arrays import Array, Bools, Floats, Ints

Box = tuple[int, int, int, int]

_ONE = np.float32(1)
_DARKEST_SHADE, _BRIGHTEST_GLARE = np.float32(0.36), np.float32(1.1)
# Changes in the ratio to the background, over two pixels.
_FAINTEST_EDGE, _SHARP_EDGE = np.float32(0.08), np.float32(0.18)
_FRINGE = np.float32(0.4)  # the share of an edge's contrast at which a body begins
_FEET = 0.16  # the share of a body's height in which even sharp shadows are looked for

_MARGIN = 2
_IS_FRINGE, _IS_EDGE, _IS_SHADE_TONE = 1, 2, 4


@kernel
def bodies_among(blobs: Ints, changed: Array, image: Array, background: Array) -> tuple[Array, Box]:
    """The (y, x) mask of bodies in the boxes of `blobs`, and a box around those boxes.

    `image` and `background` are (y, x, channels).
    """
    mask = np.zeros(changed.shape, np.uint8)
    around = (changed.shape[1], changed.shape[0], 0, 0)
    for blob in blobs:
        box = left, top, right, bottom = int(blob[0]), int(blob[1]), int(blob[2]), int(blob[3])
        if min(right - left, bottom - top) >= 3 and (right - left) * (bottom - top) >= 20:
            ratios = _ratios(image, background, box)
            _keep_body(image, background, changed, mask, box, ratios, _marks(ratios))
            around = (
                min(around[0], left),
                min(around[1], top),
                max(around[2], right),
                max(around[3], bottom),
            )
    return mask, around


@inner_kernel
def _keep_body(
    image: Array,
    background: Array,
    changed: Bools,
    mask: Array,
    box: Box,
    ratios: Floats,
    marks: Array,
) -> None:
    left, top, right, bottom = box
    feet = bottom - int(_FEET * (bottom - top))
    shin_contrast = shin_count = 0.0
    for y in range(top, bottom):
        is_changed, kept = changed[y, left:right], mask[y, left:right]
        ratio, mark = ratios[y - top + _MARGIN, _MARGIN:], marks[y - top + _MARGIN, _MARGIN:]
        faint = 0.6 * shin_contrast / shin_count if y >= feet and shin_count else 0.0
        solid_from, least_bridged = -1, np.float32(0)
        if y > (top + bottom) / 2:  # shade shows between the legs, and is fainter than they are
            for x in range(len(kept)):
                if is_changed[x]:
                    least_bridged = max(least_bridged, np.float32(0.6) * (_ONE - ratio[x]))
        is_shin = 2 * feet - bottom <= y < feet
        for x in range(len(kept)):
            if not is_changed[x]:
                solid_from = -1
                continue
            if mark[x] & _IS_FRINGE:
                continue
            contrast = abs(_ONE - ratio[x])
            is_doubtful = mark[x] & _IS_SHADE_TONE and (contrast < faint or not mark[x] & _IS_EDGE)
            if is_doubtful and _keeps_colour(image, background, y, left + x, ratio[x]):
                solid_from = -1 if contrast < faint else solid_from
                continue
            if 0 <= solid_from < x:
                for between in range(np.uint32(solid_from), np.uint32(x)):
                    kept[between] |= abs(_ONE - ratio[between]) >= least_bridged
            kept[x], solid_from = 1, x + 1
            if is_shin:
                shin_contrast, shin_count = shin_contrast + min(contrast, 1), shin_count + 1


@kernel
def _ratios(image: Array, background: Array, box: Box) -> Floats:
    """The ratio of each pixel's brightness to the background's, in a box with a margin."""
    left, top, right, bottom = box
    rows, columns, channels = image.shape
    shape = (bottom - top + 2 * _MARGIN, right - left + 2 * _MARGIN)
    now, usual = np.zeros(shape[0] * shape[1], np.uint16), np.zeros(shape[0] * shape[1], np.uint16)
    pixels, scene = image.reshape(-1), background.reshape(-1)
    start, stop = max(left - _MARGIN, 0), min(right + _MARGIN, columns)
    for y in range(max(top - _MARGIN, 0), min(bottom + _MARGIN, rows)):
        source = (y * columns + start) * channels
        target = (y - top + _MARGIN) * shape[1] + start - left + _MARGIN
        _add_channels(pixels, source, channels, now, target, stop - start)
        _add_channels(scene, source, channels, usual, target, stop - start)
    ratios, floor = np.empty(len(now), np.float32), np.float32(10 * channels)
    for i in range(len(ratios)):
        ratios[i] = (floor + np.float32(now[i])) / (floor + np.float32(usual[i]))
    return ratios.reshape(shape)


@inner_kernel
def _add_channels(
    pixels: Array, source: int, channels: int, sums: Array, target: int, count: int
) -> None:
    pixels, sums = pixels[source:], sums[target:]
    if channels == 1:
        for x in range(count):
            sums[x] = pixels[x]
    else:
        for x in range(count):
            sums[x] = pixels[3 * x] + pixels[3 * x + 1] + pixels[3 * x + 2]


@kernel
def _marks(ratios: Floats) -> Array:
    """What each ratio's neighbours say of it. Without branches, so many are done at once."""
    width, flat = ratios.shape[1], ratios.reshape(-1)
    marks = np.zeros(len(flat), np.uint8)
    inner, middle = marks[2 * width : -2 * width], flat[2 * width :]
    up, down, far_down = flat[width:], flat[3 * width :], flat[4 * width :]
    row = flat[2 * width - 2 :]
    for i in range(len(inner)):
        contrast = abs(_ONE - middle[i])
        fringe = _is_fringe(contrast, row[i], row[i + 4]) | _is_fringe(
            contrast, flat[i], far_down[i]
        )
        edge = _is_edge(contrast, row[i + 1], row[i + 3]) | _is_edge(contrast, up[i], down[i])
        tone = (middle[i] > _DARKEST_SHADE) & (middle[i] < _BRIGHTEST_GLARE)
        inner[i] = _IS_FRINGE * fringe | _IS_EDGE * edge | _IS_SHADE_TONE * tone
    return marks.reshape(ratios.shape)


@inner_kernel
def _is_edge(contrast: float, before: float, after: float) -> np.bool:
    """Whether the contrast falls sharply here, and this pixel is on the high side of that."""
    strongest = max(abs(_ONE - before), abs(_ONE - after))
    sharp = min(max(np.float32(0.55) * strongest, _FAINTEST_EDGE), _SHARP_EDGE)
    return (abs(before - after) > sharp) & (contrast > np.float32(0.42) * strongest)


@inner_kernel
def _is_fringe(contrast: float, before: float, after: float) -> np.bool:
    """Whether this is the faint outer part of a strong edge, which would make a body too thick."""
    one, other = abs(_ONE - before), abs(_ONE - after)
    strongest = max(one, other)
    is_strong = (strongest * _FRINGE > contrast) & (strongest > np.float32(0.25))
    return is_strong & (min(one, other) < np.float32(0.07))


@inner_kernel
def _keeps_colour(image: Array, background: Array, y: int, x: int, ratio: float) -> bool:
    off = 0.0
    for channel in range(3 if image.shape[2] == 3 else 0):
        off = max(off, abs(image[y, x, channel] + 10 - ratio * (background[y, x, channel] + 10)))
    return off < 7 + 14 * abs(1 - ratio)
