"""The scene without its people, kept in step with the camera's shake and exposure."""

from collections.abc import Sequence

import cv2
import numpy as np

from topogait.jit import kernel
from topogait.values.arrays import Array, Bools, Floats
from topogait_plugins.segmenters.subtraction.foreground import foreground
from topogait_plugins.segmenters.subtraction.stabilisation import THUMBNAIL_SIDE, Stabiliser

_REDRAW_SHIFT_PX, _REDRAW_GAIN = 0.4, 0.012
_EDGE_TOLERANCE = 0.3  # of the contrast of the background's own edges


class BackgroundModel:
    """The median of some pictures of a scene, in the warp of the `stabiliser`'s reference."""

    def __init__(self, pictures: Sequence[Array], stabiliser: Stabiliser) -> None:
        self.stabiliser = stabiliser
        self.learn(pictures)

    def learn(self, pictures: Sequence[Array]) -> None:
        """Start again from pictures that are all in the reference warp."""
        stack = np.stack(pictures)
        median, spread = _median_and_spread(stack.reshape(len(stack), -1))
        self.picture = median.reshape(pictures[0].shape)
        edges = cv2.morphologyEx(self.picture, cv2.MORPH_GRADIENT, np.ones((3, 3), np.uint8))
        tolerance = cv2.addWeighted(edges, _EDGE_TOLERANCE, spread.reshape(edges.shape), 3, 6)
        self._tolerance = (
            tolerance if edges.ndim == 2 else cv2.cvtColor(tolerance, cv2.COLOR_BGR2GRAY)
        )
        self._warp = np.zeros(5)
        self._last_warp: Floats | None = None
        self._shifted = self._lit = self.picture
        self._shifted_tolerance = self._tolerance

    def foreground(self, image: Array, warp: Floats) -> Bools:
        """What differs from the background in a frame that was taken in `warp`."""
        if warp is not self._last_warp:
            self._follow(warp)
        return foreground(image, self._lit, self._shifted_tolerance)

    def _follow(self, warp: Floats) -> None:
        """Redraw the background in the frame's warp, if that has changed enough to matter."""
        self._last_warp = warp
        *moves, brightening = np.abs(warp - self._warp).tolist()
        moved = sum(moves) * max(self.picture.shape) / THUMBNAIL_SIDE > _REDRAW_SHIFT_PX
        if moved:
            self._shift(warp)
        if moved or brightening > _REDRAW_GAIN:
            self._warp[4] = warp[4]
            self._lit = cv2.convertScaleAbs(self._shifted, alpha=1 + warp[4])

    def _shift(self, warp: Floats) -> None:
        self._warp[:4] = warp[:4]
        transform, size = (
            self.stabiliser.transform(warp, self.picture.shape),
            self._tolerance.shape[::-1],
        )
        self._shifted = cv2.warpAffine(
            self.picture, transform, size, borderMode=cv2.BORDER_REPLICATE
        )
        # Little is known of what has come into view at the rim, so only a strong change counts.
        self._shifted_tolerance = cv2.warpAffine(
            self._tolerance, transform, size, None, cv2.INTER_NEAREST, borderValue=(45,)
        )


def stabilised(image: Array, warp: Floats, stabiliser: Stabiliser) -> Array:
    """Undo a frame's shake and exposure."""
    if np.abs(warp[:4]).sum() * max(image.shape) / THUMBNAIL_SIDE > _REDRAW_SHIFT_PX:
        transform, flags = (
            stabiliser.transform(warp, image.shape),
            cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP,
        )
        image = cv2.warpAffine(
            image, transform, image.shape[1::-1], None, flags, cv2.BORDER_REPLICATE
        )
    return cv2.convertScaleAbs(image, alpha=1 / (1 + warp[4]))


def median_of(pictures: Sequence[Array]) -> Array:
    """The median of equal-sized uint8 pictures."""
    return _median_and_spread(np.stack(pictures).reshape(len(pictures), -1))[0].reshape(
        pictures[0].shape
    )


@kernel
def _median_and_spread(stack: Array) -> tuple[Array, Array]:
    """Sort along the first axis, in place, by a network that works on many pixels at once.

    The spread is taken on the quieter side of the median: leaves and screens vary both ways,
    while a passer-by pulls only one way.
    """
    count, size = stack.shape
    median, spread = np.empty(size, np.uint8), np.empty(size, np.uint8)
    for start in range(0, size, 2048):
        stop = min(start + 2048, size)
        for turn in range(count):
            for k in range(turn % 2, count - 1, 2):
                lower, upper = stack[k, start:stop], stack[k + 1, start:stop]
                for i in range(len(lower)):
                    lower[i], upper[i] = min(lower[i], upper[i]), max(lower[i], upper[i])
    low, middle, high = stack[count // 5], stack[count // 2], stack[count - 1 - count // 5]
    for i in range(size):
        median[i], spread[i] = (
            middle[i],
            min(np.uint8(middle[i] - low[i]), np.uint8(high[i] - middle[i])),
        )
    return median, spread
