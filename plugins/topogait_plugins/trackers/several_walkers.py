"""Follows everyone in view."""

from collections.abc import Iterable, Iterator
from functools import partial
from itertools import combinations, count

import numpy as np
from attrs import Factory, define, evolve, field, frozen
from attrs.validators import ge

from topogait import Detections, Scene, Sighting, Silhouette, Walk
from topogait_plugins.shared.pieces import Piece, is_upright
from topogait_plugins.trackers.passes import MIN_HEIGHT_PX, walk_of
from topogait_plugins.trackers.track import Track

_FURTHEST_MISS = 0.55  # in body heights
_LOST_S, _HIDDEN_S = 0.7, 2.0
_PASSING_SPEED = 0.6  # in body heights a second


@frozen
class SeveralWalkers:
    """Follow each person, giving one walk per pass without the frames where people overlap.

    Parameters
    ----------
    in_place
        Also keep people who stay on one spot in camera video, as on a treadmill.
    max_duration_s
        A longer pass is cut into several walks.
    """

    in_place: bool = False
    max_duration_s: float = field(default=30.0, validator=ge(1))

    def track(self, frames: Iterable[Detections]) -> Iterator[Walk]:
        for scene in self.follow(frames):
            yield from (walk for walk in scene.ended.values() if walk is not None)

    def follow(self, frames: Iterable[Detections]) -> Iterator[Scene]:
        crowd = None
        for frame in frames:
            crowd = crowd or _Crowd(self, frame)
            yield crowd.step(frame)
        if crowd:
            yield crowd.finish()

    def chosen(self, pieces: list[Piece]) -> list[Piece]:
        """Which bodies of a frame to follow."""
        return pieces


@define
class _Crowd:
    options: SeveralWalkers
    frame: Detections
    tracks: list[Track] = Factory(list)
    numbers: Iterator[int] = Factory(lambda: count(1))
    ended: dict[int, Walk | None] = Factory(dict)
    trusted: bool = False

    def step(self, frame: Detections) -> Scene:
        self.frame, self.ended = frame, {}
        for track in list(self.tracks):
            if frame.time_s - track.seen_s > (_HIDDEN_S if track.hidden else _LOST_S):
                self._end(track)
        if not frame.people:
            return Scene(frame, (), self.ended)
        pieces = self.options.chosen(_pieces(frame))
        for track in self.tracks if len(pieces) > 1 else ():
            pieces = track.mended(pieces, frame.time_s, eagerly=self.trusted)
        pieces = [piece for piece in pieces if piece.height >= 0.8 * MIN_HEIGHT_PX]
        sightings = []
        for track, piece in self._assign(self._without_overlaps(pieces)):
            whole = frame.cropped or self._is_inside(piece)
            track.see(piece, frame.time_s, whole=whole)
            self.trusted = frame.people[piece.parts[0]].confidence > 0.5
            silhouette = _silhouette(frame, piece)
            if whole:
                track.silhouettes.append(silhouette)
            self._split_if_due(track)
            sightings.append(
                Sighting(track.number, silhouette, partial(self._walk, track.silhouettes))
            )
        return Scene(frame, tuple(sightings), self.ended)

    def finish(self) -> Scene:
        self.ended = {}
        for track in list(self.tracks):
            self._end(track)
        return Scene(self.frame, (), self.ended)

    def _is_inside(self, piece: Piece) -> bool:
        height, width = self.frame.shape
        # Someone who fills the image's height may well touch its edge.
        upright = piece.height > 0.7 * height or (piece.top > 0 and piece.bottom < height)
        whole = all(self.frame.people[part].whole for part in piece.parts)
        return whole and upright and piece.left > 0 and piece.right < width

    def _without_overlaps(self, pieces: list[Piece]) -> list[Piece]:
        """Set aside the pieces that hold several people, whose tracks then coast."""
        if len(self.tracks) < 2:
            return pieces
        now_s, free = self.frame.time_s, []
        for piece in pieces:
            inside = [
                track
                for track in self.tracks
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
                    self._end(track)
                free.append(piece)
        return free

    def _assign(self, pieces: list[Piece]) -> list[tuple[Track, Piece]]:
        now_s = self.frame.time_s
        if (
            len(pieces) == len(self.tracks) == 1
            and self.tracks[0].miss(pieces[0], now_s) < _FURTHEST_MISS
        ):
            return [(self.tracks[0], pieces[0])]  # by far the commonest case
        misses = [[track.miss(piece, now_s) for piece in pieces] for track in self.tracks]
        pairs = [(self.tracks[row], pieces[column]) for row, column in _best_pairs(misses)]
        for piece in [p for p in pieces if all(p is not taken for _, taken in pairs)]:
            for track, own in pairs:
                if _has_parted(track, own, piece):
                    track.forget_company(max(own.area, piece.area))
                    self._close(track.number, track.restart(next(self.numbers), now_s))
            self.tracks.append(Track(next(self.numbers), piece, now_s, piece.height, piece.area))
            pairs.append((self.tracks[-1], piece))
        return pairs

    def _split_if_due(self, track: Track) -> None:
        split_s = track.turned_at()
        if (
            track.silhouettes
            and track.seen_s - track.silhouettes[0].time_s > self.options.max_duration_s
        ):
            split_s = track.seen_s
        if split_s is not None:
            self._close(track.number, track.restart(next(self.numbers), split_s))

    def _end(self, track: Track) -> None:
        self.tracks.remove(track)
        self._close(track.number, track.silhouettes)

    def _close(self, number: int, silhouettes: list[Silhouette]) -> None:
        self.ended[number] = self._walk(silhouettes)

    def _walk(self, silhouettes: list[Silhouette]) -> Walk | None:
        return walk_of(silhouettes, trusted=self.trusted, in_place=self.options.in_place)


def _pieces(frame: Detections) -> list[Piece]:
    pieces = []
    for part, person in enumerate(frame.people):
        left, top, width, height = person.box
        area = int(np.count_nonzero(person.pixels))
        pieces.append(Piece(left, top, left + width, top + height, area, (part,)))
    return pieces


def _silhouette(frame: Detections, piece: Piece) -> Silhouette:
    pixels = frame.people[piece.parts[0]].pixels
    if len(piece.parts) > 1:
        joined = evolve(frame, people=tuple(frame.people[part] for part in piece.parts))
        pixels = joined.pixels[piece.top : piece.bottom, piece.left : piece.right].copy()
    return Silhouette(frame.number, frame.time_s, pixels, piece.left, piece.top)


def _best_pairs(misses: list[list[float]]) -> list[tuple[int, int]]:
    near = [
        (r, c)
        for r, row in enumerate(misses)
        for c, miss in enumerate(row)
        if miss < _FURTHEST_MISS
    ]
    if len({row for row, _ in near}) == len(near) == len({column for _, column in near}):
        return near  # nothing to weigh, so scipy need not be imported
    from scipy.optimize import linear_sum_assignment

    rows, columns = linear_sum_assignment(np.minimum(misses, _FURTHEST_MISS))
    return [pair for pair in zip(rows.tolist(), columns.tolist(), strict=True) if pair in near]


def _are_passing(one: Track, other: Track) -> bool:
    speed = np.hypot(one.velocity[0] - other.velocity[0], one.velocity[1] - other.velocity[1])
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
