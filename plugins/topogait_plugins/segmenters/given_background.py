"""Subtracts a picture of the empty scene."""

from collections.abc import Iterable, Iterator
from pathlib import Path

from attrs import frozen

from topogait import Detections, Frame, Grouper
from topogait_plugins.segmenters.empty_scene import empty_scene
from topogait_plugins.segmenters.subtraction.background import BackgroundModel
from topogait_plugins.segmenters.subtraction.moving import moving_bodies
from topogait_plugins.segmenters.subtraction.stabilisation import Stabiliser, thumbnail


@frozen
class GivenBackground:
    """Subtract a picture of the empty scene, for people who linger or walk toward the camera.

    Parameters
    ----------
    image
        A picture or a short clip, from the same camera in the same place.
    """

    grouper: Grouper
    image: Path

    def with_background(self, image: Path) -> "GivenBackground":
        return GivenBackground(self.grouper, image)

    def segment(self, frames: Iterable[Frame]) -> Iterator[Detections]:
        background = None
        for frame in frames:
            if background is None or background.picture.shape != frame.image.shape:
                scene = empty_scene(self.image, frame.image.shape)
                background = BackgroundModel([scene], Stabiliser(thumbnail(scene)))
            pixels = background.foreground(frame.image, background.stabiliser.follow(frame.image))
            yield moving_bodies(frame, pixels, self.grouper)
