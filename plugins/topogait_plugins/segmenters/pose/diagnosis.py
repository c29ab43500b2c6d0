"""Why the network found nobody, where that can be told."""

import numpy as np
from attrs import Factory, define

from topogait.values.arrays import Array
from topogait_plugins.segmenters.pose.bodies import SURE, find_body
from topogait_plugins.segmenters.pose.networks import Crop, detect_people

_KEPT = 4
_FEWEST_SMALL = 5


@define
class Diagnosis:
    """Notes what moved without showing anyone. Its few pictures are kept in memory only."""

    _looks: int = 0
    _small: int = 0
    _pictures: list[Array] = Factory(list)
    _misses: int = 0

    def note(self, image: Array, missed: list[Crop], *, has_small_figure: bool) -> None:
        """Take in one search of a frame."""
        self._looks += bool(missed) or has_small_figure
        self._small += has_small_figure
        if missed:
            self._misses += 1
            if self._misses.bit_count() == 1:  # ever further apart, however long the clip is
                self._pictures = [*self._pictures[1 - _KEPT :], image]

    def cause(self) -> str | None:
        """What is wrong with the footage, or None if there seems to have been nobody."""
        for turns, how in ((1, "on its side"), (3, "on its side"), (2, "upside down")):
            turned = [np.ascontiguousarray(np.rot90(image, turns)) for image in self._pictures]
            if sum(map(_shows_someone, turned)) >= 2:
                return f"the picture is {how}; turn it upright"
        if sum(bool(detect_people(image)) for image in self._pictures) >= 2:
            return "someone is there, but never whole; a walk shows them from head to foot"
        if self._small >= max(_FEWEST_SMALL, self._looks / 2):
            return "what moves is too small to tell if it is a person; film from closer"
        return None


def _shows_someone(image: Array) -> bool:
    bodies = (find_body(image, crop) for crop in detect_people(image)[:1])
    return any(body and body.detection.confidence >= SURE for body in bodies)
