"""Boxes around parts of a mask, and how they are joined."""

from collections.abc import Sequence
from functools import reduce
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
    return reduce(joined, pieces)


def joined(one: Piece, other: Piece) -> Piece:
    """Two pieces as one. Each frame has a few, and `min` and `max` would take twice as long."""
    left, top, right, bottom, area, parts = one
    return Piece(
        left if left < other.left else other.left,
        top if top < other.top else other.top,
        right if right > other.right else other.right,
        bottom if bottom > other.bottom else other.bottom,
        area + other.area,
        parts + other.parts,
    )


def is_upright(piece: Piece) -> bool:
    """Whether a piece has the proportions of a whole person."""
    return piece.height >= 1.7 * piece.width
