"""Looks for people who are not followed yet, with as few runs of the networks as will do."""

from collections.abc import Sequence
from math import hypot, inf

from attrs import Factory, define

from topogait import Frame
from topogait_plugins.segmenters.pose.bodies import SURE, Body, find_body
from topogait_plugins.segmenters.pose.diagnosis import Diagnosis
from topogait_plugins.segmenters.pose.motion import Motion
from topogait_plugins.segmenters.pose.networks import Crop, detect_people

_PERIOD_S = 0.19
_DETECTOR_PERIOD_S = 0.9
_RETRY_S = 0.3  # how long a place where nobody was is left alone
_PATIENCE = 2  # times as long between tries, while someone is followed
_MOST_TRIES = 4  # in one frame
_LARGE = 0.3  # of a picture's longer side; the detector misses people in a smaller crop


@define
class Search:
    """Motion proposes crops, and the detector does when the camera moves or motion misleads."""

    _motion: Motion
    _diagnosis: Diagnosis
    _due_s: float = -inf
    _detected_s: float = -inf
    _misled_s: float = -inf
    _misses: list[tuple[float, Crop]] = Factory(list)

    def newcomers(self, frame: Frame, known: Sequence[Body], waiting: Sequence[Crop]) -> list[Body]:
        """The people in a frame who are none of the `known`, nor in the `waiting` crops."""
        if frame.time_s < self._due_s:
            return []
        self._due_s = frame.time_s + _PERIOD_S
        self._misses = [(until_s, crop) for until_s, crop in self._misses if until_s > frame.time_s]
        found = list(known)
        crops = self._motion.crops(frame.image, [body.detection.box for body in known])
        crops = [c for c in crops if not any(_is_near(c, other, 0.3) for other in waiting)]
        missed = self._try(frame, crops, found)
        self._diagnosis.note(frame.image, missed, has_small_figure=self._motion.has_small_figure)
        was_misled = frame.time_s < self._misled_s + _DETECTOR_PERIOD_S
        misled = any(crop.side > _LARGE * max(frame.image.shape) for crop in missed)
        self._misled_s = frame.time_s if misled else self._misled_s
        is_needed = (misled and was_misled) or self._motion.camera_moves
        period_s = _DETECTOR_PERIOD_S * (_PATIENCE if found else 1)
        if self._detected_s == -inf or (is_needed and frame.time_s >= self._detected_s + period_s):
            self._detected_s = frame.time_s
            for crop in detect_people(frame.image):
                if not any(_is_near(crop, body.crop, 0.15) for body in found):
                    _add(frame, crop, found)
        return found[len(known) :]

    def _try(self, frame: Frame, crops: Sequence[Crop], found: list[Body]) -> list[Crop]:
        """Add whom the crops show to `found`, and return those that showed nobody new."""
        fresh = [c for c in crops if not any(_is_like(c, miss) for _, miss in self._misses)]
        missed = []
        for crop in fresh[:_MOST_TRIES]:
            # Small things that move beside someone are mostly their shadow or reflection.
            is_beside = any(_is_near(crop, body.crop, 1) for body in found)
            if any(_is_near(crop, b.crop, 0.7) and crop.side < 0.4 * b.crop.side for b in found):
                continue
            if not _add(frame, crop, found):
                missed.append(crop)
                self._misses.append((frame.time_s + _RETRY_S * (3 if is_beside else 1), crop))
        return missed


def _add(frame: Frame, crop: Crop, found: list[Body]) -> bool:
    """A proposal fits loosely, so whoever it shows is looked at again in a crop of their own."""
    for _ in range(2):
        body = find_body(frame.image, crop)
        if body is None or any(body.overlap(other) > 0.3 for other in found):
            return False
        if not body.detection.whole and body.detection.confidence >= SURE:
            break
        crop = body.crop
    assert body is not None
    if body.detection.confidence < SURE:
        return False
    found.append(body)
    return True


def _is_near(crop: Crop, other: Crop, share: float) -> bool:
    return hypot(crop.x - other.x, crop.y - other.y) < share * other.side


def _is_like(crop: Crop, other: Crop) -> bool:
    return _is_near(crop, other, 0.5) and crop.side < 1.4 * other.side
