"""The same walk in a hurry, and at a stroll."""

from collections.abc import Sequence

import cv2
import numpy as np
from attrs import field, frozen
from attrs.validators import gt, le

from topogait import Volume
from topogait.values.walks import column_counts
from topogait_plugins.augmenters.drawing import centred, unit_of

_HIP, _KNEE = 30, 46
_LEAN = 11.0  # how far the head would move forward at twice the stride


@frozen
class Pace:
    """Draw the walker faster and slower: with other strides, at another rate, leaning accordingly.

    Parameters
    ----------
    change
        By what share the steps get longer and quicker, and shorter and slower.
    """

    change: float = field(default=0.18, validator=[gt(0), le(0.5)])

    def augment(self, volume: Volume, random: np.random.Generator) -> Sequence[Volume]:
        return [_at_pace(volume, self.change), _at_pace(volume, -self.change)]


def _at_pace(volume: Volume, change: float) -> Volume:
    voxels, unit = volume.voxels, unit_of(volume)
    frames, rows, columns = voxels.shape
    y, x = np.arange(rows)[:, None], np.arange(columns)
    legs = column_counts(voxels[:, int(_KNEE * unit) :]).sum(axis=0, dtype=int)
    middle = legs @ x / max(legs.sum(), 1)
    stretch = 1 + change * ((y / unit - _HIP) / (_KNEE - _HIP)).clip(0, 1)
    lean = change * _LEAN * unit * (1 - y / unit / _HIP).clip(min=0)
    sources = np.rint(middle + (x - middle) / stretch + lean).astype(int).clip(0, columns - 1)
    times = np.arange(0, frames, 1 + change).astype(int)
    # With time last, each pixel moves in all frames at once.
    pixels = cv2.transpose(voxels[times].reshape(len(times), -1).view(np.uint8))
    moved = cv2.transpose(pixels.take((y * columns + sources).ravel(), axis=0))
    return centred(moved.view(bool).reshape(-1, rows, columns))
