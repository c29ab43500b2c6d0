"""Small upright copies of a walk's silhouettes, for checks that must not depend on a recipe."""

import cv2
import numpy as np

from topogait.values.arrays import Floats
from topogait.values.walks import Walk

ROWS, COLUMNS = 64, 48


def outlines(walk: Walk) -> Floats:
    """The (t, 64, 48) coverage from 0 to 1, at one height and centred on the gravity centre."""
    small = np.empty((len(walk), ROWS, COLUMNS), np.float32)
    columns = walk.masks.sum(axis=1, dtype=np.int32)
    middles = columns @ (np.arange(columns.shape[1]) + 0.5) / columns.sum(axis=1).clip(min=1)
    for mask, middle, height, result in zip(
        walk.masks, middles, walk.boxes[:, 3], small, strict=True
    ):
        scale = height / ROWS
        to_mask = [
            [scale, 0, middle + scale * (1 - COLUMNS) / 2 - 0.5],
            [0, scale, (scale - 1) / 2],
        ]
        flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
        cv2.warpAffine(mask.astype(np.float32), np.array(to_mask), (COLUMNS, ROWS), result, flags)
    return small
