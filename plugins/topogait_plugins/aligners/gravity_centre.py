"""Frames glued through their centres of gravity, as in both papers."""

import cv2
import numpy as np
from attrs import evolve, field, frozen
from attrs.validators import ge, le, optional

from topogait import Volume, Walk
from topogait_plugins.aligners.band import Band, check_band, cut_band
from topogait_plugins.aligners.facing import facing_left
from topogait_plugins.shared.resampling import redraw


@frozen
class GravityCentre:
    """Stack the frames through their centres of gravity, facing left.

    Parameters
    ----------
    height
        Scale the whole walk so that its median frame is this many pixels tall. By default it keeps
        its size.
    band
        The part of the body to keep, from 0 at the head to 1 at the feet.
    smoothing
        Round the outlines off, by a Gaussian of so many of the walk's own pixels.
    """

    height: int | None = field(default=None, validator=optional([ge(8), le(1024)]))
    band: Band = field(default=(0.0, 1.0), validator=check_band)
    smoothing: float = field(default=0.0, validator=[ge(0), le(8)])

    def align(self, walk: Walk) -> Volume:
        masks = walk.masks.view(np.uint8)
        profiles = [masks.sum(axis=axis, dtype=np.int32) for axis in (2, 1)]
        centres = np.column_stack(
            [p @ (np.arange(p.shape[1]) + 0.5) / p.sum(axis=1).clip(min=1) for p in profiles]
        )
        scale = float(np.median(walk.boxes[:, 3])) / self.height if self.height else 1.0
        if scale == 1:
            centres = np.ceil(centres)  # a shift by whole pixels changes no outline
        reach = np.maximum(centres, walk.boxes[:, :1:-1] - centres).max(axis=0)
        rows, columns = 2 * np.ceil(reach / scale).astype(int)
        coverage = redraw(walk, centres, np.full(len(walk), scale), (rows, columns))
        for frame in coverage if self.smoothing else ():
            sigma = self.smoothing / scale
            cv2.GaussianBlur(frame, (0, 0), sigma, frame, borderType=cv2.BORDER_CONSTANT)
        voxels = coverage > 127
        # The papers match one orientation only.
        return evolve(facing_left(cut_band(voxels, self.band), walk), may_be_mirrored=False)
