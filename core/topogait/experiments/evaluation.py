"""Runs trials: fits on what is enrolled, and notes how each probe fares."""

from collections.abc import Callable, Iterator, Sequence

import numpy as np
from attrs import Factory, define, frozen

from topogait.errors import RecipeError
from topogait.experiments.cache import FeatureCache
from topogait.recipes.recipe import Recipe
from topogait.recognition.classifying import Examples, FittedClassifier
from topogait.recognition.deciding import Recogniser
from topogait.recognition.embedding import embed, is_trainable, trained
from topogait.values.arrays import Floats
from topogait.values.signatures import Person, Probe
from topogait.values.trials import Record, Trial

Scorer = Callable[[Sequence[Probe]], Floats]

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
    _trained: tuple[Sequence[Record], Recipe] | None = None

    def run(self, number: int, trial: Trial) -> None:
        enrolled = self._usable(trial.enrolled)
        names, score = (
            self._classifier(enrolled, trial.label)
            if trial.label
            else self._recogniser(enrolled, trial)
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

    def _scored(self, records: list[Record], score: Scorer) -> Iterator[tuple[Record, Floats]]:
        for start in range(0, len(records), _PROBES_PER_CHUNK):
            chunk = records[start : start + _PROBES_PER_CHUNK]
            yield from zip(chunk, score([self.cache.load(record) for record in chunk]), strict=True)

    def _classifier(self, enrolled: list[Record], label: str) -> tuple[Sequence[str], Scorer]:
        labels, classes = np.unique([record[label] for record in enrolled], return_inverse=True)
        walks = [self.cache.load(record)[0] for record in enrolled]
        people = np.array([record["subject"] for record in enrolled])
        recipe, examples = Examples(walks, classes, people, len(labels)).embedded(self.recipe)
        classifier = FittedClassifier.fit(recipe, examples)
        return labels.tolist(), lambda probes: classifier.scores(
            embed(recipe, [p[0] for p in probes])
        )

    def _recogniser(self, enrolled: list[Record], trial: Trial) -> tuple[Sequence[str], Scorer]:
        if not enrolled:
            return [], lambda probes: np.empty((len(probes), 0))
        is_trained = bool(trial.training) and is_trainable(self.recipe)
        if is_trained and (self._trained is None or self._trained[0] is not trial.training):
            training = _by_subject(self._usable(trial.training))
            people = (self._person(name, training) for name in training)
            self._trained = trial.training, trained(self.recipe, people)
        recipe = self._trained[1] if self._trained and is_trained else self.recipe
        records = _by_subject(enrolled)
        recogniser = Recogniser.fit(recipe, records, lambda name: self._person(name, records))
        return recogniser.templates.names, recogniser.scores

    def _person(self, name: str, records: dict[str, list[Record]]) -> Person:
        return Person(name, [each for record in records[name] for each in self.cache.load(record)])


def _by_subject(records: list[Record]) -> dict[str, list[Record]]:
    groups: dict[str, list[Record]] = {}
    for record in records:
        groups.setdefault(record["subject"], []).append(record)
    return groups
