"""Subtracts a picture of the empty scene."""

from collections.abc import Iterable, Iterator
from pathlib import Path

from attrs import frozen

from topogait import Detections, Frame, Grouper
from topogait_plugins.segmenters.backdrop import Backdrop
from topogait_plugins.segmenters.empty_scene import empty_scene
from topogait_plugins.segmenters.moving import moving_bodies
from topogait_plugins.segmenters.steadying import Steadier, thumbnail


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
        backdrop = None
        for frame in frames:
            if backdrop is None or backdrop.picture.shape != frame.image.shape:
                scene = empty_scene(self.image, frame.image.shape)
                backdrop = Backdrop([scene], Steadier(thumbnail(scene)))
            pixels = backdrop.foreground(frame.image, backdrop.steadier.follow(frame.image))
            yield moving_bodies(frame, pixels, self.grouper)
