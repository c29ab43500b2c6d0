"""Turns a tracker's scenes into events."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from math import inf
from typing import Any

from attrs import Factory, define

from topogait.errors import InputError
from topogait.gallery.gallery import Gallery
from topogait.model.model import Model
from topogait.monitoring.bags import BagWatch
from topogait.values.names import shown
from topogait.values.scenes import Scene
from topogait.values.walks import Walk

Event = dict[str, Any]

_LOOK_PERIOD_S = 0.4
_JUDGED_S = 2.4  # about two gait cycles
_EARLY_SHARE = 0.25  # of the false-match rate, for all looks before the one on leaving


@define
class _Followed:
    number: int
    due_s: float
    box: list[int] = Factory(list)  # the last in which they were whole
    entered: bool = False
    named_frame: int = -1  # the last that the gallery has judged
    labelled_s: float = -inf
    looks: int = 0
    identity: str | None = None
    said: dict[str, str | None] = Factory(dict)  # the last answer of the gallery and of each model


@define
class Watch:
    """Judges each walker once two gait cycles have been seen, and again as they go on and leave."""

    gallery: Gallery | None
    models: Sequence[Model]
    bags: BagWatch
    camera: str | None = None
    _followed: dict[int, _Followed] = Factory(dict)

    def step(self, scene: Scene) -> Iterator[tuple[Event, str]]:
        """The events of one scene, each with its walker's caption as of then."""
        now_s = scene.frame.time_s
        for number, part in scene.parts.items():
            if person := self._followed.get(number):
                yield from self._report(person, scene, part, is_complete=True)
        for sighting in scene.sightings:
            if (person := self._followed.get(sighting.track)) is None:
                person = _Followed(sighting.track, now_s + _LOOK_PERIOD_S)
                self._followed[sighting.track] = person
            if now_s >= person.due_s:
                walk = sighting.walk_so_far()
                is_judged = walk is not None and _walking_s(walk) >= _JUDGED_S
                is_long = walk is not None and walk.duration_s >= 2 * _JUDGED_S
                person.due_s = now_s + (_JUDGED_S if is_judged or is_long else _LOOK_PERIOD_S)
                yield from self._report(person, scene, walk, is_complete=False)
        for number, walk in scene.ended.items():
            if leaver := self._followed.pop(number, None):
                yield from self._report(leaver, scene, walk, is_complete=True)

    def _judge(
        self, person: _Followed, walk: Walk, *, is_complete: bool
    ) -> Iterator[tuple[str, Event]]:
        """Naming goes by the frames in which they walk, and labelling by all."""
        walking = walk.numbers[walk.stretches >= 0]
        if is_complete or (_walking_s(walk) >= _JUDGED_S and walking[-1] > person.named_frame):
            person.named_frame = walking.max(initial=-1)
            with suppress(InputError):  # too short or broken to judge, so far
                yield from self._identify(person, walk, leaving=is_complete)
        is_due = walk.times_s[-1] >= person.labelled_s + _JUDGED_S - _LOOK_PERIOD_S
        if is_complete or (walk.duration_s >= _JUDGED_S and is_due):
            person.labelled_s = walk.times_s[-1]
            with suppress(InputError):
                latest = walk[walk.times_s > walk.times_s[-1] - 1.5 * _JUDGED_S]
                yield from self._label(person, latest)

    def _report(
        self, person: _Followed, scene: Scene, walk: Walk | None, *, is_complete: bool
    ) -> Iterator[tuple[Event, str]]:
        found: list[tuple[str, Event]] = []
        if walk is not None:
            person.box = [round(side * scene.frame.pixel_size) for side in walk.boxes[-1].tolist()]
            if walk.duration_s >= _LOOK_PERIOD_S and not person.entered:
                person.entered = True
                found.append(("entered", {}))
            if person.entered:
                found += self._judge(person, walk, is_complete=is_complete)
        if person.entered and person.number not in self._followed:
            found.append(("left", {"identity": person.identity} if self.gallery else {}))
        labels = [text for source, text in person.said.items() if source and text]
        name = shown(person.identity) if "" in person.said else f"#{person.number}"
        for kind, details in found:
            event = {
                "event": kind,
                "track": person.number,
                "time_s": round(scene.frame.time_s, 2),
                "box": person.box,
            }
            yield event | details, ", ".join([name, *labels])

    def _identify(
        self, person: _Followed, walk: Walk, *, leaving: bool
    ) -> Iterator[tuple[str, Event]]:
        if self.gallery is None:
            return
        answer = self.gallery.match(walk, top=1, camera=self.camera)
        # Every look is a chance for a stranger, so the looks share the track's one rate.
        person.looks += 1
        share = 1 - _EARLY_SHARE if leaving else _EARLY_SHARE / 2**person.looks
        allowed = share * self.gallery.pipeline.recipe.decider.false_match_rate
        is_sure = answer.false_match_rate <= allowed or answer.identity == person.identity
        person.identity = answer.identity if is_sure else None
        if person.said.get("", "") != person.identity:
            person.said[""] = person.identity
            evidence = {
                "score": answer.candidates[0].score,
                "false_match_rate": answer.false_match_rate,
            }
            yield (
                "identified" if person.identity else "unknown",
                {"identity": person.identity, **evidence},
            )

    def _label(self, person: _Followed, walk: Walk) -> Iterator[tuple[str, Event]]:
        for model in self.models:
            answer, name = model.match(walk), str(model.path)
            if person.said.get(name, "") != answer.label:
                person.said[name] = answer.label
                details = {"model": name, "label": answer.label, "probability": answer.probability}
                yield "labelled", details | ({"reason": answer.reason} if answer.reason else {})
            chances = answer.probabilities
            if before := self.bags.observe(person.number, person.identity, walk, chances):
                earlier = {"track": before.track, "time_s": round(before.time_s, 2)}
                yield (
                    "alarm",
                    {
                        "alarm": "bag left",
                        "identity": person.identity or before.identity,
                        "seen_with_bag": earlier,
                    },
                )


def _walking_s(walk: Walk) -> float:
    return int((walk.stretches >= 0).sum()) * walk.frame_period_s
