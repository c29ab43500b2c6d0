"""The located signature: where on the body the bars are born."""

import math
from collections.abc import Sequence
from itertools import accumulate
from typing import Literal

import cv2
import numpy as np
from attrs import field, frozen
from attrs.validators import deep_iterable, ge, gt, le, max_len, min_len

from topogait import Barcodes, Complex, Signature, Sweep
from topogait.jit import inner_kernel, lean_kernel, summing_kernel
from topogait.values.arrays import Array, Floats, Ints
from topogait_plugins.shared.blocks import BAND_WEIGHTS

_CELLS = 64  # places are measured in 64ths of the volume's height
_LEGS_FROM = 46
_LONG_LIFE = np.float32(20)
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
        height = complex_.voxels.mask.shape[1] if complex_.voxels else complex_.bounds[1][1]
        unit = _CELLS / max(float(height), 1)
        starts = [0, *accumulate(len(bars.intervals) for bars in groups)]
        ys, xs, weights = located = np.empty((3, starts[-1]), np.float32)
        for bars, start in zip(groups, starts, strict=False):
            ends = bars.birth_places if self.places == "births" else bars.death_places
            _locate(_flat(bars.intervals), _flat(ends), unit, start, located)
        if self.weigh_lifetimes:
            np.log(weights, out=weights)
        else:
            weights.fill(1)
        counts = np.zeros((_CELLS + 1, _CELLS + 1, len(groups)), np.float32)
        middle = _map(ys, xs, weights, np.array(starts), counts)

        span, rows = self.width * _CELLS, len(self.bands) * self.band_rows
        by_column = _binned(counts, self.columns, middle - span / 2, span, _BLUR_X)
        by_row = _binned(by_column.transpose(1, 2, 0), rows, 0, _CELLS, _BLUR_Y)
        bands: Array = cv2.pow(by_row.reshape(len(self.bands), -1), self.power)
        bands /= np.maximum(np.sqrt(np.vecdot(bands, bands)), 1e-9)[:, None]
        return Signature(
            {f"band {number}": band for number, band in enumerate(bands, 1)},
            self.bands,
        )


def _flat(rows: Floats) -> Floats:
    return np.ascontiguousarray(rows, float).ravel()


@lean_kernel
def _locate(intervals: Floats, places: Floats, unit: float, start: int, located: Floats) -> None:
    """Write each bar's y, x and 1 + life, in 64ths."""
    for bar in range(len(intervals) // 2):
        life = np.float32(intervals[2 * bar + 1] - intervals[2 * bar]) * np.float32(unit)
        at = np.uint64(start) + np.uint64(bar)
        located[0, at] = np.rint(places[3 * bar + 1] * unit)
        located[1, at] = np.rint(places[3 * bar + 2] * unit)
        located[2, at] = np.float32(1) + (life if life < _LONG_LIFE else _LONG_LIFE)


@summing_kernel
def _map(ys: Floats, xs: Floats, weights: Floats, starts: Ints, maps: Floats) -> float:
    """Fill the (x, y, group) maps of the bars. Returns the legs' x, which is near the middle."""
    legs_x = legs_weight = all_x = count = 0.0
    for bar in range(len(xs)):
        has_place = xs[bar] == xs[bar]  # an endless bar has no death place
        x = np.float64(xs[bar]) if has_place else 0.0
        weight = np.float64(weights[bar]) if ys[bar] >= _LEGS_FROM else 0.0
        legs_x, legs_weight = legs_x + weight * x, legs_weight + weight
        all_x, count = all_x + x, count + has_place
    middle = legs_x / legs_weight if legs_weight else all_x / count if count else 0.0
    left = np.float32(np.rint(middle) - _CELLS // 2)

    for group in range(len(starts) - 1):
        for bar in range(np.uint64(starts[group]), np.uint64(starts[group + 1])):
            if xs[bar] == xs[bar]:
                maps[_cell(xs[bar] - left), _cell(ys[bar]), group] += weights[bar]
    return middle - left  # type: ignore[return-value]


@inner_kernel
def _cell(position: float) -> int:
    return np.uint32(min(max(np.int64(position), 0), _CELLS))  # type: ignore[arg-type, return-value]


def _binned(maps: Floats, count: int, start: float, span: float, blur: float) -> Floats:
    """Share the first axis's positions among `count` bins. The outer ones take what lies beyond."""
    bins = np.zeros((count, *maps.shape[1:]), np.float32)
    rows = np.ascontiguousarray(maps).reshape(len(maps), -1)
    _share(rows, float(start), count / span, blur, np.empty(count), bins.reshape(count, -1))
    return bins


@summing_kernel
def _share(
    rows: Floats, start: float, scale: float, blur: float, shares: Floats, bins: Floats
) -> None:
    for row in range(len(rows)):
        position, total = (row - start) * scale, 0.0
        position = 0.0 if position < 0 else position if position < len(bins) else len(bins) * 1.0
        for k in range(len(bins)):
            away = (position - k - 0.5) / blur
            shares[k] = math.exp(-away * away / 2) if -4 < away < 4 else 0.0
            total += shares[k]
        for k in range(len(bins)):
            share = np.float32(shares[k] / total)
            if share > 0:
                for column in range(rows.shape[1]):
                    bins[k, column] += share * rows[row, column]
