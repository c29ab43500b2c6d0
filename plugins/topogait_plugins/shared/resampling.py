"""Redraws silhouettes at another size, place or frame rate."""

from functools import cache

import cv2
import numpy as np

from topogait import NOMINAL_RATE_HZ, Walk
from topogait.jit import lean_kernel
from topogait.values.arrays import Array, Bools, Floats, Ints

_LONGEST_BRIDGE_S = 0.2
_NEAR_ENOUGH = 0.05  # of the time between two frames


def redraw(walk: Walk, anchors: Floats, scales: Floats, shape: tuple[int, int]) -> Array:
    """The (t, *shape) coverage, 0 to 255, with each frame's (y, x) anchor in the middle.

    `scales` says how many of a frame's pixels make one of the result's. Anchors are measured
    from the corner of the first pixel.
    """
    rows, columns = shape
    coverage = np.empty((len(walk), rows, columns), np.uint8)
    corners = anchors + scales[:, None] * (0.5 - np.array(shape) / 2) - 0.5
    to_source = np.zeros((len(walk), 2, 3))
    to_source[:, 0, 0] = to_source[:, 1, 1] = scales
    to_source[:, :, 2] = corners[:, ::-1]
    pictures = walk.masks.view(np.uint8) * np.uint8(255)
    for picture, transform, scale, result in zip(
        pictures, to_source, scales, coverage, strict=True
    ):
        if (reach := int(scale / 2)) > 0:
            picture = cv2.blur(picture, (2 * reach + 1,) * 2, borderType=cv2.BORDER_CONSTANT)
        flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
        cv2.warpAffine(picture, transform, (columns, rows), result, flags)
    return coverage


def at_nominal_rate(voxels: Bools, walk: Walk) -> Bools:
    """Resample a walk's aligned frames in time, to 25 a second."""
    period_s = walk.frame_period_s
    steps_s = np.diff(walk.times_s)
    # Where the walker was hidden, the frames on either side are simply joined.
    steps_s[steps_s > max(_LONGEST_BRIDGE_S, 1.5 * period_s)] = period_s
    if np.allclose(steps_s * NOMINAL_RATE_HZ, 1, atol=0.05):
        return voxels
    times_s = np.concatenate([[0], np.cumsum(steps_s)])
    wanted_s = np.arange(0, times_s[-1] + 1e-6, 1 / NOMINAL_RATE_HZ)
    return between_frames(voxels, np.interp(wanted_s, times_s, np.arange(len(voxels))))


def between_frames(voxels: Bools, positions: Floats) -> Bools:
    """The frames at fractional `positions`, blended from their neighbours' distance maps."""
    resampled: Bools = voxels[np.rint(positions).astype(int)]
    used = np.flatnonzero(voxels.any(axis=0).any(axis=0))
    body = slice(max(used[0] - 1, 0), used[-1] + 2) if len(used) else slice(None)
    signed_depth = cache(lambda t: _depth(voxels[t, :, body]) - _depth(~voxels[t, :, body]))
    for row, position in enumerate(positions.tolist()):
        before, share = int(position), position % 1
        if _NEAR_ENOUGH < share < 1 - _NEAR_ENOUGH:
            blend = (1 - share) * signed_depth(before) + share * signed_depth(before + 1)
            resampled[row, :, body] = blend > 0
    return resampled


def _depth(region: Bools) -> Array:
    return np.minimum(cv2.distanceTransform(region.view(np.uint8), cv2.DIST_L2, 3), 99)


def median_columns(masks: Bools) -> Floats:
    """For each frame, the x that has half of the body on either side."""
    medians = np.empty(len(masks))
    pixels = np.ascontiguousarray(masks).view(np.uint8)
    _find_medians(pixels, np.empty(masks.shape[2], np.int32), medians)
    return medians


@lean_kernel
def _find_medians(masks: Ints, counts: Ints, medians: Floats) -> None:
    for t in range(len(masks)):
        for x in range(len(counts)):
            counts[x] = 0
        for y in range(masks.shape[1]):
            for x in range(len(counts)):
                counts[x] += masks[t, y, x]
        half = 0.0
        for x in range(len(counts)):
            half += counts[x] / 2
        middle, total = 0, np.int64(counts[0])
        while total < half:
            middle += 1
            total += counts[middle]
        medians[t] = middle + 1 - (total - half) / max(counts[middle], 1)
