"""Boxes around parts of a mask, and how they are joined."""

from collections.abc import Sequence
from typing import NamedTuple


class Piece(NamedTuple):
    """One or more numbered parts, with the box around them. `right` and `bottom` lie outside."""

    left: int
    top: int
    right: int
    bottom: int
    area: int
    parts: tuple[int, ...]

    @property
    def width(self) -> int:
        return self.right - self.left

    @property
    def height(self) -> int:
        return self.bottom - self.top

    @property
    def centre(self) -> tuple[float, float]:
        """As (x, y)."""
        return (self.left + self.right) / 2, (self.top + self.bottom) / 2


def united(pieces: Sequence[Piece]) -> Piece:
    """Several pieces as one."""
    if len(pieces) == 1:
        return pieces[0]
    left, top, right, bottom, area, parts = zip(*pieces, strict=True)
    return Piece(min(left), min(top), max(right), max(bottom), sum(area), sum(parts, ()))


def is_upright(piece: Piece) -> bool:
    """Whether a piece has the proportions of a whole person."""
    return piece.height >= 1.7 * piece.width
