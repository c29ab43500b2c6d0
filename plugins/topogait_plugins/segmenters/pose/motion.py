"""Where something moves against the scene, even if the camera moves too."""

from collections import deque
from collections.abc import Sequence
from math import ceil

import cv2
import numpy as np

from topogait.values.arrays import Array
from topogait_plugins.segmenters.pose.networks import Crop

_THUMBNAIL_PX = 256
_MARGIN = 1.35  # a crop's side, in the height of what moves
_LEAST_CHANGE = 10  # in grey levels
_SHORTEST_PX, _SMALL_PX = 20, 32  # in the frame
_FEWEST_CORNERS = 12
_STILL_PX, _PAN_PX = 0.5, 2.5  # in the thumbnail, from one picture to the next


class Motion:
    """Compares each picture that it is shown with the two before, or with the empty scene.

    Attributes
    ----------
    camera_moves : bool
        Whether it has just done more than shake.
    has_small_figure : bool
        Whether the largest thing that has just moved is upright, and too small for the network.
    """

    def __init__(self, empty_scene: Array | None = None) -> None:
        self.camera_moves = self.has_small_figure = False
        self._earlier: deque[Array] = deque(maxlen=2)
        if empty_scene is not None:
            self._earlier.append(_thumbnail(empty_scene))

    def crops(self, image: Array, known: Sequence[tuple[int, int, int, int]]) -> list[Crop]:
        """A crop for each thing that moves outside the `known` boxes, the largest first."""
        now, factor = _thumbnail(image), _shrinking(image)
        earlier = list(self._earlier)
        self.camera_moves = self.has_small_figure = False
        self._earlier.append(now)
        if not earlier:
            return []
        free = np.full(now.shape, 255, np.uint8)
        for left, top, width, height in known:
            margin = height // 8
            box = np.array([left - margin, top - margin, width + 2 * margin, height + 2 * margin])
            cv2.rectangle(free, (box // factor).tolist(), (0,), cv2.FILLED)
        changed = _changed(now, earlier) & free
        if cv2.countNonZero(changed) > 0.01 * changed.size:
            shift = _camera_shift(earlier[-1], now, free)
            if shift is not None:
                self.camera_moves = _travel_px(shift, now.shape) > _PAN_PX
                earlier = [_warped(picture, shift, now) for picture in earlier]
                self._earlier[0] = earlier[-1]
                changed = _changed(now, earlier) & free
        if not changed.any():
            return []
        joined = cv2.morphologyEx(changed, cv2.MORPH_CLOSE, np.ones((11, 3), np.uint8))
        _, labels, stats, _ = cv2.connectedComponentsWithStats(joined)
        _, _, width, height, _ = stats[1 + stats[1:, cv2.CC_STAT_AREA].argmax()].tolist()
        self.has_small_figure = max(1.3 * width, 4) < height < _SMALL_PX / factor
        return _crops(labels, stats, factor)


def _shrinking(image: Array) -> int:
    return ceil(float(max(image.shape)) / _THUMBNAIL_PX)


def _thumbnail(image: Array) -> Array:
    factor = _shrinking(image)
    grey = image if image.ndim == 2 else cv2.cvtColor(image, cv2.COLOR_BGR2GRAY)
    return cv2.blur(
        np.ascontiguousarray(cv2.blur(grey, (factor, factor))[::factor, ::factor]), (3, 3)
    )


def _changed(now: Array, earlier: Sequence[Array]) -> Array:
    """What differs from every earlier picture, which leaves out where something has been."""
    change = np.minimum.reduce([cv2.absdiff(now, picture) for picture in earlier])
    least = _LEAST_CHANGE + 2 * float(np.median(change[::8, ::8]))  # above noise and flicker
    return cv2.threshold(change, least, 255, cv2.THRESH_BINARY)[1]


def _camera_shift(before: Array, now: Array, free: Array) -> Array | None:
    """The (2, 3) map from one view to the next, or None if the camera has stayed."""
    corners = cv2.goodFeaturesToTrack(before, 60, 0.01, 10, mask=free)
    if corners is None or len(corners) < _FEWEST_CORNERS:
        return None
    moved, _, _ = cv2.calcOpticalFlowPyrLK(before, now, corners, corners.copy(), winSize=(13, 13))
    if np.median(np.abs(moved - corners).max(axis=2)) < _STILL_PX:
        return None
    return cv2.estimateAffinePartial2D(corners, moved, ransacReprojThreshold=1)[0]


def _travel_px(shift: Array, shape: tuple[int, ...]) -> float:
    corners = np.array([[0, 0, 1], [shape[1], shape[0], 1]])
    return float(np.abs(corners @ shift.T - corners[:, :2]).max())


def _warped(picture: Array, shift: Array, now: Array) -> Array:
    """What has just come into view is copied from `now`, so that it is no change."""
    size = now.shape[::-1]
    return cv2.warpAffine(picture, shift, size, now.copy(), borderMode=cv2.BORDER_TRANSPARENT)


def _crops(labels: Array, stats: Array, factor: int) -> list[Crop]:
    crops = []
    for blob in np.argsort(-stats[1:, cv2.CC_STAT_AREA]) + 1:
        left, top, width, height, area = stats[blob].tolist()
        if height * factor < _SHORTEST_PX or area < 0.04 * height**2:
            continue
        # A shadow or a companion widens the blob, and a person is where it is tallest.
        pixels = labels[top : top + height, left : left + width] == blob
        reach = max(1, height // 6)
        x = int(cv2.blur(pixels.sum(axis=0, dtype=np.float32), (1, 2 * reach + 1)).argmax())
        rows = np.flatnonzero(pixels[:, max(x - reach, 0) : x + reach + 1].any(axis=1))
        y, side = top + (rows[0] + rows[-1]) / 2, _MARGIN * (rows[-1] - rows[0] + 1)
        # Whoever is just coming in can wait, since they will be followed back.
        is_cut_off = (left == 0 and x < 1.5 * reach) or (
            left + width == labels.shape[1] and width - x < 1.5 * reach
        )
        if side * factor >= _MARGIN * _SHORTEST_PX and not is_cut_off:
            crops.append(Crop((left + x) * factor, float(y * factor), float(side * factor)))
    return crops
