"""One followed body: where it is, where it is heading, and its silhouettes so far."""

from collections import deque
from math import hypot

import numpy as np
from attrs import Factory, define

from topogait import Silhouette
from topogait_plugins.shared.pieces import Piece, united

_MEMORY_S = 0.7
_COMPANY = 1.2  # a body that covers this many times its own area has someone with it


@define(eq=False)
class Track:
    """A body in motion. Places are (x, y) in mask pixels."""

    number: int
    piece: Piece
    seen_s: float
    height: float
    area: float
    velocity: tuple[float, float] = (0.0, 0.0)
    sightings: int = 0
    hidden: bool = False
    silhouettes: list[Silhouette] = Factory(list)
    _trail: deque[tuple[float, float, float]] = Factory(deque)
    _extremes: list[tuple[float, float]] = Factory(list)  # the (x, time) furthest left and right

    def expected(self, time_s: float) -> tuple[float, float]:
        """Where its centre should be by then."""
        (x, y), elapsed_s = self.piece.centre, time_s - self.seen_s
        return x + self.velocity[0] * elapsed_s, y + self.velocity[1] * elapsed_s

    def miss(self, piece: Piece, time_s: float) -> float:
        """How far a piece is from where and how large this should be, in body heights."""
        (x, y), (piece_x, piece_y) = self.expected(time_s), piece.centre
        size = abs(piece.height - self.height) / 3
        return (hypot(piece_x - x, piece_y - y) + size) / max(self.height, piece.height)

    def share_in(self, piece: Piece, time_s: float) -> float:
        """How much of the middle of this body should by now lie in a piece's box."""
        x, y = self.expected(time_s)
        half_width, half_height = 0.15 * self.height, 0.5 * self.height
        across = min(x + half_width, piece.right) - max(x - half_width, piece.left)
        down = min(y + half_height, piece.bottom) - max(y - half_height, piece.top)
        return max(across, 0) * max(down, 0) / (4 * half_width * half_height)

    def mended(self, pieces: list[Piece], time_s: float, *, eagerly: bool) -> list[Piece]:
        """Join the pieces that lie where this body should be, if together they have its size.

        Unless `eagerly`, that is done only when the body would otherwise be too short.
        """
        x, y = self.expected(time_s)
        own = [
            p
            for p in pieces
            if abs(p.centre[0] - x) < 0.3 * self.height and abs(p.centre[1] - y) < 0.6 * self.height
        ]
        if len(own) < 2 or self.sightings < 3:
            return pieces
        *_, second, tallest = sorted(piece.height / self.height for piece in own)
        whole = united(own)
        if second > 0.65 or whole.height > 1.12 * self.height or (tallest > 0.88 and not eagerly):
            return pieces
        return [whole, *(piece for piece in pieces if piece not in own)]

    def see(self, piece: Piece, time_s: float, *, whole: bool) -> None:
        """Move to a piece. One that the image's edge cuts says little about size."""
        x, y = piece.centre
        self._trail.append((time_s, x, y))
        while len(self._trail) > 3 and self._trail[0][0] < time_s - _MEMORY_S:
            self._trail.popleft()
        then_s, then_x, then_y = self._trail[0]
        if time_s > then_s:
            self.velocity = ((x - then_x) / (time_s - then_s), (y - then_y) / (time_s - then_s))
        pace = min(0.5, 4 * (time_s - self.seen_s)) if whole and self.silhouettes else 0.7
        self.height += pace * (piece.height - self.height)
        self.area += pace * (piece.area - self.area)
        self.piece, self.seen_s, self.hidden = piece, time_s, False
        self.sightings += 1
        leftmost, rightmost = self._extremes or [(x, time_s)] * 2
        self._extremes = [min(leftmost, (x, time_s)), max(rightmost, (x, time_s))]

    def turned_at(self) -> float | None:
        """When they turned round, once they have clearly come back from there."""
        start, turn = sorted(self._extremes, key=lambda extreme: extreme[1])
        came_back = abs(self.piece.centre[0] - turn[0]) > 0.45 * self.height
        return turn[1] if came_back and abs(turn[0] - start[0]) > 0.7 * self.height else None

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

    def restart(self, number: int, from_s: float) -> list[Silhouette]:
        """Go on as a new track, and hand over the silhouettes up to `from_s`."""
        earlier = [s for s in self.silhouettes if s.time_s <= from_s]
        self.number, self.silhouettes = number, self.silhouettes[len(earlier) :]
        self._extremes = [(self.piece.centre[0], self.seen_s)] * 2
        return earlier
