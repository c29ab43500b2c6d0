"""Subtracts a picture of the empty scene."""

from collections.abc import Iterable, Iterator
from itertools import islice
from pathlib import Path

import cv2
from attrs import frozen

from topogait import Detections, Frame, InputError, camera_frames
from topogait.values.arrays import Array
from topogait_plugins.groupers.nearby_blobs import NearbyBlobs
from topogait_plugins.segmenters.backdrop import Backdrop, median_of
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

    image: Path

    def with_background(self, image: Path) -> "GivenBackground":
        return GivenBackground(image)

    def segment(self, frames: Iterable[Frame]) -> Iterator[Detections]:
        backdrop = None
        for frame in frames:
            if backdrop is None:
                scene = self._scene_like(frame.image)
                backdrop = Backdrop([scene], Steadier(thumbnail(scene)))
            pixels = backdrop.foreground(frame.image, backdrop.steadier.follow(frame.image))
            yield moving_bodies(frame, pixels, NearbyBlobs())

    def _scene_like(self, image: Array) -> Array:
        try:
            scene = median_of([frame.image for frame in islice(camera_frames(self.image), 15)])
        except InputError as error:
            raise InputError(f"the empty scene {self.image}: {error}") from error
        if abs(scene.shape[1] * image.shape[0] / (scene.shape[0] * image.shape[1]) - 1) > 0.02:
            raise InputError(
                f"the empty scene {self.image} has other proportions than these frames"
            )
        if scene.ndim != image.ndim:
            scene = cv2.cvtColor(
                scene, cv2.COLOR_GRAY2BGR if scene.ndim == 2 else cv2.COLOR_BGR2GRAY
            )
        return cv2.resize(scene, image.shape[1::-1], interpolation=cv2.INTER_AREA)
