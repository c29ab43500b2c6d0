"""OpenCV's mixture of Gaussians (Zivkovic, 2004)."""

from collections.abc import Iterable, Iterator
from itertools import groupby
from pathlib import Path

import cv2
import numpy as np
from attrs import field, frozen
from attrs.validators import ge, gt

from topogait import Detections, Frame, Grouper
from topogait_plugins.segmenters.given_background import GivenBackground
from topogait_plugins.segmenters.subtraction.moving import moving_bodies


@frozen
class Mog2:
    """OpenCV's MOG2, without its shadows. It needs a moment of empty scene at the start.

    Parameters
    ----------
    history
        How many frames the background remembers.
    threshold
        The squared distance, in standard deviations, past which a pixel is foreground.
    """

    grouper: Grouper
    history: int = field(default=500, validator=ge(1))
    threshold: float = field(default=16.0, validator=gt(0))

    def with_background(self, image: Path) -> "GivenBackground":
        return GivenBackground(self.grouper, image)

    def segment(self, frames: Iterable[Frame]) -> Iterator[Detections]:
        for _, same_size in groupby(frames, lambda frame: frame.image.shape):
            yield from self._segment(same_size)

    def _segment(self, frames: Iterable[Frame]) -> Iterator[Detections]:
        model = cv2.createBackgroundSubtractorMOG2(self.history, self.threshold)
        for position, frame in enumerate(frames):
            # MOG2's own early learning rate is so high that it absorbs a walker's trunk.
            labels = model.apply(frame.image, learningRate=1 / self.history)
            pixels = cv2.medianBlur(labels, 3) == 255 if position else np.zeros(labels.shape, bool)
            yield moving_bodies(frame, pixels, self.grouper)
