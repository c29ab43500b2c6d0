"""Runs trials: fits on what is enrolled, and notes how each probe fares."""

from collections.abc import Callable, Iterator, Sequence

import numpy as np
from attrs import Factory, define, frozen

from topogait.errors import RecipeError
from topogait.experiments.cache import FeatureCache
from topogait.pipeline.teaching import teachable
from topogait.protocols import Matcher
from topogait.recipes.recipe import Recipe
from topogait.recognition.classifying import Examples, Learner
from topogait.recognition.matching import Lineup
from topogait.values.arrays import Floats
from topogait.values.signatures import Features, Person
from topogait.values.trials import Record, Trial

UNUSABLE = "(unusable)"
_PROBES_PER_CHUNK = 256
_IMPOSTORS_KEPT = 128


@frozen(eq=False)
class Outcome:
    """How one probe fared in one trial. An unusable one has no rank, and counts as wrong.

    Attributes
    ----------
    rank : int or None
        The place of the truth among the answers, from 1. Ties count against it.
    true_score : float
    other_scores : (n,) float
        The scores of wrong answers, or an even sample of them.
    """

    record: Record
    trial: int
    gallery_view: str
    truth: str
    answer: str = UNUSABLE
    rank: int | None = None
    true_score: float = np.nan
    answer_score: float = np.nan
    other_scores: Floats = Factory(lambda: np.empty(0, np.float32))


def check_trial(trial: Trial) -> None:
    """Refuse a protocol that would let a fit see what it is tested on."""
    probes = [record for group in trial.probes.values() for record in group]
    enrolled = {(record.path, record.frames) for record in trial.enrolled if record.path}
    for record in (record for record in probes if (record.path, record.frames) in enrolled):
        raise RecipeError(f"protocol: {record.path} is both enrolled and a probe")
    learned = {record["subject"] for record in (trial.enrolled if trial.label else trial.training)}
    for record in (record for record in probes if record["subject"] in learned):
        raise RecipeError(f"protocol: subject {record['subject']} is both learned from and tested")


@define
class Evaluation:
    """The outcomes of trials, by probe group.

    Attributes
    ----------
    unmatched : dict
        The probes that were left out of a trial because their person had no gallery entry.
    """

    recipe: Recipe
    cache: FeatureCache
    outcomes: dict[str, list[Outcome]] = Factory(dict)
    unmatched: dict[Record, None] = Factory(dict)
    _taught: tuple[Sequence[Record], Matcher] | None = None

    def run(self, number: int, trial: Trial) -> None:
        enrolled = self._usable(trial.enrolled)
        names, score = (
            self._classifier(enrolled, trial.label)
            if trial.label
            else self._lineup(enrolled, trial)
        )
        columns = {name: column for column, name in enumerate(names)}
        view = enrolled[0].fields.get("view", "") if enrolled and not trial.label else ""
        field = trial.label or "subject"
        for group, records in trial.probes.items():
            outcomes = self.outcomes.setdefault(group, [])
            present = [record for record in records if record.path]
            if not trial.label:
                self.unmatched |= dict.fromkeys(r for r in present if r[field] not in columns)
                present = [record for record in present if record[field] in columns]
            outcomes += [
                Outcome(r, number, view, r[field]) for r in present if r in self.cache.unusable
            ]
            for record, scores in self._scored(self._usable(present), score):
                truth, best = record[field], int(scores.argmax())
                own = scores[columns[truth]] if truth in columns else -np.inf
                others = np.delete(scores, columns.get(truth, [])).astype(np.float32)
                rank = 1 + int(np.count_nonzero(~(others < np.float32(own))))
                sample = others[:: 1 + len(others) // _IMPOSTORS_KEPT].copy()
                outcomes.append(
                    Outcome(
                        record, number, view, truth, names[best], rank, own, scores[best], sample
                    )
                )

    def _usable(self, records: Sequence[Record]) -> list[Record]:
        return [record for record in records if record.path and record not in self.cache.unusable]

    def _scored(
        self, records: list[Record], score: Callable[[Sequence[Features]], Floats]
    ) -> Iterator[tuple[Record, Floats]]:
        for start in range(0, len(records), _PROBES_PER_CHUNK):
            chunk = records[start : start + _PROBES_PER_CHUNK]
            yield from zip(chunk, score([self.cache.load(record) for record in chunk]), strict=True)

    def _classifier(
        self, enrolled: list[Record], label: str
    ) -> tuple[Sequence[str], Callable[[Sequence[Features]], Floats]]:
        labels, classes = np.unique([record[label] for record in enrolled], return_inverse=True)
        walks = [self.cache.load(record) for record in enrolled]
        people = np.array([record["subject"] for record in enrolled])
        return labels.tolist(), Learner.fit(
            self.recipe, Examples(walks, classes, people, len(labels))
        ).scores

    def _lineup(
        self, enrolled: list[Record], trial: Trial
    ) -> tuple[Sequence[str], Callable[[Sequence[Features]], Floats]]:
        if not enrolled:
            return [], lambda probes: np.empty((len(probes), 0))
        matcher = self.recipe.matcher
        if trial.training:
            if self._taught is None or self._taught[0] is not trial.training:
                teachers = _by_subject(self._usable(trial.training))
                people = (self._person(name, teachers) for name in teachers)
                pupil = teachable(self.recipe)
                self._taught = trial.training, pupil.taught(pupil.learn(people))
            matcher = self._taught[1]
        records = _by_subject(enrolled)
        lineup = Lineup.fit(matcher, records, lambda name: self._person(name, records))
        return lineup.names, lineup.scores

    def _person(self, name: str, records: dict[str, list[Record]]) -> Person:
        return Person(name, [self.cache.load(record) for record in records[name]])


def _by_subject(records: list[Record]) -> dict[str, list[Record]]:
    groups: dict[str, list[Record]] = {}
    for record in records:
        groups.setdefault(record["subject"], []).append(record)
    return groups
