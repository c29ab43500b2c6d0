"""How fast a body goes and changes shape, which a signature leaves out."""

import numpy as np

from topogait import Volume, Walk
from topogait.values.arrays import Floats

_LAGS, _BANDS = (1, 2, 3, 4, 6, 8), 8
MOTION_SIZE = 1 + len(_LAGS) * _BANDS
_FASTEST = 3.0  # in heights a second


def motion(walk: Walk, volume: Volume) -> Floats:
    """The speed across the picture, then the share of each band that changes within each lag."""
    x, _, width, height = walk.boxes.T
    pixels_per_s = np.polyfit(walk.times_s - walk.times_s[0], x + width / 2, 1)[0]
    speed = min(abs(pixels_per_s) / np.median(height), _FASTEST)
    bands = np.packbits(volume.voxels).reshape(len(volume.voxels), _BANDS, -1)
    areas = np.bitwise_count(bands).sum(axis=2).mean(axis=0) + 1
    lags = np.minimum(_LAGS, len(bands) - 1)
    changes = [np.bitwise_count(bands[lag:] ^ bands[:-lag]).sum(axis=2).mean(0) for lag in lags]
    return np.sqrt(np.append(speed, changes / areas)).astype(np.float32)  # type: ignore[no-any-return]
