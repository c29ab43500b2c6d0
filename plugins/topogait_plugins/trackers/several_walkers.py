"""Follows everyone in view."""

from collections.abc import Iterable, Iterator
from itertools import count, groupby

from attrs import field, frozen
from attrs.validators import ge

from topogait import Detections, Scene, Walk
from topogait_plugins.shared.pieces import Piece
from topogait_plugins.trackers.crowd import Crowd
from topogait_plugins.trackers.tracks import Tracks


@frozen
class SeveralWalkers:
    """Follow each person, giving one walk per pass without the frames where people overlap.

    Parameters
    ----------
    in_place
        With a background subtractor, also keep people who stay on one spot, as on a treadmill.
    max_duration_s
        A longer pass is cut into several walks.
    """

    in_place: bool = False
    max_duration_s: float = field(default=60.0, validator=ge(1))

    def track(self, frames: Iterable[Detections]) -> Iterator[Walk]:
        for scene in self.follow(frames):
            yield from scene.walks

    def follow(self, frames: Iterable[Detections]) -> Iterator[Scene]:
        numbers = count(1)
        # Places in frames of another size mean nothing, so all tracks end there.
        for _, same_size in groupby(frames, lambda frame: (frame.shape, frame.pixel_size)):
            tracks = Tracks(numbers, self.in_place, self.max_duration_s)
            crowd = Crowd(tracks, self.chosen)
            for frame in same_size:
                yield tracks.scene(frame, crowd.step(frame))
            tracks.end_all()
            yield tracks.scene(frame, ())

    def chosen(self, pieces: list[Piece]) -> list[Piece]:
        """Which bodies of a frame to follow."""
        return pieces
