"""One person who is being followed, and how to know them again."""

from collections.abc import Iterator
from copy import deepcopy
from math import hypot, inf, log
from typing import Self

import numpy as np
from attrs import Factory, define

from topogait.values.arrays import Floats
from topogait_plugins.segmenters.pose.bodies import CROP_MARGIN, Body
from topogait_plugins.segmenters.pose.networks import Crop
from topogait_plugins.shared.trail import Trail

_COLOUR_STEP = 70.0  # in grey levels: a change of clothes that weighs as much as a height's miss
_STILL_THEM, _LEAD = 0.7, 0.25  # after a meeting: the largest miss, and its lead over the others'
# How long they must be alone to get their id back, and how long they may take to. Frames are held
# back for longer.
_CLEAR_S, _PROBATION_S = 0.35, 0.6


@define
class Course:
    """Where someone is going, how large they are, and the colours that they wear."""

    colours: Floats
    side: float
    seen_s: float = -inf
    trail: Trail = Factory(Trail)

    @classmethod
    def of(cls, body: Body, time_s: float) -> Self:
        """Begin at a body."""
        course = cls(body.colours, body.crop.side)
        course.see(body, time_s)
        return course

    def expected(self, time_s: float) -> Crop:
        """Where they should be by then."""
        return Crop(*self.trail.expected(time_s), self.side)

    def miss(self, body: Body, time_s: float) -> float:
        """How unlike them a body is, by place, size and colours. Doubt about place grows."""
        crop, found = self.expected(time_s), body.crop
        height = max(crop.side, found.side) / CROP_MARGIN
        distance = hypot(found.x - crop.x, found.y - crop.y) / height
        colours = float(np.abs(body.colours - self.colours).mean()) / _COLOUR_STEP
        size = abs(log(found.side / crop.side))
        return 1.5 * distance / (1 + abs(time_s - self.seen_s)) + 0.7 * size + colours

    def see(self, body: Body, time_s: float, *, alone: bool = True) -> None:
        """Move to a body. In company, its size and colours may be partly someone else's."""
        self.trail.add(body.crop.x, body.crop.y, time_s)
        self.side += (0.6 if alone else 0.2) * (body.crop.side - self.side)
        if alone:
            self.colours = self.colours + 0.3 * (body.colours - self.colours)
        self.seen_s = time_s


@define(eq=False)
class Target:
    """Someone who was seen lately.

    Attributes
    ----------
    due_s : float
        When to look for them next.
    """

    id: int
    course: Course
    due_s: float = -inf
    sightings: int = 0
    is_cut_off: bool = False
    _before_meeting: Course | None = None
    _former_id: int = 0
    _parted_s: float | None = None
    _met: dict["Target", Course] = Factory(dict)

    @property
    def is_in_doubt(self) -> bool:
        """Whether someone else may have taken their place."""
        return self._before_meeting is not None

    def doubt(self) -> Course:
        """Note that someone else may take their place from here on, and return their course."""
        if self._before_meeting is None:
            self._before_meeting, self._former_id = deepcopy(self.course), self.id
        self._parted_s = None
        return self._before_meeting

    def meet(self, other: "Target") -> None:
        """Note that two overlap, so that the network may follow either from here on."""
        self.doubt()
        self._met.setdefault(other, other.doubt())

    def identify(self, body: Body, time_s: float, ids: Iterator[int]) -> int | None:
        """Settle who a body that is alone is. Returns an id that has turned out to be `id`.

        After a meeting they get a new id, since two short walks are better than a mixed one. The
        old one is theirs again if they go on as they came, and nobody whom they met would have.
        """
        if self._before_meeting is None:
            return None
        if self._parted_s is None:
            self._parted_s, self.id = time_s, next(ids)
        own = self._before_meeting.miss(body, time_s)
        rivals = [course.miss(body, time_s) for course in self._met.values()]
        is_them = own < _STILL_THEM and min(rivals, default=inf) > own + _LEAD
        wait_s = _PROBATION_S if not is_them else _CLEAR_S if self._met else 0
        if time_s < self._parted_s + wait_s:
            return None
        interim, self._before_meeting, self._met = self.id, None, {}
        self.id = self._former_id if is_them else interim
        return interim if is_them else None
