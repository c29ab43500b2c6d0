"""The segmenter itself."""

from collections import deque
from collections.abc import Iterable, Iterator
from itertools import count, groupby
from pathlib import Path
from typing import ClassVar, Self

from attrs import evolve, frozen

from topogait import Detections, Frame, Weights
from topogait_plugins.segmenters.empty_scene import empty_scene
from topogait_plugins.segmenters.pose.motion import Motion
from topogait_plugins.segmenters.pose.networks import WEIGHTS
from topogait_plugins.segmenters.pose.search import Search
from topogait_plugins.segmenters.pose.targets import Moment, Targets

# Frames are held back, so that someone noticed late can be followed back to where they came in.
_HELD_S, _MOST_HELD = 1.0, 60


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
        ids = count(1)
        for shape, same_size in groupby(frames, lambda frame: frame.image.shape):
            scene = empty_scene(self.background, shape) if self.background else None
            targets, held = Targets(ids, Search(Motion(scene))), deque[Moment]()
            for frame in same_size:
                held.append(targets.step(frame, held))
                while frame.time_s - held[0].frame.time_s > _HELD_S or len(held) > _MOST_HELD:
                    yield _detections(held.popleft())
            yield from map(_detections, held)


def _detections(moment: Moment) -> Detections:
    people = [
        evolve(body.detection, id=k, whole=body.detection.whole and k not in moment.covered)
        for k, body in moment.bodies.items()
    ]
    return Detections.of(moment.frame, people)
