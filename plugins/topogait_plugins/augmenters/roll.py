"""The same walk, seen by a camera that is not quite level."""

from collections.abc import Sequence

import numpy as np
from attrs import field, frozen
from attrs.validators import gt, le

from topogait import Volume
from topogait_plugins.augmenters.drawing import centred, shifted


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
    rows = volume.voxels.shape[1]
    return centred(shifted(volume.voxels, np.rint(slant * (np.arange(rows) - rows / 2))))
