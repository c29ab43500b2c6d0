"""Runs a tracker, and says why if it finds no walk."""

from collections.abc import Iterable, Iterator, Sequence

from attrs import Factory, define

from topogait.errors import InputError
from topogait.protocols import LiveTracker, Tracker
from topogait.values.detections import Detections
from topogait.values.scenes import DroppedTrack, Scene
from topogait.values.walks import Walk

_MOST_DROPPED = 12


@define
class TrackingLog:
    """What became of an input's frames and tracks, in bounded memory.

    Attributes
    ----------
    dropped : list of DroppedTrack
        The ones most worth explaining, in that order.
    """

    frame_count: int = 0
    walk_count: int = 0
    dropped: list[DroppedTrack] = Factory(list)
    _tallest_px: int = 0
    _has_tracks: bool = False

    def walks(
        self, tracker: Tracker, frames: Iterable[Detections], faults: Sequence[str] = ()
    ) -> Iterator[Walk]:
        """Each walk as it ends. If there is none, `InputError` names the input's `faults` too."""
        if isinstance(tracker, LiveTracker):
            for scene in self.scenes(tracker, frames):
                if scene.ended or scene.parts:
                    yield from scene.walks
        else:
            self._has_tracks = True  # for all that is known
            for walk in tracker.track(self._counted(frames)):
                self.walk_count += 1
                yield walk
        if not self.walk_count:
            raise InputError(", and ".join([*faults, self.why_nobody()]))

    def scenes(self, tracker: LiveTracker, frames: Iterable[Detections]) -> Iterator[Scene]:
        """The tracker's scenes, passed on."""
        for scene in tracker.follow(self._counted(frames)):
            if scene.sightings:
                self._has_tracks = True
            if scene.ended or scene.parts:
                self.walk_count += len(scene.walks)
                self.dropped += scene.dropped
                self.dropped.sort(key=lambda t: (not t.may_be_person, t.span[0] - t.span[1]))
                del self.dropped[_MOST_DROPPED:]
            yield scene

    def why_nobody(self) -> str:
        """The likeliest cause of there being no walk."""
        if self.dropped and (track := self.dropped[0]).may_be_person:
            return f"the figure in frames {track.span[0]}-{track.span[1]} {track.reason}"
        if self._tallest_px and not self._has_tracks:
            return f"the figures are too small to follow: at most {self._tallest_px} pixels tall"
        return f"no moving person in {self.frame_count} frames"

    def _counted(self, frames: Iterable[Detections]) -> Iterator[Detections]:
        for frame in frames:
            self.frame_count = frame.number + 1
            for person in () if self._has_tracks else frame.people:
                if person.is_sure:
                    self._tallest_px = max(self._tallest_px, len(person.pixels))
            yield frame
