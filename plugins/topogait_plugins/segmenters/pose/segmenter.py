"""The segmenter itself."""

from collections.abc import Iterable, Iterator
from itertools import count, groupby
from pathlib import Path
from typing import ClassVar, Self

from attrs import evolve, frozen

from topogait import Detections, Frame, InputError, Weights
from topogait_plugins.segmenters.empty_scene import empty_scene
from topogait_plugins.segmenters.pose.diagnosis import Diagnosis
from topogait_plugins.segmenters.pose.hindsight import Hindsight
from topogait_plugins.segmenters.pose.motion import Motion
from topogait_plugins.segmenters.pose.networks import WEIGHTS
from topogait_plugins.segmenters.pose.search import Search
from topogait_plugins.segmenters.pose.targets import Targets


@frozen
class PoseNetwork:
    """Find, follow and mask each person with BlazePose, from a still or a moving camera.

    Parameters
    ----------
    background
        A picture or a short clip of the empty scene. With it, small people who stand in the first
        frame are found before they move.
    """

    background: Path | None = None

    weights: ClassVar[Weights] = WEIGHTS

    def with_background(self, image: Path) -> Self:
        """The same, given the empty scene."""
        return evolve(self, background=image)

    def segment(self, frames: Iterable[Frame]) -> Iterator[Detections]:
        diagnosis, has_seen = Diagnosis(), False
        for found in self._follow(frames, diagnosis):
            has_seen = has_seen or any(person.whole for person in found.people)
            yield found
        if not has_seen and (cause := diagnosis.cause()):
            raise InputError(cause)

    def _follow(self, frames: Iterable[Frame], diagnosis: Diagnosis) -> Iterator[Detections]:
        ids = count(1)
        for shape, same_size in groupby(frames, lambda frame: frame.image.shape):
            scene = empty_scene(self.background, shape) if self.background else None
            targets, held = Targets(ids, Search(Motion(scene), diagnosis)), Hindsight()
            for frame in same_size:
                yield from held.add(targets.step(frame, held.moments))
            yield from held.flush()
