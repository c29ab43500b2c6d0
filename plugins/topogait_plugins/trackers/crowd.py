"""Says which track each body in a frame belongs to: by its id, or else by its place."""

from collections.abc import Callable
from itertools import combinations

import numpy as np
from attrs import evolve, frozen

from topogait import Detection, Detections, Sighting, Silhouette
from topogait_plugins.shared.pairing import best_pairs
from topogait_plugins.shared.pieces import Piece, is_upright
from topogait_plugins.trackers.track import Track
from topogait_plugins.trackers.tracks import Tracks

_SHORTEST_PX = 16
_FURTHEST_MISS = 0.55  # in body heights
_PASSING_SPEED = 0.6  # in body heights a second
_MOSTLY_SEEN = 0.8  # of someone's usual area


@frozen
class Crowd:
    """Moves `tracks` on, frame by frame, with the bodies that are `chosen`."""

    tracks: Tracks
    chosen: Callable[[list[Piece]], list[Piece]]

    def step(self, frame: Detections) -> tuple[Sighting, ...]:
        """Who is seen in the next frame."""
        tracks, people = self.tracks, frame.people
        tracks.end_lost(frame.time_s)
        if len(people) == len(tracks.open) == 1:  # by far the commonest case, so kept short
            track, piece = tracks.open[0], _piece(people[0], 0)
            if track.id == people[0].id and _is_next(piece, track, frame):
                return (self._sighting(track, piece, frame, hidden=False),)
        if not people:
            return ()
        pieces = self.chosen([_piece(person, part) for part, person in enumerate(people)])
        if any(person.id is None for person in people):
            pairs = self._by_place(pieces, frame)
            return tuple(self._sighting(*pair, frame, hidden=False) for pair in pairs)
        return tuple(
            self._sighting(track, piece, frame, hidden=_is_partly_hidden(track, piece, pieces))
            for track, piece in self._by_id(pieces, frame)
        )

    def _sighting(self, track: Track, piece: Piece, frame: Detections, *, hidden: bool) -> Sighting:
        silhouette = _silhouette(piece, frame)
        track.see(piece, silhouette, whole=not hidden and _is_whole(piece, frame), hidden=hidden)
        return self.tracks.extend(track, silhouette)

    def _by_id(self, pieces: list[Piece], frame: Detections) -> list[tuple[Track, Piece]]:
        known = {track.id: track for track in self.tracks.open}
        return [
            (known.get(frame.people[piece.parts[0]].id) or self.tracks.start(piece, frame), piece)
            for piece in pieces
        ]

    def _by_place(self, pieces: list[Piece], frame: Detections) -> list[tuple[Track, Piece]]:
        now_s, tracks = frame.time_s, self.tracks.open
        for track in tracks if len(pieces) > 1 else ():
            pieces = track.mended(pieces, now_s)
        pieces = self._without_overlaps([p for p in pieces if p.height >= _SHORTEST_PX], now_s)
        misses = [[track.miss(piece, now_s) for piece in pieces] for track in tracks]
        pairs = [
            (tracks[row], pieces[column]) for row, column in best_pairs(misses, _FURTHEST_MISS)
        ]
        for piece in [p for p in pieces if all(p is not taken for _, taken in pairs)]:
            for track, own in pairs:
                if _has_parted(track, own, piece):
                    track.forget_company(max(own.area, piece.area))
                    self.tracks.restart(track, now_s)
            pairs.append((self.tracks.start(piece, frame), piece))
        return pairs

    def _without_overlaps(self, pieces: list[Piece], now_s: float) -> list[Piece]:
        """Set aside the pieces that hold several people, whose tracks then coast."""
        if len(self.tracks.open) < 2:
            return pieces
        free = []
        for piece in pieces:
            inside = [
                track
                for track in self.tracks.open
                if track.sightings >= 3
                and track.area > 0.15 * piece.area
                and track.share_in(piece, now_s) > 0.3
                and not any(
                    track.miss(p, now_s) < min(0.3, track.miss(piece, now_s)) for p in pieces
                )
            ]
            if len(inside) < 2:
                free.append(piece)
            elif all(_are_passing(*pair) for pair in combinations(inside, 2)):
                for track in inside:
                    track.hidden = True
            else:  # there will be no telling who is who when they part
                for track in inside:
                    self.tracks.end(track)
                free.append(piece)
        return free


def _piece(person: Detection, part: int) -> Piece:
    left, top, (height, width) = person.left, person.top, person.pixels.shape
    area = int(np.count_nonzero(person.pixels))
    return Piece(left, top, left + width, top + height, area, (part,))


def _silhouette(piece: Piece, frame: Detections) -> Silhouette:
    person = frame.people[piece.parts[0]]
    pixels = person.pixels
    if len(piece.parts) > 1:
        joined = evolve(frame, people=tuple(frame.people[part] for part in piece.parts))
        pixels = joined.pixels[piece.top : piece.bottom, piece.left : piece.right].copy()
    return Silhouette(frame.number, frame.time_s, pixels, piece.left, piece.top, person.heading_deg)


def _is_next(piece: Piece, track: Track, frame: Detections) -> bool:
    return piece.height >= _SHORTEST_PX and (
        frame.cropped or track.miss(piece, frame.time_s) < _FURTHEST_MISS
    )


def _is_whole(piece: Piece, frame: Detections) -> bool:
    if frame.cropped:
        return True
    (height, width), (left, top, right, bottom, _, parts) = frame.shape, piece
    for part in parts:
        if not frame.people[part].whole:
            return False
    # Someone who fills the image's height may well touch its edge.
    return left > 0 and right < width and (bottom - top > 0.7 * height or 0 < top < bottom < height)


def _is_partly_hidden(track: Track, piece: Piece, pieces: list[Piece]) -> bool:
    return piece.area < _MOSTLY_SEEN * track.area and any(
        other.left <= piece.right
        and piece.left <= other.right
        and other.top <= piece.bottom
        and piece.top <= other.bottom
        for other in pieces
        if other is not piece
    )


def _are_passing(one: Track, other: Track) -> bool:
    speed = np.hypot(*np.subtract(one.trail.velocity, other.trail.velocity))
    return bool(speed > _PASSING_SPEED * max(one.height, other.height))


def _has_parted(track: Track, own: Piece, new: Piece) -> bool:
    """Whether what was followed as one body turns out to have been two people."""
    before = track.piece
    was_inside = (
        before.left <= new.centre[0] <= before.right
        and before.top <= new.centre[1] <= before.bottom
    )
    both_whole = all(is_upright(p) and p.height > 0.65 * track.height for p in (own, new))
    return was_inside and both_whole and new.area > 0.35 * own.area
