"""The gait energy image, a baseline that uses no topology.

Han and Bhanu, "Individual recognition using gait energy image", 2006.
"""

import cv2
import numpy as np
from attrs import field, frozen
from attrs.validators import deep_iterable, ge, gt, le, max_len, min_len

from topogait import Signature, Volume
from topogait_plugins.shared.blocks import BAND_WEIGHTS, unit_rows


@frozen
class EnergyImage:
    """The mean silhouette (Han and Bhanu, 2006), in bands from head to foot.

    Parameters
    ----------
    bands
        A weight for each horizontal band, by which matchers trust it. Each is one block, of unit
        length.
    power
        The share of the time for which a pixel is set is raised to this.
    size
        The image's rows, and its columns.
    """

    bands: tuple[float, ...] = field(
        default=BAND_WEIGHTS, validator=[min_len(1), max_len(16), deep_iterable(ge(0))]
    )
    power: float = field(default=0.5, validator=[gt(0), le(2)])
    size: int = field(default=64, validator=[ge(16), le(512)])

    def encode(self, volume: Volume) -> Signature:
        image = volume.voxels.mean(axis=0, dtype=np.float32)
        scaled = cv2.resize(image, (self.size, self.size), interpolation=cv2.INTER_AREA)
        bands = np.array_split(scaled ** np.float32(self.power), len(self.bands))
        blocks = {f"band {k}": unit_rows(band.ravel()) for k, band in enumerate(bands, 1)}
        return Signature(blocks, self.bands)
