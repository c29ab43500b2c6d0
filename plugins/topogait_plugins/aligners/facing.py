"""Which way a walker faces."""

import numpy as np
from attrs import evolve

from topogait import Volume, Walk

_CLEAR_DRIFT_HEIGHTS = 0.3
_LIKELY_SLIDE, _CLEAR_SLIDE = 0.025, 0.06
_SOLES = 0.05  # as a share of the height


def facing_left(volume: Volume, walk: Walk) -> Volume:
    """A walk's volume, mirrored if they seem to face right, and marked if that is in doubt."""
    faces_right, certain = _facing(walk)
    return evolve(volume.mirrored() if faces_right else volume, may_be_mirrored=not certain)


def _facing(walk: Walk) -> tuple[bool, bool]:
    """Whether they seem to face right, and whether that is certain."""
    centres = walk.boxes[:, 0] + walk.boxes[:, 2] / 2
    edge = max(1, len(walk) // 10)
    drift = np.median(centres[-edge:]) - np.median(centres[:edge])
    if abs(drift) > _CLEAR_DRIFT_HEIGHTS * walk.boxes[:, 3].max():
        return bool(drift > 0), True
    slide = _leftward_slide(walk)
    return slide > _LIKELY_SLIDE, abs(slide) > _CLEAR_SLIDE


def _leftward_slide(walk: Walk) -> float:
    """From -1 to 1. In centred frames, the foot that is on the ground slides backward."""
    heights = walk.boxes[:, 3]
    rows = heights[:, None] - np.arange(1, max(1, round(_SOLES * heights.min())) + 1)
    soles = np.zeros((len(walk), np.ptp(walk.boxes[:, 0]) + walk.masks.shape[2]), np.float32)
    frames = np.arange(len(walk))[:, None]
    columns = (walk.boxes[:, :1] - walk.boxes[:, 0].min()) + np.arange(walk.masks.shape[2])
    soles[frames, columns] = walk.masks[frames, rows].sum(axis=1)
    now, then = soles[:-1], soles[1:]
    shifts = range(1, max(1, round(_SOLES * heights.max())) + 1)
    rightward = sum(float(np.vdot(now[:, :-k], then[:, k:])) for k in shifts)
    leftward = sum(float(np.vdot(now[:, k:], then[:, :-k])) for k in shifts)
    return (leftward - rightward) / max(leftward + rightward, 1)
