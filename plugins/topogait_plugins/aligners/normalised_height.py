"""Every frame at one height, centred and facing left."""

import numpy as np
from attrs import field, frozen
from attrs.validators import ge, le

from topogait import InputError, Volume, Walk
from topogait.values.arrays import Bools
from topogait_plugins.aligners.band import Band, check_band, cut_band
from topogait_plugins.aligners.facing import facing_left
from topogait_plugins.shared.resampling import at_nominal_rate, median_columns, redraw

_THINNEST_BODY = 0.04  # as a share of the square; a person fills 0.15 to 0.3


@frozen
class NormalisedHeight:
    """Scale each frame to one height, centre it on its median x, face left, at 25 frames a second.

    Parameters
    ----------
    height
        The rows, and the columns, of the volume.
    band
        The part of the body to keep, from 0 at the head to 1 at the feet.
    """

    height: int = field(default=64, validator=[ge(16), le(512)])
    band: Band = field(default=(0.0, 1.0), validator=check_band)

    def align(self, walk: Walk) -> Volume:
        heights = walk.boxes[:, 3].astype(float)
        anchors = np.column_stack([heights / 2, median_columns(walk.masks)])
        voxels = redraw(walk, anchors, heights / self.height, (self.height, self.height)) > 127
        if np.count_nonzero(voxels) < _THINNEST_BODY * voxels.size:
            raise InputError(
                "the silhouettes are too broken to judge: too little of a body is left"
            )
        voxels = at_nominal_rate(_without_pinholes(voxels), walk)
        return facing_left(cut_band(voxels, self.band), walk)


def _without_pinholes(voxels: Bools) -> Bools:
    """Fill holes of one pixel: they are noise, and each would add bars."""
    pixels, row, enclosed = voxels.reshape(-1), voxels.shape[2], np.zeros(voxels.shape, bool)
    # With the rows end to end, numpy takes one long loop and not thousands of short ones.
    beside = pixels[row - 1 : -row - 1] & pixels[row + 1 : 1 - row]
    enclosed.reshape(-1)[row:-row] = beside & pixels[: -2 * row] & pixels[2 * row :]
    enclosed[:, 0] = enclosed[:, -1] = enclosed[:, :, 0] = enclosed[:, :, -1] = False
    return voxels | enclosed
