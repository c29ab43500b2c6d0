"""Turns a track's silhouettes into a walk, if they show a person."""

from collections.abc import Sequence

import numpy as np

from topogait import Silhouette, Walk
from topogait.values.arrays import Bools, Floats

MIN_HEIGHT_PX = 20
_FEWEST_FRAMES = 3


def walk_of(silhouettes: Sequence[Silhouette], *, must_travel: bool) -> Walk | None:
    """The frames in which the walker is in one piece and under way, or None for something else."""
    if len(silhouettes) < _FEWEST_FRAMES:
        return None
    walk = Walk.of(silhouettes)
    heights = walk.boxes[:, 3].astype(float)
    usual = _running_median(heights, max(2, round(0.4 / walk.frame_period_s)))
    centres = walk.boxes[:, :2] + walk.boxes[:, 2:] / 2
    travel = np.hypot(*np.ptp(centres, axis=0)) / usual.max()
    approach = usual.max() / usual.min()
    if must_travel and travel < 0.45 and approach < 1.2:
        return None
    kept = np.abs(heights - usual) <= 0.12 * usual
    if travel > 1:
        kept &= _under_way(walk.times_s, centres, usual)
    if kept.sum() < _FEWEST_FRAMES:
        return None
    walk = walk if kept.all() else Walk.of([s for s, k in zip(silhouettes, kept, strict=True) if k])
    return walk if _is_person(walk, strictly=must_travel) else None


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


def _is_person(walk: Walk, *, strictly: bool) -> bool:
    """Doors, screens and cars are boxy or wide, and leaves are sparse."""
    sample = walk[:: 1 + len(walk) // 12]
    widths, heights = sample.boxes[:, 2], sample.boxes[:, 3]
    rows = sample.masks.view(np.uint8).sum(axis=2, dtype=np.int32)
    fill = np.median(rows.sum(axis=1) / (widths * heights))
    if np.median(heights) < MIN_HEIGHT_PX or not 0.1 < fill < 0.9:
        return False
    if not strictly:
        return bool(np.max(heights / widths) > 1)
    head = np.median(rows[np.arange(len(rows)), heights // 16] / rows.max(axis=1))
    slimness = heights / widths
    return bool(fill > 0.22 and head < 0.85 and slimness.max() > 1.5 and 1 < np.median(slimness) < 6)
