"""Background subtraction that needs no settings on a fixed camera."""

import logging
from collections import deque
from collections.abc import Iterable, Iterator
from itertools import groupby
from math import hypot
from pathlib import Path

import cv2
import numpy as np
from attrs import field, frozen
from attrs.validators import ge, le

from topogait import Detections, Frame, Grouper, InputError
from topogait.values.arrays import Bools, Floats
from topogait_plugins.segmenters.given_background import GivenBackground
from topogait_plugins.segmenters.subtraction.background import (
    BackgroundModel,
    median_of,
    stabilised,
)
from topogait_plugins.segmenters.subtraction.filters import NARROW, blurred
from topogait_plugins.segmenters.subtraction.moving import moving_bodies
from topogait_plugins.segmenters.subtraction.stabilisation import Stabiliser, thumbnail

_SAMPLES = 15
_SAMPLE_PERIOD_S = 0.6
_SAMPLES_PER_UPDATE = 4
_MOST_FRAMES_HELD = 300
_SHORTEST_SHOT_S = 1.5
_PAN, _ZOOM = 13.0, 6.5  # in thumbnail pixels: 8 % of the picture's length, and of its scale
_MOST_OUTLIERS = 0.42

_log = logging.getLogger(__name__)


@frozen
class MedianBackground:
    """Subtract a running median of the scene, allowing for shake, exposure and shadows.

    Parameters
    ----------
    warm_up_s
        How much video is held back to learn the first background, so that someone may be in view
        from the first frame.
    """

    grouper: Grouper
    warm_up_s: float = field(default=5.0, validator=[ge(0.5), le(12)])

    def with_background(self, image: Path) -> "GivenBackground":
        return GivenBackground(self.grouper, image)

    def segment(self, frames: Iterable[Frame]) -> Iterator[Detections]:
        for _, same_size in groupby(frames, lambda frame: frame.image.shape):
            yield from self._segment(same_size)

    def _segment(self, frames: Iterable[Frame]) -> Iterator[Detections]:
        rest = _prepared(frames)
        held: list[Frame] = []
        motion, was_moving, moving_count, frame_count = "", False, 0, 0
        while held := self._topped_up(held, rest):
            shot = _Shot(held)
            held.clear()
            if shot.motion:
                if not was_moving and frame_count:
                    start_s = shot.opening[0].time_s
                    _log.warning(
                        "The camera %s at %.0f s; nobody is followed until it rests.",
                        shot.motion,
                        start_s,
                    )
                motion, moving_count = motion or shot.motion, moving_count + len(shot.opening)
            elif was_moving and shot.duration_s >= self.warm_up_s - 1:
                _log.warning("The camera came to rest at %.0f s.", shot.opening[0].time_s)
            was_moving = bool(shot.motion)
            if shot.motion:
                frame_count += len(shot.opening)
                yield from map(Detections.of, shot.opening)
            else:
                for frame, pixels in shot.masks(rest):
                    frame_count += 1
                    yield moving_bodies(frame, pixels, self.grouper)
            held = shot.leftover
        if moving_count > frame_count / 2:
            raise InputError(
                f"the camera {motion}; film from a fixed place, or use the default recipe"
            )

    def _topped_up(self, held: list[Frame], rest: Iterator[Frame]) -> list[Frame]:
        for frame in rest:
            held.append(frame)
            if frame.time_s - held[0].time_s >= self.warm_up_s or len(held) >= _MOST_FRAMES_HELD:
                break
        return held


def _prepared(frames: Iterable[Frame]) -> Iterator[Frame]:
    """Drop two of three equal channels, which saves most of the work."""
    colourless = None
    for frame in frames:
        if colourless is None:
            sample = frame.image[::8, ::8]
            colourless = (
                sample.ndim == 3 and np.ptp(sample, axis=2).max() <= 3 and sample.max() > 32
            )
        image = cv2.extractChannel(frame.image, 1) if colourless else frame.image
        # With no colour to go by, faint differences count, and grain would hide them.
        image = blurred(image, NARROW) if image.ndim == 2 else image
        yield Frame(frame.number, frame.time_s, image, frame.pixel_size)


class _Shot:
    """A stretch of video from one point of view, beginning with frames that were held back.

    Attributes
    ----------
    opening, leftover : list of Frame
        The held frames that belong to it, and the frames that were read but come after it.
    motion : str or None
        ``"pans"`` or ``"zooms"`` if the camera does more than shake.
    """

    def __init__(self, held: list[Frame]) -> None:
        smalls = [thumbnail(held[k].image) for k in _picks(len(held))]
        # Whoever is in the first frame must not be taken for a feature.
        difference = cv2.absdiff(smalls[0], median_of(smalls))
        self._stabiliser = Stabiliser(
            smalls[0], cv2.dilate(difference, np.ones((5, 5), np.uint8)) < 30
        )
        self._warps: list[Floats] = []
        self.motion: str | None = None
        for frame in held:
            warp = self._stabiliser.follow(frame.image)
            self.motion = _motion(warp)
            if self._warps and (self.motion or self._stabiliser.outlier_share > _MOST_OUTLIERS):
                break
            self._warps.append(warp)
        self.opening, self.leftover = held[: len(self._warps)], held[len(self._warps) :]
        self.duration_s = self.opening[-1].time_s - held[0].time_s
        if self.leftover and self.duration_s < _SHORTEST_SHOT_S:  # too fast to follow, and no cut
            self.motion = self.motion or "pans"

    def masks(self, rest: Iterator[Frame]) -> Iterator[tuple[Frame, Bools]]:
        """The masks of the opening, then of `rest` until the view changes."""
        opening, warps, stabiliser = self.opening, self._warps, self._stabiliser
        picked = (stabilised(opening[k].image, warps[k], stabiliser) for k in _picks(len(warps)))
        samples = deque(picked, _SAMPLES)
        background = BackgroundModel(samples, stabiliser)
        stabiliser.set_reference(thumbnail(background.picture))
        due_s, fresh = opening[-1].time_s + _SAMPLE_PERIOD_S, 0
        for frame, warp in zip(opening, warps, strict=True):
            yield frame, background.foreground(frame.image, warp)
        opening.clear()

        for frame in () if self.leftover else rest:
            warp = stabiliser.follow(frame.image)
            if _motion(warp) or stabiliser.outlier_share > _MOST_OUTLIERS:
                self.leftover.append(frame)
                return
            yield frame, background.foreground(frame.image, warp)
            if frame.time_s >= due_s:
                due_s, fresh = frame.time_s + _SAMPLE_PERIOD_S, fresh + 1
                samples.append(stabilised(frame.image, warp, stabiliser))
                if fresh % _SAMPLES_PER_UPDATE == 0:
                    background.learn(samples)
                    stabiliser.set_reference(thumbnail(background.picture))


def _picks(count: int) -> list[int]:
    return sorted({round(k * (count - 1) / (_SAMPLES - 1)) for k in range(_SAMPLES)})


def _motion(warp: Floats) -> str | None:
    shift_x, shift_y, zoom, turn, _ = np.abs(warp).tolist()
    at_the_edge = hypot(shift_x, shift_y) + hypot(zoom, turn)
    return "zooms" if zoom > _ZOOM else "pans" if at_the_edge > _PAN else None
