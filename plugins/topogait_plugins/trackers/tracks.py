"""The tracks of one view, from their start until they give a walk or are dropped."""

from collections.abc import Iterator
from math import inf

from attrs import Factory, define

from topogait import Detections, DroppedTrack, InputError, Scene, Sighting, Silhouette, Walk
from topogait_plugins.shared.pieces import Piece
from topogait_plugins.trackers.passes import NotAPersonError, walk_of
from topogait_plugins.trackers.track import Track

_LOST_S, _HIDDEN_S = 0.7, 2.0
_STREAK = 0.3  # in ready-made masks, of the area of the largest body
_STREAK_WAIT_S = 10.0


@define
class Tracks:
    """Those who are followed now, and what has become of the others since the last scene."""

    _numbers: Iterator[int]
    _in_place: bool
    _max_duration_s: float
    open: list[Track] = Factory(list)
    _waiting: list[Track] = Factory(list)
    _largest_area: float = 0.0
    _ended: dict[int, Walk | None] = Factory(dict)
    _parts: dict[int, Walk] = Factory(dict)
    _dropped: list[DroppedTrack] = Factory(list)

    def start(self, piece: Piece, frame: Detections) -> Track:
        """Follow a body from this frame on."""
        person = frame.people[piece.parts[0]]
        track = Track(next(self._numbers), piece, frame.time_s, piece.height, piece.area)
        track.id, track.sure, track.cropped = person.id, person.is_sure, frame.cropped
        track.trail.add(*piece.centre, frame.time_s)
        self.open.append(track)
        return track

    def extend(self, track: Track, silhouette: Silhouette) -> Sighting:
        """Take note of a track that has just been seen."""
        if track.sightings > 5 and track.largest_area > self._largest_area:
            self._largest_area = track.largest_area
        if (turned_s := track.turned_unseen_at()) is not None:
            if track.id is None:  # it may be someone else who came back
                self.restart(track, turned_s)
            else:
                self._cut(track, turned_s)
        elif (
            track.silhouettes and track.seen_s - track.silhouettes[0].time_s > self._max_duration_s
        ):
            self._cut(track, track.seen_s)
        return Sighting(track.number, silhouette, lambda: self._walk_so_far(track))

    def restart(self, track: Track, from_s: float) -> None:
        """End a track at some time, and go on from there with a new one."""
        self._close(track.restart(next(self._numbers), from_s))

    def end_lost(self, now_s: float) -> None:
        """End those not seen for a while."""
        for track in self.open[:]:
            if now_s - track.seen_s > (
                _LOST_S if track.id is None and not track.hidden else _HIDDEN_S
            ):
                self.end(track)
        while self._waiting and now_s - self._waiting[0].seen_s > _STREAK_WAIT_S:
            self._close(self._waiting.pop(0))

    def end(self, track: Track) -> None:
        """End a track. One that may be a streak waits, in case someone far larger comes."""
        self.open.remove(track)
        if track.may_be_streak and not track.has_travelled:
            self._waiting.append(track)
        else:
            self._close(track)

    def end_all(self) -> None:
        """End every track, since no more frames will come."""
        self.end_lost(inf)

    def scene(self, frame: Detections, sightings: tuple[Sighting, ...]) -> Scene:
        """Report what has happened since the last scene."""
        scene = Scene(frame, sightings, self._ended, self._parts, tuple(self._dropped))
        self._ended, self._parts, self._dropped = {}, {}, []
        return scene

    def _cut(self, track: Track, at_s: float) -> None:
        """Complete a walk, while its track goes on."""
        if walk := self._walk_so_far(track.restart(track.number, at_s)):
            self._parts[track.number] = walk

    def _close(self, track: Track) -> None:
        try:
            self._ended[track.number] = self._walk(track)
        except InputError as error:
            self._ended[track.number] = None
            may_be_person = not isinstance(error, NotAPersonError)
            self._dropped.append(track.dropped(str(error), may_be_person=may_be_person))

    def _walk_so_far(self, track: Track) -> Walk | None:
        try:
            return self._walk(track)
        except InputError:
            return None

    def _walk(self, track: Track) -> Walk:
        is_dwarfed = track.may_be_streak and track.largest_area < _STREAK * self._largest_area
        trusted = track.sure and not is_dwarfed
        return walk_of(
            track.silhouettes, trusted=trusted, in_place=self._in_place, cropped=track.cropped
        )
