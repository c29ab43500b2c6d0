"""Frames that are held back, so that what is learned later can still change them."""

from collections import deque
from collections.abc import Iterator

from attrs import Factory, define, evolve

from topogait import Detections, Frame
from topogait_plugins.segmenters.pose.bodies import SURE, Body

_HELD_S, _MOST_HELD = 1.0, 60
_PROOF = 4  # sure sightings; a car may pass for a person in fewer
_REMEMBERED_S = 5.0


@define
class Moment:
    """A frame, with the bodies found in it so far by id, and which of them others cover."""

    frame: Frame
    bodies: dict[int, Body] = Factory(dict)
    covered: set[int] = Factory(set)


@define
class Hindsight:
    """The last second's `moments`. Only those who prove to be people in it are passed on."""

    moments: deque[Moment] = Factory(deque)
    _proven_s: dict[int, float] = Factory(dict)  # by id: when they were last passed on

    def add(self, moment: Moment) -> Iterator[Detections]:
        """Hold the next frame, and let go of those that have waited long enough."""
        self.moments.append(moment)
        due_s = moment.frame.time_s - _HELD_S
        while len(self.moments) > _MOST_HELD or (
            len(self.moments) > _PROOF and self.moments[0].frame.time_s < due_s
        ):
            yield self._release()

    def flush(self) -> Iterator[Detections]:
        """Let go of the rest."""
        while self.moments:
            yield self._release()

    def _release(self) -> Detections:
        moment, people = self.moments[0], []
        now_s = moment.frame.time_s
        self._proven_s = {k: s for k, s in self._proven_s.items() if s > now_s - _REMEMBERED_S}
        for person, body in moment.bodies.items():
            if person in self._proven_s or self._is_proven(person):
                self._proven_s[person] = now_s
                whole = body.detection.whole and person not in moment.covered
                people.append(evolve(body.detection, id=person, whole=whole))
        return Detections.of(self.moments.popleft().frame, people)

    def _is_proven(self, person: int) -> bool:
        bodies = (moment.bodies[person] for moment in self.moments if person in moment.bodies)
        return sum(body.detection.confidence >= SURE for body in bodies) >= _PROOF
