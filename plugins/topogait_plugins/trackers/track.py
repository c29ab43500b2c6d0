"""One followed body: where it is, where it is heading, and its silhouettes so far."""

from math import hypot
from typing import Self

import numpy as np
from attrs import Factory, define, evolve

from topogait import DroppedTrack, Silhouette
from topogait_plugins.shared.pieces import Piece, united
from topogait_plugins.shared.trail import Trail

_SHOWN = 8
_GLIMPSE_S = 0.25
_COMPANY = 1.2  # a body that covers this many times its own area has someone with it


@define(eq=False)
class Track:
    """A body in motion. Places are (x, y) in the frame.

    Attributes
    ----------
    id, sure, cropped
        What the segmenter or grouper said: who it is, whether it is a person, and whether the
        frames are cut out around it.
    silhouettes
        Those in which it was whole.
    """

    number: int
    piece: Piece
    seen_s: float
    height: float
    area: float
    id: int | None = None
    sure: bool = False
    cropped: bool = False
    largest_area: float = 0.0
    sightings: int = 0
    hidden: bool = False
    silhouettes: list[Silhouette] = Factory(list)
    trail: Trail = Factory(Trail)
    _first: Silhouette | None = None
    _last: Silhouette | None = None
    _extremes: list[tuple[float, float]] = Factory(list)  # the (x, time) furthest left and right

    @property
    def may_be_streak(self) -> bool:
        """Whether it is one of the blobs of a ready-made mask, which are mostly people."""
        return self.sure and self.id is None and not self.cropped

    @property
    def has_travelled(self) -> bool:
        """Whether it has crossed more than its own height."""
        return self._extremes[1][0] - self._extremes[0][0] > self.height

    def miss(self, piece: Piece, time_s: float) -> float:
        """How far a piece is from where and how large this should be, in body heights."""
        (x, y), (left, top, right, bottom, _, _) = self.trail.expected(time_s), piece
        distance, height = hypot((left + right) / 2 - x, (top + bottom) / 2 - y), bottom - top
        return (distance + abs(height - self.height) / 3) / max(self.height, height)

    def share_in(self, piece: Piece, time_s: float) -> float:
        """How much of the middle of this body should by now lie in a piece's box."""
        x, y = self.trail.expected(time_s)
        half_width, half_height = 0.15 * self.height, 0.5 * self.height
        across = min(x + half_width, piece.right) - max(x - half_width, piece.left)
        down = min(y + half_height, piece.bottom) - max(y - half_height, piece.top)
        return max(across, 0) * max(down, 0) / (4 * half_width * half_height)

    def mended(
        self,
        pieces: list[Piece],
        time_s: float,
    ) -> list[Piece]:
        """Join the pieces that lie where this body should be, if together they have its size.

        For what may be no person, that is done only when it would otherwise be too short.
        """
        x, y = self.trail.expected(time_s)
        own = [
            p
            for p in pieces
            if abs(p.centre[0] - x) < 0.3 * self.height and abs(p.centre[1] - y) < 0.6 * self.height
        ]
        if len(own) < 2 or self.sightings < 3:
            return pieces
        *_, second, tallest = sorted(piece.height / self.height for piece in own)
        whole = united(own)
        if second > 0.65 or whole.height > 1.12 * self.height or (tallest > 0.88 and not self.sure):
            return pieces
        return [whole, *(piece for piece in pieces if piece not in own)]

    def see(self, piece: Piece, silhouette: Silhouette, *, whole: bool, hidden: bool) -> None:
        """Move to a piece. One that is cut off grows fast, and a `hidden` one hardly counts."""
        (x, y), time_s = piece.centre, silhouette.time_s
        self.trail.add(x, y, time_s)
        pace = min(0.5, 4 * (time_s - self.seen_s)) if whole and self.silhouettes else 0.7
        if hidden:
            pace = min(0.5, 0.2 * (time_s - self.seen_s))
        self.height += pace * (piece.height - self.height)
        self.area += pace * (piece.area - self.area)
        self.piece, self.seen_s, self.hidden = piece, time_s, False
        self._first, self._last = self._first or silhouette, silhouette
        self.sightings += 1
        if whole:
            self.silhouettes.append(silhouette)
            if self.area > self.largest_area:
                self.largest_area = self.area
        if not self._extremes:
            self._extremes = [(x, time_s)] * 2
        elif not self._extremes[0][0] <= x < self._extremes[1][0]:
            self._extremes[x >= self._extremes[1][0]] = (x, time_s)

    def turned_unseen_at(self) -> float | None:
        """When they turned round while hidden or cut off, once they have clearly come back."""
        if len(self.silhouettes) == self.sightings:
            return None
        start, (x, time_s) = sorted(self._extremes, key=lambda extreme: extreme[1])
        if (
            abs(self.piece.centre[0] - x) < 0.45 * self.height
            or abs(x - start[0]) < 0.7 * self.height
        ):
            return None
        self._extremes = sorted([(x, time_s), (self.piece.centre[0], self.seen_s)])
        return (
            None if any(abs(s.time_s - time_s) < _GLIMPSE_S for s in self.silhouettes) else time_s
        )

    def forget_company(self, area: int) -> None:
        """Drop the silhouettes that may show two people, the larger of whom covers `area`.

        Those before the two met stay, if the meeting shows as a lasting rise in area.
        """
        areas = [np.count_nonzero(silhouette.pixels) for silhouette in self.silhouettes]
        alone = len(areas)
        while alone and areas[alone - 1] > _COMPANY * area:
            alone -= 1
        have_met = 0 < alone < len(areas) and np.median(areas[:alone]) < _COMPANY * area
        del self.silhouettes[alone if have_met else 0 :]

    def restart(self, number: int, from_s: float) -> Self:
        """Go on as a new track, and return the old one as it was up to `from_s`."""
        old = evolve(self, silhouettes=[s for s in self.silhouettes if s.time_s <= from_s])
        self.number, self.silhouettes = number, self.silhouettes[len(old.silhouettes) :]
        self._first = self.silhouettes[0] if self.silhouettes else self._last
        self._extremes = [(self.piece.centre[0], self.seen_s)] * 2
        return old

    def dropped(self, reason: str, *, may_be_person: bool) -> DroppedTrack:
        """What is kept of it, to explain why it gave no walk."""
        assert self._first
        assert self._last
        shown = [self._first, *self.silhouettes[1 : -1 : 1 + len(self.silhouettes) // _SHOWN]]
        span = (self._first.number, self._last.number + 1)
        return DroppedTrack(span, reason, (*shown, self._last), may_be_person)
