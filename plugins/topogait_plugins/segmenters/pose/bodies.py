"""One person, as the network sees them in one crop."""

from itertools import pairwise
from math import atan2, degrees

import cv2
import numpy as np
from attrs import frozen

from topogait import Detection
from topogait.values.arrays import Array, Bools, Floats
from topogait_plugins.segmenters.pose.networks import Crop, Pose, estimate_pose

CROP_MARGIN = 1.2  # a crop's side, in the longer side of a person's box
SURE = 0.9  # the presence at which someone new is believed in

_LEAST_PRESENCE, _HIDDEN = 0.5, 0.3
_SHORTEST_PX = 16
_LIMB_SHARE = 0.04  # a smaller piece of the mask, against the largest, is no part of them
_EYES, _ANKLES = [2, 5], [27, 28]
_LEFT_TRUNK, _RIGHT_TRUNK = [11, 23], [12, 24]


@frozen(eq=False)
class Body:
    """A detection, with what is needed to find the same person again.

    Attributes
    ----------
    detection : Detection
    crop : Crop
        The one that fits them, including what is out of the picture.
    colours : (3, 3) float
        The mean colour of their chest, hips and legs. It is kept in memory only.
    """

    detection: Detection
    crop: Crop
    colours: Floats

    def overlap(self, other: "Body") -> float:
        """How much of the smaller of two masks lies in the other."""
        one, two = self.detection, other.detection
        left, top = max(one.left, two.left), max(one.top, two.top)
        first, second = (d.pixels[top - d.top :, left - d.left :] for d in (one, two))
        rows, columns = map(min, first.shape, second.shape)
        shared = np.count_nonzero(first[:rows, :columns] & second[:rows, :columns])
        return float(shared / min(np.count_nonzero(d.pixels) for d in (one, two)))


def find_body(image: Array, crop: Crop) -> Body | None:
    """The person in the middle of a crop, if there is one."""
    pose = estimate_pose(image, crop)
    if pose.presence < _LEAST_PRESENCE or (found := _mask(pose, crop, image.shape)) is None:
        return None
    pixels, left, top = found
    height, width = pixels.shape
    if max(height, width) < _SHORTEST_PX:
        return None
    low = np.minimum(pose.landmarks.min(axis=0), (left, top))
    high = np.maximum(pose.landmarks.max(axis=0), (left + width, top + height))
    (x, y), side = ((low + high) / 2).tolist(), CROP_MARGIN * float((high - low).max())
    whole = _is_inside(pixels, left, top, pose.landmarks, image.shape)
    whole = whole and _shows_legs(pose, top, height)
    detection = Detection(pixels, left, top, pose.presence, None, whole, _heading_deg(pose))
    patch = image[top : top + height, left : left + width]
    return Body(detection, Crop(x, y, side), _colours(patch, pixels))


def _mask(pose: Pose, crop: Crop, shape: tuple[int, ...]) -> tuple[Bools, int, int] | None:
    """The person's pixels at the picture's scale, cropped, with their left and top."""
    transform = crop.transform(len(pose.logits))
    x, y, width, height = cv2.boundingRect((pose.logits > 0).view(np.uint8))
    corners = np.array([[x - 1, y - 1], [x + width + 1, y + height + 1]])
    corners = np.rint(corners * transform[0, 0] + transform[:, 2]).astype(int)
    (left, top), (right, bottom) = corners.clip(0, shape[1::-1]).tolist()
    if left == right or top == bottom:
        return None
    transform[:, 2] -= left, top
    size = (right - left, bottom - top)
    logits = cv2.warpAffine(pose.logits, transform, size, borderValue=(-10,))
    count, labels, stats, _ = cv2.connectedComponentsWithStats((logits > 0).view(np.uint8))
    if count == 1:
        return None
    areas = stats[:, cv2.CC_STAT_AREA] * (np.arange(count) > 0)
    kept = areas > _LIMB_SHARE * areas.max()
    if kept.sum() > 1:  # a piece without a joint on it is someone else, or nobody
        places = np.rint(pose.landmarks - (left, top)).astype(int).clip(0, np.subtract(size, 1))
        kept &= np.isin(np.arange(count), [areas.argmax(), *labels[places[:, 1], places[:, 0]]])
    person = Detection.of(kept[labels])
    return person.pixels, left + person.left, top + person.top


def _is_inside(
    pixels: Bools, left: int, top: int, landmarks: Floats, shape: tuple[int, ...]
) -> bool:
    """Whether they are in the picture, but for the crown of their head or the tip of a shoe."""
    height, width = pixels.shape
    has_head = top > 0 or landmarks[_EYES, 1].min() > 0.03 * height
    has_feet = top + height < shape[0] or landmarks[_ANKLES, 1].max() < shape[0]
    return bool(has_head and has_feet and 0 < left < shape[1] - width)


def _shows_legs(pose: Pose, top: int, height: int) -> bool:
    """Behind a wall or a table, the mask ends above where the ankles should be."""
    lowest = pose.landmarks[_ANKLES, 1].max()
    return bool(pose.visible[_ANKLES].max() > _HIDDEN and lowest < top + 1.1 * height)


def _heading_deg(pose: Pose) -> float:
    across, _, away = (pose.joints_m[_LEFT_TRUNK] - pose.joints_m[_RIGHT_TRUNK]).sum(axis=0)
    return degrees(atan2(-away, across)) % 360


def _colours(patch: Array, pixels: Bools) -> Floats:
    edges = np.rint(len(pixels) * np.array([0.15, 0.4, 0.6, 0.9])).astype(int)
    bands = [np.s_[start : stop + 1] for start, stop in pairwise(edges)]
    means = np.array([cv2.mean(patch[band], pixels[band].view(np.uint8)) for band in bands])
    return means[:, [0, 1, 2] if patch.ndim == 3 else [0, 0, 0]]
