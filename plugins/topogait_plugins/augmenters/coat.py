"""A drawn-on coat."""

from collections.abc import Sequence

import cv2
import numpy as np
from attrs import field, frozen
from attrs.validators import ge, le

from topogait import Volume
from topogait.values.arrays import Bools
from topogait_plugins.augmenters.drawing import centred, outline, unit_of


@frozen
class Coat:
    """Draw a coat of random length, bulk and flare on the walker, half of the time with a hood.

    Parameters
    ----------
    count
        How many versions of each walk.
    patchy
        How many of them lose patches, as when the coat's colour is close to the background's.
    """

    count: int = field(default=2, validator=[ge(1), le(16)])
    patchy: int = field(default=1, validator=ge(0))

    def augment(self, volume: Volume, random: np.random.Generator) -> Sequence[Volume]:
        coats = [_with_coat(volume.voxels, unit_of(volume), random) for _ in range(self.count)]
        for coat in coats[: self.patchy]:
            _tear_patches(coat, unit_of(volume), random)
        return [centred(coat) for coat in coats]


def _with_coat(voxels: Bools, unit: float, random: np.random.Generator) -> Bools:
    collar, hem = int(random.integers(8, 12) * unit), int(random.integers(32, 53) * unit) + 1
    down = np.arange(hem - collar) / unit
    shoulder = np.minimum(1, (down + 1) / 4)
    smoothing = (max(1, round(random.integers(1, 7) * unit)), 1)
    front, back = (cv2.blur(side, smoothing) for side in outline(voxels[:, collar:hem]))
    bulk, flare = random.uniform(0, 3, (2, 1)), random.uniform(0, 2.5, (2, 1))
    margins = unit * shoulder * (bulk + flare * np.linspace(0, 1, len(down)))
    hood = unit * random.integers(2) * random.uniform(0, 3) * np.exp(-(((down - 2) / 3) ** 2))
    columns = np.arange(voxels.shape[2], dtype=np.int16)
    first = np.rint(front - margins[0]).astype(np.int16)[..., None]
    last = np.rint(back + margins[1] + hood).astype(np.int16)[..., None]
    coated = voxels.copy()
    coated[:, collar:hem] |= (columns >= first) & (columns <= last)
    return coated


def _tear_patches(voxels: Bools, unit: float, random: np.random.Generator) -> None:
    frames, _, columns = voxels.shape
    top = int(random.integers(9, 20) * unit)
    torso = voxels[:, top : top + int(random.integers(6, 20) * unit) + 1]
    rows = torso.shape[1]
    lasting = cv2.resize(
        random.normal(size=(6, 10)), (columns, rows), interpolation=cv2.INTER_CUBIC
    )
    flicker = random.standard_normal((frames, rows, columns // 4 + 1), np.float32).repeat(4, axis=2)
    torso &= flicker[..., :columns] < 2 * (random.uniform(-0.3, 1) - lasting).astype(np.float32)
