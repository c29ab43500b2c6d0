"""Finds a walk that is already filed, though it was encoded, scaled or segmented anew."""

import cv2
import numpy as np

from topogait.recognition.outlines import outlines
from topogait.storage.tables import Tables, WalkRow
from topogait.values.arrays import Array, Floats
from topogait.values.walks import Walk

_THUMBNAIL = (12, 16)
_SHORTLIST, _MOST_THUMBNAIL_GAP = 3, 0.15
_SAME_TIME_S, _SAME_ENDS_S, _MOMENT_S = 0.015, 0.2, 0.12
_FEWEST_FRAMES, _MOST_FRAMES = 8, 100
_IN_STEP, _SAME_PATH = 0.8, 0.035
# On any path, and on the very same one. Two true walks are more alike if they are one person's.
_OWN, _OTHERS = (1.76, 1.6), (1.45, 1.05)


def thumbnail(frames: Floats) -> bytes:
    """A walk's mean outline in 192 bytes, to shortlist the walks that it may be a copy of."""
    small = cv2.resize(frames.mean(axis=0), _THUMBNAIL, interpolation=cv2.INTER_AREA)
    return bytes((small * 255).astype(np.uint8))


class Originals:
    """The walks of a gallery, within one transaction, as those that a new one may be a copy of."""

    def __init__(self, tables: Tables) -> None:
        self._tables, self._rows = tables, tables.walks()
        stored = tables.caches.thumbnails()
        for row in (row for row in self._rows if row.id not in stored):
            walk = tables.walk(row)
            stored[row.id] = (
                thumbnail(outlines(max(walk.split(), key=len, default=walk)))
                if walk
                else bytes(np.prod(_THUMBNAIL))
            )
            tables.caches.set_thumbnail(row.id, row.digest, stored[row.id])
        self._thumbnails = bytearray().join(stored[row.id] for row in self._rows)

    def add(self, row: WalkRow, small: bytes) -> None:
        self._tables.caches.set_thumbnail(row.id, row.digest, small)
        self._rows.append(row)
        self._thumbnails += small

    def owner(self, walk: Walk, small: bytes, name: str) -> str | None:
        """Under whose name the frames of a walk that is given as `name`'s are filed, if any."""
        ours = np.frombuffer(small, np.uint8).astype(np.int16)
        theirs = np.frombuffer(bytes(self._thumbnails), np.uint8).reshape(-1, len(ours))
        gaps = np.abs(theirs - ours).sum(axis=1) / max(ours.sum(), 1)
        for k in np.argsort(gaps)[:_SHORTLIST]:
            row = self._rows[k]
            original = self._tables.walk(row) if gaps[k] < _MOST_THUMBNAIL_GAP else None
            if original and is_copy(walk, original, _OWN if row.label == name else _OTHERS):
                return str(row.label)
        return None


def is_copy(one: Walk, other: Walk, limits: tuple[float, float]) -> bool:
    """Whether the correlations of their frames, and of the accidents in them, sum past a limit."""
    for shift_s in {0, one.times_s[0] - other.times_s[0], one.times_s[-1] - other.times_s[-1]}:
        gaps_s = np.abs(one.times_s[:, None] - other.times_s - shift_s)
        here, there = np.nonzero(gaps_s < _SAME_TIME_S)
        if len(here) < max(_FEWEST_FRAMES, min(len(one), len(other)) / 4):
            continue
        ours, theirs = one[here[:_MOST_FRAMES]], other[there[:_MOST_FRAMES]]
        if (
            _correlation(*(each.boxes[:, 2] / each.boxes[:, 3] for each in (ours, theirs)))
            < _IN_STEP
        ):
            continue
        frames = _frames(ours), _frames(theirs)
        accidents = (_accidents(each, ours.times_s) for each in frames)
        ends_s = one.times_s[[0, -1]] - other.times_s[[0, -1]] - shift_s
        is_same_path = np.abs(ends_s).max() < _SAME_ENDS_S and _on_one_path(ours, theirs)
        if _correlation(*frames) + _correlation(*accidents) > limits[int(is_same_path)]:
            return True
    return False


def _frames(walk: Walk) -> Floats:
    frames = np.stack([cv2.pyrDown(frame).ravel() for frame in outlines(walk)])
    return frames - frames.mean(axis=0)  # type: ignore[no-any-return]


def _accidents(frames: Floats, times_s: Floats) -> Floats:
    """What is left of each frame when the walk's other steps have explained what they can."""
    gram, left = frames @ frames.T, frames.copy()
    gram += 0.1 * np.diag(gram.diagonal() + 1e-6)
    moments = np.rint(times_s / _MOMENT_S)
    for moment in np.unique(moments):
        own, others = moments == moment, np.abs(moments - moment) > 1
        mixes = np.linalg.solve(gram[np.ix_(others, others)], gram[np.ix_(others, own)])
        left[own] -= mixes.T @ frames[others]
    return left


def _on_one_path(one: Walk, other: Walk) -> bool:
    ours, theirs = (
        (walk.boxes[:, 0] + walk.boxes[:, 2] / 2) / walk.boxes[:, 3].mean() for walk in (one, other)
    )
    return bool(np.ptp(ours) > 0.5 and np.std(ours - theirs) < _SAME_PATH)


def _correlation(one: Array, other: Array) -> float:
    one, other = one - one.mean(), other - other.mean()
    return float(np.vdot(one, other) / max(np.linalg.norm(one) * np.linalg.norm(other), 1e-9))
