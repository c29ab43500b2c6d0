"""A drawn-on bag."""

from collections.abc import Sequence

import numpy as np
from attrs import field, frozen
from attrs.validators import ge, le

from topogait import Volume
from topogait_plugins.augmenters.drawing import centred, outline, unit_of


@frozen
class Bag:
    """Draw a bag of random size on the walker's back, hip or front.

    Parameters
    ----------
    count
        How many versions of each walk.
    """

    count: int = field(default=1, validator=[ge(1), le(16)])

    def augment(self, volume: Volume, random: np.random.Generator) -> Sequence[Volume]:
        return [_with_bag(volume, random) for _ in range(self.count)]


def _with_bag(volume: Volume, random: np.random.Generator) -> Volume:
    voxels, unit = volume.voxels, unit_of(volume)
    level, half_height, half_width, gap = unit * random.uniform((18, 4, 3, -2), (40, 9, 6, 3))
    front, back = outline(voxels[:, int(14 * unit) : int(32 * unit) + 1])
    centres = back.mean(axis=1) + gap if random.random() < 2 / 3 else front.mean(axis=1) - gap
    down = np.abs((np.arange(voxels.shape[1]) - level) / half_height) ** 3
    across = np.abs((np.arange(voxels.shape[2]) - centres[:, None]) / half_width) ** 3
    rows, carried = np.flatnonzero(down < 1), voxels.copy()
    carried[:, rows] |= across[:, None, :] < 1 - down[rows, None]
    return centred(carried)
