"""Which way a walker faces."""

import numpy as np

from topogait import Walk
from topogait.values.arrays import Bools

_CLEAR_DRIFT_HEIGHTS = 0.6
_CLEAR_SLIDE = 0.03


def drift_sign(walk: Walk) -> int:
    """1 if they clearly cross the image to the right, -1 to the left, and else 0."""
    centres = walk.boxes[:, 0] + walk.boxes[:, 2] / 2
    edge = max(1, len(walk) // 10)
    drift = np.median(centres[-edge:]) - np.median(centres[:edge])
    return int(np.sign(drift)) if abs(drift) > _CLEAR_DRIFT_HEIGHTS * walk.boxes[:, 3].max() else 0


def slides_left(voxels: Bools) -> bool:
    """Whether a centred walker seems to face right: the foot on the ground slides backward."""
    soles = voxels[:, -max(1, voxels.shape[1] // 20) :].sum(axis=1, dtype=np.float32)
    now, then = soles[:-1], soles[1:]
    rightward = sum(float(np.vdot(now[:, :-k], then[:, k:])) for k in (1, 2, 3))
    leftward = sum(float(np.vdot(now[:, k:], then[:, :-k])) for k in (1, 2, 3))
    return leftward - rightward > _CLEAR_SLIDE * (leftward + rightward)
