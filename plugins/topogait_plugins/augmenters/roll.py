"""The same walk, seen by a camera that is not quite level."""

from collections.abc import Sequence

import cv2
import numpy as np
from attrs import field, frozen
from attrs.validators import gt, le

from topogait import Volume
from topogait_plugins.augmenters.drawing import centred


@frozen
class Roll:
    """Slant the walker forward and back, as another camera's roll or a slope does.

    Parameters
    ----------
    slant
        How far each row is moved across, for each row that it lies from the middle.
    """

    slant: float = field(default=0.06, validator=[gt(0), le(0.3)])

    def augment(self, volume: Volume, random: np.random.Generator) -> Sequence[Volume]:
        return [_slanted(volume, -self.slant), _slanted(volume, self.slant)]


def _slanted(volume: Volume, slant: float) -> Volume:
    _, rows, columns = volume.voxels.shape
    shear = np.array([[1, slant, -slant * rows / 2], [0, 1, 0]])
    pictures = volume.voxels.view(np.uint8) * np.uint8(255)
    return centred(np.stack([cv2.warpAffine(p, shear, (columns, rows)) for p in pictures]) > 127)
