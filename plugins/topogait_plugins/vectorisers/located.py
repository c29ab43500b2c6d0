"""The located signature: where on the body the bars are born."""

from collections.abc import Sequence
from functools import lru_cache
from typing import Literal

import numpy as np
from attrs import field, frozen
from attrs.validators import deep_iterable, ge, gt, le, max_len, min_len

from topogait import Barcodes, Complex, Signature, Sweep
from topogait.jit import lean_kernel
from topogait.values.arrays import Floats, Ints
from topogait_plugins.shared.blocks import BAND_WEIGHTS

_CELLS = 64  # places are measured in 64ths of the volume's height
_LEGS_FROM = 46
_LONG_LIFE = 20.0
_BLUR_Y, _BLUR_X = 0.5, 0.6  # in map cells


@frozen
class Located:
    """Map where on the body bars are born, for each sweep and dimension, in bands.

    Parameters
    ----------
    bands
        A weight for each horizontal band, from head to foot, by which matchers trust it. Clothes
        and bags change the trunk most. Each band is one block, of unit length.
    band_rows
        The rows of each map within a band.
    columns
        The columns of each map, centred on the legs, which a coat or bag does not shift.
    width
        How much the columns span, as a share of the height.
    power
        Counts are raised to this, so that crowded places do not drown the rest.
    places
        Which end of each bar is mapped.
    weigh_lifetimes
        Count a bar by the logarithm of its length, and not as one.
    """

    bands: tuple[float, ...] = field(
        default=BAND_WEIGHTS,
        validator=[min_len(1), max_len(64), deep_iterable(ge(0))],
    )
    band_rows: int = field(default=4, validator=[ge(1), le(64)])
    columns: int = field(default=18, validator=[ge(1), le(128)])
    width: float = field(default=0.5625, validator=gt(0))
    power: float = field(default=0.7, validator=[gt(0), le(2)])
    places: Literal["births", "deaths"] = "births"
    weigh_lifetimes: bool = True

    def vectorise(
        self, barcodes: Barcodes, complex_: Complex, sweeps: Sequence[Sweep]
    ) -> Signature:
        groups = [bars for dimensions in barcodes.bars for bars in dimensions]
        intervals = np.concatenate([bars.intervals for bars in groups])
        ends = [b.birth_places if self.places == "births" else b.death_places for b in groups]
        height = complex_.voxels.mask.shape[1] if complex_.voxels else complex_.bounds[1][1]
        unit = _CELLS / max(float(height), 1)
        weights = np.ones(len(intervals), np.float32)
        if self.weigh_lifetimes:
            lives = np.subtract(intervals[:, 1], intervals[:, 0]).astype(np.float32) * unit
            weights = np.log(1 + np.minimum(lives, _LONG_LIFE))  # several times as fast as log1p
        sizes = np.array([len(bars.intervals) for bars in groups])
        counts = np.zeros((len(sizes), _CELLS + 1, _CELLS + 1), np.float32)
        middle = _map(np.concatenate(ends, dtype=float), unit, weights, sizes, counts)

        span = self.width * _CELLS
        across = _binning(self.columns, middle - span / 2, span, _BLUR_X).T.copy()
        down = _binning(len(self.bands) * self.band_rows, 0, _CELLS, _BLUR_Y)
        # Map by map: as one product it would wake BLAS's threads, which costs more than it saves.
        bands = (down @ (counts @ across)).swapaxes(0, 1).reshape(len(self.bands), -1)
        bands **= np.float32(self.power)
        bands /= np.maximum(np.sqrt(np.vecdot(bands, bands)), 1e-9)[:, None]
        return Signature(
            {f"band {number}": band for number, band in enumerate(bands, 1)},
            self.bands,
        )


@lean_kernel
def _map(places: Floats, unit: float, weights: Floats, sizes: Ints, maps: Floats) -> float:
    """Fill a map for each group of `sizes` bars. Returns the legs' x, which is near the middle."""
    legs_x = legs_weight = all_x = count = 0.0
    for bar in range(len(places)):
        y, x = np.rint(places[bar, 1] * unit), np.rint(places[bar, 2] * unit)
        if np.isfinite(x):  # an endless bar has no death place
            weight = weights[bar] * (y >= _LEGS_FROM)
            legs_x, legs_weight = legs_x + weight * x, legs_weight + weight
            all_x, count = all_x + x, count + 1
    middle = legs_x / legs_weight if legs_weight else all_x / count if count else 0.0
    left = np.rint(middle) - _CELLS // 2

    first = 0
    for group in range(len(sizes)):
        for bar in range(first, first + sizes[group]):
            y, x = np.rint(places[bar, 1] * unit), np.rint(places[bar, 2] * unit) - left
            if np.isfinite(y + x):
                row = np.uint32(0 if y < 0 else y if y < _CELLS else _CELLS)
                column = np.uint32(0 if x < 0 else x if x < _CELLS else _CELLS)
                maps[group, row, column] += weights[bar]
        first += sizes[group]
    return middle - left  # type: ignore[no-any-return]


@lru_cache(8)  # the rows' bins are the same for every walk
def _binning(count: int, start: float, span: float, blur: float) -> Floats:
    """The (count, 65) shares of each position in each bin. The outer bins take what lies beyond."""
    positions = ((np.arange(_CELLS + 1) - start) * count / span).clip(0, count)
    squares = np.square((positions - np.arange(0.5, count)[:, None]) / blur).astype(np.float32)
    shares = np.exp(-0.5 * np.minimum(squares, 16)) * (squares < 16)
    return shares / shares.sum(axis=0)  # type: ignore[no-any-return]
