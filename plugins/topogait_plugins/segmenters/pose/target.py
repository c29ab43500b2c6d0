"""One person who is being followed, and how to know them again."""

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
    _met: dict["Target", Course] = Factory(dict)

    def doubt(self) -> Course:
        """Note that someone else may take their place from here on, and return their course."""
        self._before_meeting = self._before_meeting or deepcopy(self.course)
        return self._before_meeting

    def meet(self, other: "Target") -> None:
        """Note that two overlap, so that the network may follow either from here on."""
        self.doubt()
        self._met.setdefault(other, other.doubt())

    def parts_as_themselves(self, body: Body, time_s: float) -> bool:
        """End any meeting, and say whether the body that leaves it is clearly the one that came."""
        before, met = self._before_meeting, self._met
        if before is None:
            return True
        self._before_meeting, self._met = None, {}
        own = before.miss(body, time_s)
        return own < _STILL_THEM and all(c.miss(body, time_s) > own + _LEAD for c in met.values())
