"""The connected pieces of a mask."""

from collections.abc import Sequence
from operator import attrgetter
from typing import NamedTuple, Self

import numpy as np
from attrs import frozen

from topogait import Mask, Silhouette
from topogait.values.arrays import Ints
from topogait_plugins.shared.runs import label, paint

_SPECK_SHARE = 0.012  # of the largest piece's area
_LEAST_AREA = 3
_MOST_PIECES = 64


class Piece(NamedTuple):
    """One or more blobs, with the box around them. `right` and `bottom` lie just outside."""

    left: int
    top: int
    right: int
    bottom: int
    area: int
    blobs: tuple[int, ...]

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
    left, top, right, bottom, area, blobs = zip(*pieces, strict=True)
    return Piece(min(left), min(top), max(right), max(bottom), sum(area), sum(blobs, ()))


@frozen(eq=False)
class Blobs:
    """A mask's 8-connected pieces without its specks, largest first."""

    mask: Mask
    pieces: list[Piece]
    _runs: Ints

    @classmethod
    def of(cls, mask: Mask) -> Self:
        runs, boxes = label(np.ascontiguousarray(mask.pixels, bool))
        pieces = [
            Piece(left, top, right, bottom, area, (blob,))
            for left, top, right, bottom, area, blob in boxes.tolist()
            if area >= _LEAST_AREA
        ]
        if len(pieces) > 1:
            pieces.sort(key=attrgetter("area"), reverse=True)
            least = _SPECK_SHARE * pieces[0].area
            pieces = [piece for piece in pieces[:_MOST_PIECES] if piece.area >= least]
        return cls(mask, pieces, runs)

    def silhouette(self, piece: Piece) -> Silhouette:
        """Crop a piece, leaving out whatever else is in its box."""
        pixels = np.zeros((piece.height, piece.width), bool)
        for blob in piece.blobs:
            paint(self._runs, blob, piece.left, piece.top, pixels)
        return Silhouette(self.mask.number, self.mask.time_s, pixels, piece.left, piece.top)
