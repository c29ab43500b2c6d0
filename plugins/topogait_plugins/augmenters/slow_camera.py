"""The same walk, filmed at fewer frames a second."""

from collections.abc import Sequence

import numpy as np
from attrs import field, frozen
from attrs.validators import ge, le

from topogait import NOMINAL_RATE_HZ, Volume
from topogait_plugins.shared.resampling import between_frames


@frozen
class SlowCamera:
    """Drop frames and fill the gaps again, as the aligner does for a slow camera.

    Parameters
    ----------
    rate_hz
        How many frames a second are kept.
    """

    rate_hz: float = field(default=10.0, validator=[ge(2), le(NOMINAL_RATE_HZ)])

    def augment(self, volume: Volume, random: np.random.Generator) -> Sequence[Volume]:
        frames = np.arange(len(volume.voxels))
        kept = np.arange(0, len(frames), NOMINAL_RATE_HZ / self.rate_hz).astype(int)
        positions = np.interp(frames[: kept[-1] + 1], kept, np.arange(len(kept)))
        return [Volume(between_frames(volume.voxels[kept], positions))]
