"""The connected pieces of a mask, found from its runs.

OpenCV labels every pixel. Skipping eight empty pixels at a time is ten times as fast on masks
that are mostly empty, and this runs on every frame.
"""

from collections.abc import Sequence
from typing import NamedTuple, Self

import numpy as np
from attrs import frozen

from topogait import Mask, Silhouette
from topogait.jit import inner_kernel, kernel
from topogait.values.arrays import Bools, Ints

_SPECK_SHARE = 0.012  # of the largest piece's area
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
        runs, boxes = _label(np.require(mask.pixels, bool, ["C", "W"]))
        rows = sorted(boxes.tolist(), key=lambda row: -row[4])[:_MOST_PIECES]
        least = max(3, _SPECK_SHARE * rows[0][4]) if rows else 0
        pieces = [Piece._make((*row[:5], (row[5],))) for row in rows if row[4] >= least]
        return cls(mask, pieces, runs)

    def silhouette(self, piece: Piece) -> Silhouette:
        """Crop a piece, leaving out whatever else is in its box."""
        pixels = np.zeros((piece.height, piece.width), bool)
        for blob in piece.blobs:
            _paint(self._runs, blob, piece.left, piece.top, pixels)
        return Silhouette(self.mask.number, self.mask.time_s, pixels, piece.left, piece.top)


@kernel
def _label(pixels: Bools) -> tuple[Ints, Ints]:
    """Runs as (y, start, stop, blob), and blobs as (left, top, right, bottom, area, blob)."""
    width = pixels.shape[1]
    flat = pixels.reshape(-1).view(np.uint8)
    words = flat[: len(flat) // 8 * 8].view(np.uint64)
    most = 1
    for k in range(len(words)):
        most += 5 * (words[k] != 0)
    runs = np.empty((most + 8 + len(pixels), 4), np.int32)
    count = above = at = 0
    while at < len(flat):
        if at & 7 == 0:
            word = at >> 3
            while word + 8 <= len(words) and _are_empty(words, word):
                word += 8
            while word < len(words) and words[word] == 0:
                word += 1
            at = word << 3
        if at == len(flat) or not flat[at]:
            at += 1
            continue
        y, start = divmod(at, width)
        while at < (y + 1) * width and flat[at]:
            at += 1
        stop = at - y * width
        runs[count, 0], runs[count, 1], runs[count, 2], runs[count, 3] = y, start, stop, count
        while above < count and (
            runs[above, 0] < y - 1 or (runs[above, 0] == y - 1 and runs[above, 2] < start)
        ):
            above += 1
        other = above
        while runs[other, 0] == y - 1 and runs[other, 1] <= stop:
            one, two = _first_run(runs, other), _first_run(runs, count)
            runs[max(one, two), 3] = min(one, two)
            other += 1
        count += 1

    boxes = np.empty((count, 6), np.int32)
    blob_count = 0
    for run in range(count):
        y, start, stop, parent = runs[run, 0], runs[run, 1], runs[run, 2], runs[run, 3]
        if parent == run:
            box = boxes[blob_count]
            box[0], box[1], box[2], box[4], box[5] = start, y, stop, 0, blob_count
            blob_count += 1
        else:  # an earlier run, which already holds its blob's number
            box = boxes[runs[parent, 3]]
        box[0], box[2], box[3] = min(box[0], start), max(box[2], stop), y + 1
        box[4] += stop - start
        runs[run, 3] = box[5]
    return runs[:count], boxes[:blob_count]


@inner_kernel
def _are_empty(words: Ints, start: int) -> bool:
    bits = np.uint64(0)
    for k in range(8):
        bits |= words[np.uint64(start + k)]
    return not bits


@inner_kernel
def _first_run(runs: Ints, run: int) -> int:
    while runs[run, 3] != run:
        runs[run, 3] = runs[runs[run, 3], 3]
        run = runs[run, 3]
    return run


@kernel
def _paint(runs: Ints, blob: int, left: int, top: int, pixels: Bools) -> None:
    for run in range(len(runs)):
        if runs[run, 3] == blob:
            for x in range(runs[run, 1] - left, runs[run, 2] - left):
                pixels[runs[run, 0] - top, x] = True
