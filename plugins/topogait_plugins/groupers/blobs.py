"""The connected pieces of a mask."""

from operator import attrgetter
from typing import NamedTuple, Self

import numpy as np

from topogait.values.arrays import Bools, Ints
from topogait_plugins.shared.pieces import Piece
from topogait_plugins.shared.runs import label, paint

_SPECK_SHARE = 0.012  # of the largest piece's area
_LEAST_AREA = 3
_MOST_PIECES = 64


class Blobs(NamedTuple):
    """A mask's 8-connected pieces without its specks, largest first."""

    pieces: list[Piece]
    runs: Ints

    @classmethod
    def of(cls, pixels: Bools) -> Self:
        runs, boxes = label(np.ascontiguousarray(pixels, bool))
        pieces = [
            Piece(left, top, right, bottom, area, (blob,))
            for left, top, right, bottom, area, blob in boxes.tolist()
            if area >= _LEAST_AREA
        ]
        if len(pieces) > 1:
            pieces.sort(key=attrgetter("area"), reverse=True)
            least = _SPECK_SHARE * pieces[0].area
            pieces = [piece for piece in pieces[:_MOST_PIECES] if piece.area >= least]
        return cls(pieces, runs)

    def crop(self, piece: Piece) -> Bools:
        """Crop a piece, leaving out whatever else is in its box."""
        left, top, right, bottom, _, blobs = piece
        pixels = np.zeros((bottom - top, right - left), bool)
        for blob in blobs:
            paint(self.runs, blob, left, top, pixels)
        return pixels
