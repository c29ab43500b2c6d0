"""Turns a track's silhouettes into a walk, if they show a person."""

from collections.abc import Sequence

import numpy as np

from topogait import Silhouette, Walk
from topogait.values.arrays import Bools, Floats
from topogait_plugins.trackers.likeness import are_people

MIN_HEIGHT_PX = 20
_FEWEST_FRAMES = 3
_FEWEST_FILMED = 5  # in camera video, fewer are a flicker that happens to look like someone


def walk_of(silhouettes: Sequence[Silhouette], *, trusted: bool, in_place: bool) -> Walk | None:
    """The frames in which the walker is in one piece and under way, or None for something else.

    `trusted` silhouettes are known to show people, and `in_place` ones need not get anywhere.
    """
    fewest = _FEWEST_FRAMES if trusted else _FEWEST_FILMED
    if len(silhouettes) < fewest:
        return None
    walk = Walk.of(silhouettes)
    frames = np.arange(len(walk)) if trusted else np.flatnonzero(are_people(walk))
    if len(frames) < max(fewest, len(walk) / 3):
        return None
    boxes, times_s = walk.boxes[frames], walk.times_s[frames]
    heights = boxes[:, 3].astype(float)
    usual = _running_median(heights, max(2, round((0.4 if trusted else 2) / walk.frame_period_s)))
    centres = boxes[:, :2] + boxes[:, 2:] / 2
    travel = np.hypot(*np.ptp(centres, axis=0)) / usual.max()
    comes_closer = usual.max() > 1.2 * usual.min() > 3 * MIN_HEIGHT_PX
    if not (trusted or in_place or travel > 0.6 or comes_closer):
        return None
    kept = np.abs(heights - usual) <= 0.12 * usual
    if not trusted:  # too broad or too slight for their height: joined to something, or half hidden
        bulk = np.array([np.count_nonzero(walk.masks[t]) for t in frames]) / heights**2
        kept &= np.abs(np.log(bulk / np.median(bulk))) < 0.3
    if travel > 1 or not (trusted or in_place or comes_closer):
        kept &= _under_way(times_s, centres, usual)
    if kept.sum() < fewest or np.median(heights) < MIN_HEIGHT_PX:
        return None
    walk = walk if kept.sum() == len(walk) else Walk.of([silhouettes[k] for k in frames[kept]])
    fill = np.count_nonzero(walk.masks) / walk.boxes[:, 2:].prod(axis=1).sum()
    upright = (walk.boxes[:, 3] > walk.boxes[:, 2]).any()
    return walk if upright and 0.1 < fill < 0.92 else None


def _running_median(values: Floats, reach: int) -> Floats:
    padded = np.concatenate([values[reach:0:-1], values, values[-2 : -reach - 2 : -1]])
    windows = np.lib.stride_tricks.sliding_window_view(padded, len(padded) - len(values) + 1)
    return np.sort(windows, axis=1)[:, windows.shape[1] // 2]


def _under_way(times_s: Floats, centres: Floats, heights: Floats) -> Bools:
    """False where they stand still, as before setting off."""
    path = np.column_stack([centres, 3 * heights])  # growing taller is coming closer
    ahead = np.searchsorted(times_s, times_s + 0.25).clip(max=len(path) - 1)
    behind = np.searchsorted(times_s, times_s - 0.25, side="right").clip(min=1) - 1
    speeds = np.linalg.norm(path[ahead] - path[behind], axis=1) / heights
    speeds /= (times_s[ahead] - times_s[behind]).clip(min=1e-6)
    return speeds > min(0.2, 0.3 * np.sort(speeds)[-1 - len(speeds) // 5])  # type: ignore[no-any-return]
