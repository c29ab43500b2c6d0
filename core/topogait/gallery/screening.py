"""Keeps broken walks, and walks of two people, from being filed under one name.

These checks read the silhouettes, so they are the same under every recipe. Their limits were set
on CASIA-A, CASIA-C, KTH and CASIA-B's subjects 001 to 074.
"""

from collections.abc import Sequence
from typing import Self

import cv2
import numpy as np
from attrs import frozen

from topogait.errors import InputError
from topogait.values.arrays import Floats
from topogait.values.walks import Walk

BROKEN = "the silhouettes are broken, with parts of the body missing or apart"

_MOST_FLICKER, _MOST_SCATTER = 0.25, 0.3  # shares of the body's area
_BRIDGE = np.ones((5, 1), np.uint8)
_LEVEL_GROWTH = 0.2  # the log of how much taller someone may get, and still be crossing the view
_LIKE_STRIDES = 1.4
_PERSPECTIVE = 1.3  # heights gained for each height by which the feet are lower in the picture
_HEIGHT_LIMIT, _WIDTHS_LIMIT, _USUAL_FRAMES = 0.04, 0.87, 60


class BrokenWalkError(InputError):
    """A walk's silhouettes do not show a whole body."""


def check_whole(walk: Walk, outlines: Floats) -> None:
    """Raise `BrokenWalkError` if the body is mostly in pieces, or much of it comes and goes."""
    areas = outlines.sum(axis=(1, 2))
    # Slow cameras see a stride itself as flicker.
    flicker = np.abs(np.diff(np.log1p(areas), 2)).mean() * min(0.04 / walk.frame_period_s, 1)
    # A thin gap, as at a belt, does not break a body.
    bridged = (
        cv2.dilate((o > 0.5).view(np.uint8), _BRIDGE) for o in outlines[:: 1 + len(outlines) // 12]
    )
    pieces = (cv2.connectedComponentsWithStats(mask)[2][1:, cv2.CC_STAT_AREA] for mask in bridged)
    largest = [each.max(initial=0) / max(each.sum(), 1) for each in pieces]
    if flicker > _MOST_FLICKER or 1 - np.median(largest) > _MOST_SCATTER:
        raise BrokenWalkError(BROKEN)


@frozen(eq=False)
class Build:
    """What a walk shows of a body, whichever way it faces.

    Attributes
    ----------
    widths : (64,) float
        The mean width of each row.
    noise : float
        How far `widths` may be off.
    places, heights, feet : (t,) float
        The middle's x, the height, and the feet's y, in the picture.
    """

    widths: Floats
    noise: float
    stride_swing: float
    places: Floats
    heights: Floats
    feet: Floats

    @classmethod
    def of(cls, walk: Walk, outlines: Floats) -> Self:
        widths, (left, top, width, height) = outlines.sum(axis=2), walk.boxes.T.astype(float)
        jitter = np.abs(np.diff(widths, 2, axis=0)).mean() + 0.1
        noise = float(np.sqrt(jitter) * max(_USUAL_FRAMES / len(walk), 1))
        swing = float(walk.stride_widths().std())
        return cls(widths.mean(axis=0), noise, swing, left + width / 2, height, top + height)

    @property
    def growth(self) -> int:
        """1 if they come nearer, -1 if they go away, and 0 if they cross."""
        first, *_, last = (np.median(part) for part in np.array_split(self.heights, 3))
        return int(np.sign(change := np.log(last / first)) * (abs(change) > _LEVEL_GROWTH / 2))

    def difference(self, other: Self) -> float:
        """Above 1 for another person, and NaN if the headings are too unlike to tell."""
        swings = sorted((self.stride_swing + 0.02, other.stride_swing + 0.02))
        if self.growth != other.growth or swings[1] > _LIKE_STRIDES * swings[0]:
            return np.nan
        gaps = self.widths - other.widths
        in_widths = np.abs(gaps - np.median(gaps)).mean() / max(self.noise, other.noise)
        in_height = 0 if self.growth else self._height_gap(other)
        return float(np.hypot(in_widths / _WIDTHS_LIMIT, in_height / _HEIGHT_LIMIT))

    def _height_gap(self, other: Self) -> float:
        """The log ratio of heights where both pass, less what walking nearer would explain."""
        shared = (
            max(self.places.min(), other.places.min()),
            min(self.places.max(), other.places.max()),
        )
        (height, feet), (other_height, other_feet) = (b._at(np.mean(shared)) for b in (self, other))
        taller, lower = np.log(height / other_height), (feet - other_feet) / height
        return float(max(abs(taller) - _PERSPECTIVE * max(lower * np.sign(taller), 0), 0))

    def _at(self, place: float) -> Floats:
        columns = np.column_stack([self.heights, self.feet])
        if np.ptp(self.places) < self.heights.mean() / 2:
            return columns.mean(axis=0)  # type: ignore[no-any-return]
        inside = np.clip(place, self.places.min(), self.places.max())
        return np.polyfit(self.places - inside, columns, 1)[1]  # type: ignore[no-any-return]


def division(builds: Sequence[Build]) -> float:
    """The widest difference between two groups of walks. Above 1, they are several people's."""
    differences = np.array([[one.difference(other) for other in builds] for one in builds])
    widest = 0.0
    for one, other in np.argwhere(np.triu(differences > 1)):
        ours, theirs = differences[one] < differences[other], differences[other] < differences[one]
        widest = max(widest, float(np.nanmedian(differences[np.ix_(ours, theirs)])))
    return widest
