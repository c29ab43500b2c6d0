"""Follows the slight shake of a camera that is meant to be still.

Lucas and Kanade (1981), for the whole picture at once. See ``benchmarks/handwritten.py`` for why
this is not OpenCV's.
"""

import cv2
import numpy as np

from topogait.jit import inner_kernel, kernel
from topogait.values.arrays import Array, Bools, Floats
from topogait_plugins.segmenters.subtraction.filters import BROAD, MIDDLING, blurred

THUMBNAIL_SIDE = 160
_CELL = 6  # one feature for each square of this side
_MARGIN = 7  # blurring mixes the rims
_LEAST_STEEPNESS = 3.0  # squared, in grey levels a pixel
_DAMPING = 25.0
_STILL_WARP, _STILL_GAIN, _LONGEST_REST = 0.08, 0.01, 4
_STILL_PX = 0.2  # in the frame's own pixels, where that is more than `_STILL_WARP`
_GAIN_STEPS = 512
_FEW_FEATURES = 50  # so few may all be hidden by one walker


def thumbnail(image: Array) -> Array:
    """A small, smooth, grey copy, about 160 pixels long."""
    grey = image if image.ndim == 2 else cv2.cvtColor(image, cv2.COLOR_BGR2GRAY)
    while max(grey.shape) > 1.5 * THUMBNAIL_SIDE:
        rows, columns = grey.shape[0] // 2, grey.shape[1] // 2
        grey = cv2.resize(grey[: 2 * rows, : 2 * columns], (columns, rows))
    return blurred(grey, MIDDLING)


class Stabiliser:
    """Aligns frames to a reference thumbnail by Lucas-Kanade, ignoring whatever does not fit.

    Attributes
    ----------
    warp : (5,) float
        The shift in x and y, the zoom and the turn at half a thumbnail's length from its middle,
        all in thumbnail pixels, and the change in brightness. All zero is the reference itself.
    outlier_share : float
        The share of features that were not where the warp puts them.
    """

    def __init__(self, reference: Array, usable: Bools | None = None) -> None:
        self.warp, self.outlier_share = np.zeros(5), 0.0
        self._calm = self._rests = 0
        self.set_reference(reference, usable)

    def set_reference(self, reference: Array, usable: Bools | None = None) -> None:
        """Take features from the `usable` part of a thumbnail that is in the zero warp."""
        self._reference, self._shape = reference, reference.shape
        usable = np.ones(reference.shape, bool) if usable is None else usable
        self._features = _features(_detail(reference), usable)

    def follow(self, image: Array) -> Floats:
        """The warp of the next frame. A camera that has been still is checked only now and then."""
        self._rests -= 1
        return self.warp if self._rests > 0 else self.align(image)

    def align(self, image: Array) -> Floats:
        """Measure a frame's warp, starting from the last."""
        small, warp = thumbnail(image), self.warp.copy()
        warp[4] = _gain(small, self._reference) - 1
        self.outlier_share = _refine(warp, self._features, _detail(small))
        *moves, brightening = np.abs(warp - self.warp).tolist()
        still = max(_STILL_WARP, _STILL_PX * len(small) / len(image))
        self._calm = self._calm + 1 if max(moves) < still and brightening < _STILL_GAIN else 0
        self.warp, self._rests = warp, min(self._calm // 4, _LONGEST_REST)
        return warp

    def transform(self, warp: Floats, shape: tuple[int, ...]) -> Floats:
        """The (2, 3) map from the reference to a frame of `shape` in that warp."""
        shift_x, shift_y, zoom, turn, _ = warp.tolist()
        scale, radius = shape[1] / self._shape[1], max(self._shape) / 2
        zoom, turn, x, y = zoom / radius, turn / radius, (shape[1] - 1) / 2, (shape[0] - 1) / 2
        return np.array(
            [
                [1 + zoom, -turn, scale * shift_x - zoom * x + turn * y],
                [turn, 1 + zoom, scale * shift_y - turn * x - zoom * y],
            ]
        )


def _detail(small: Array) -> Array:
    """What is left without the broad shading, which shadows and exposure change."""
    return cv2.subtract(small, blurred(small, BROAD), dtype=cv2.CV_16S)


@kernel
def _gain(small: Array, reference: Array) -> float:
    """The median ratio of two thumbnails' tones, from a fifth to five."""
    counts = np.zeros(5 * _GAIN_STEPS + 1, np.int32)
    for y in range(0, min(len(small), len(reference)), _CELL):
        for x in range(0, min(small.shape[1], reference.shape[1]), _CELL):
            ratio = (small[y, x] + 4) / (reference[y, x] + 4)
            counts[int(min(max(ratio, 0.2), 5) * _GAIN_STEPS + 0.5)] += 1
    step, left = 0, counts.sum() // 2
    while left >= counts[step]:
        step, left = step + 1, left - counts[step]
    return step / _GAIN_STEPS


@kernel
def _features(detail: Array, usable: Bools) -> Floats:
    """The steepest pixel of each cell: its place, its slope along each part of a warp, its tone."""
    rows, columns = detail.shape
    found = np.empty(((rows // _CELL + 1) * (columns // _CELL + 1), 7))
    radius, count = max(rows, columns) / 2, 0
    for top in range(_MARGIN, rows - _MARGIN, _CELL):
        for left in range(_MARGIN, columns - _MARGIN, _CELL):
            steepest = _LEAST_STEEPNESS
            for y in range(top, min(top + _CELL, rows - _MARGIN)):
                for x in range(left, min(left + _CELL, columns - _MARGIN)):
                    across = (detail[y, x + 1] - detail[y, x - 1]) / 2
                    down = (detail[y + 1, x] - detail[y - 1, x]) / 2
                    if usable[y, x] and across**2 + down**2 > steepest:
                        steepest = across**2 + down**2
                        u, v = (x - (columns - 1) / 2) / radius, (y - (rows - 1) / 2) / radius
                        row = (u, v, across, down, across * u + down * v, down * u - across * v)
                        for k in range(6):
                            found[count, k] = row[k]
                        found[count, 6] = detail[y, x]
            count += steepest > _LEAST_STEEPNESS
    return found[:count]


@kernel
def _refine(warp: Floats, features: Floats, detail: Array) -> float:
    rows, columns = detail.shape
    radius = max(rows, columns) / 2
    system = np.empty((4, 5))
    for attempt in range(12):
        # The pull toward the zero warp decides only what a featureless wall leaves open.
        for i in range(4):
            for j in range(4):
                system[i, j] = _DAMPING * (i == j)
            system[i, 4] = _DAMPING * warp[i]
        lost = 0
        for k in range(len(features)):
            u, v, slopes = features[k, 0], features[k, 1], features[k, 2:6]
            x = (columns - 1) / 2 + u * (radius + warp[2]) - v * warp[3] + warp[0]
            y = (rows - 1) / 2 + v * (radius + warp[2]) + u * warp[3] + warp[1]
            if 0 <= x < columns - 1 and 0 <= y < rows - 1:
                error = _tone_at(detail, x, y) / (1 + warp[4]) - features[k, 6]
                steepness = slopes[0] ** 2 + slopes[1] ** 2
                weight = 1 / (1 + error**2 / (6 + 2 * steepness)) ** 2
                lost += error**2 > 4 + steepness
                for i in range(4):
                    for j in range(4):
                        system[i, j] += weight * slopes[i] * slopes[j]
                    system[i, 4] += weight * slopes[i] * error
        _solve(system)
        for i in range(4):
            warp[i] -= system[i, 4]
        if abs(system[0, 4]) + abs(system[1, 4]) < 0.03 + 0.01 * attempt:
            break
    return lost / (len(features) + _FEW_FEATURES)


@inner_kernel
def _tone_at(image: Array, x: float, y: float) -> float:
    column, row = int(x), int(y)
    upper = image[row, column] * (column + 1 - x) + image[row, column + 1] * (x - column)
    lower = image[row + 1, column] * (column + 1 - x) + image[row + 1, column + 1] * (x - column)
    return upper * (row + 1 - y) + lower * (y - row)  # type: ignore[no-any-return]


@inner_kernel
def _solve(system: Floats) -> None:
    """Gauss-Jordan, since numba's own solver would load LAPACK. The answer is the last column."""
    size = len(system)
    for pivot in range(size):
        for j in range(size, pivot - 1, -1):
            system[pivot, j] /= system[pivot, pivot]
        for i in range(size):
            factor = system[i, pivot] * (i != pivot)
            for j in range(pivot, size + 1):
                system[i, j] -= factor * system[pivot, j]
