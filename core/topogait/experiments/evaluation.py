"""Runs trials: fits on what is enrolled, and notes how each probe fares."""

from collections.abc import Callable, Iterator, Sequence
from functools import cache, lru_cache
from itertools import chain, pairwise
from math import ceil
from typing import Any, TypeAlias

import numpy as np
from attrs import evolve, frozen

from topogait.experiments.features import StoredFeatures
from topogait.experiments.outcomes import ABSTAINED, POOLED, Findings, Outcome, ScoreMatrix, ranked
from topogait.recipes.recipe import Recipe
from topogait.recognition.classifying import Examples, FittedClassifier
from topogait.recognition.deciding import Recogniser
from topogait.recognition.embedding import embed, embed_probes
from topogait.recognition.matching import Templates, templates_of
from topogait.values.arrays import Floats
from topogait.values.signatures import Person, Probe
from topogait.values.trials import Record, Trial

Load: TypeAlias = Callable[[Record], Probe]
Answers: TypeAlias = Iterator[tuple[Floats, dict[str, Any]]]
"""Each probe's scores, with the fields of its `Outcome` that do not follow from them."""

_PROBES_PER_CHUNK = 256
_KEPT_IN_MEMORY, _LOADED_AT_ONCE = 1000, 32
_LARGEST_BATCH = 16


@frozen(eq=False)
class Batch:
    """Numbered trials, with the features that a worker needs to run them."""

    trials: Sequence[tuple[int, Trial]]
    features: StoredFeatures
    keeps_scores: bool


@frozen(eq=False)
class _Judge:
    """What answers probes: the truth that each column of scores stands for, and its walk."""

    truths: Sequence[str]
    answer: Callable[[Sequence[Probe]], Answers]
    walks: Sequence[Record] = ()


def batch_spans(trials: Sequence[Trial], workers: int) -> list[slice]:
    """Runs of trials whose walks fit in memory together. Neighbouring trials share most walks."""
    least = min(ceil(len(trials) / workers), _LARGEST_BATCH // 2)
    starts, held = [0], set[Record]()
    for number, trial in enumerate(trials):
        own = {*trial.enrolled, *trial.tested}
        held |= own
        # The last batches are smaller, so that the workers end together.
        most = min(max(ceil((len(trials) - starts[-1]) / workers), least), _LARGEST_BATCH)
        if number and (len(held) > _KEPT_IN_MEMORY or number - starts[-1] == most):
            starts.append(number)
            held = own
    return [slice(*span) for span in pairwise([*starts, len(trials)])]


def run_batch(recipe: Recipe, batch: Batch) -> Findings:
    """Run the trials, loading each walk's features once."""
    load, findings = _loader(recipe, batch.features), Findings()
    if not recipe.lacks_arrays("embedder"):
        recipe = recipe.with_plugin("embedder", None)
    for number, trial in batch.trials:
        enrolled = batch.features.usable(trial.enrolled)
        if trial.label:
            judge = _classifier(recipe, enrolled, load, trial.label)
        else:
            judge = _recogniser(recipe, enrolled, load, by_walk=trial.entries != "people")
        for group in dict.fromkeys([*trial.probes, *trial.strangers]):
            _test(judge, load, batch, number, trial, group, findings)
    return findings


def _loader(recipe: Recipe, features: StoredFeatures) -> Load:
    """Gives a record's features, embedded unless each trial has to fit the embedder."""

    def load(records: Sequence[Record]) -> list[Probe]:
        probes: list[Probe] = [features.load(record) for record in records]
        return probes if recipe.lacks_arrays("embedder") else embed_probes(recipe, probes)

    records = list(features.entries)
    if len(records) > _KEPT_IN_MEMORY:
        return lru_cache(_KEPT_IN_MEMORY)(lambda record: load([record])[0])
    chunks = (records[at : at + _LOADED_AT_ONCE] for at in range(0, len(records), _LOADED_AT_ONCE))
    return dict(zip(records, chain.from_iterable(map(load, chunks)), strict=True)).__getitem__


def _classifier(recipe: Recipe, enrolled: list[Record], load: Load, label: str) -> _Judge:
    labels, classes = np.unique([record[label] for record in enrolled], return_inverse=True)
    walks = [load(record)[0] for record in enrolled]
    people = np.array([record["subject"] for record in enrolled])
    recipe, examples = Examples(walks, classes, people, len(labels)).embedded(recipe)
    classifier, novelty = FittedClassifier.fit(recipe, examples), examples.novelty()

    def answer(probes: Sequence[Probe]) -> Answers:
        # Accuracy goes by the answer, so whatever is not a label counts as wrong.
        walks = embed(recipe, [probe[0] for probe in probes])
        for scores, trust in zip(classifier.scores(walks), novelty.trust(walks), strict=True):
            yield scores, {"answer": str(labels[scores.argmax()]) if trust else ABSTAINED}

    return _Judge(labels.tolist(), answer)


def _recogniser(recipe: Recipe, enrolled: list[Record], load: Load, *, by_walk: bool) -> _Judge:
    if not enrolled:
        return _Judge([], lambda _: iter(()))
    people = by_subject(enrolled)
    recogniser = Recogniser.fit(recipe, people, lambda name: person_of(people[name], load))

    @cache
    def ranker() -> Recogniser:
        """The same fit, with a template for each walk."""
        index, fitted = recogniser.templates.index, recogniser.recipe
        walks = (Person(r["subject"], embed(fitted, load(r))) for r in enrolled)
        templates = {str(k): each for k, each in enumerate(templates_of(index, walks))}
        return evolve(recogniser, templates=Templates.of(index, templates))

    def answer(probes: Sequence[Probe]) -> Answers:
        decisions = recogniser.decide(probes)
        rows = ranker().scores(probes) if by_walk else [each.scores for each in decisions]
        for scores, decision in zip(rows, decisions, strict=True):
            yield (
                scores,
                {
                    "identity": decision.identity,
                    "candidate": decision.claim.person.name,
                    "false_match_rate": decision.false_match_rate,
                },
            )

    if by_walk:
        return _Judge([record["subject"] for record in enrolled], answer, enrolled)
    return _Judge(recogniser.templates.names, answer)


def _test(
    judge: _Judge,
    load: Load,
    batch: Batch,
    number: int,
    trial: Trial,
    group: str,
    findings: Findings,
) -> None:
    """Put one group's members and strangers to the judge, and add how they fare to `findings`."""
    field, view = trial.label or "subject", _gallery_view(trial)
    truths, known = np.array(judge.truths), set(judge.truths)
    views = np.array([record.fields.get("view", "") for record in judge.walks])

    def counted(record: Record) -> Any:
        if trial.entries != "walks in other views":
            return slice(None)
        return (truths != record[field]) | (views != record["view"])

    def has_entry(record: Record) -> bool:
        if trial.entries != "walks in other views" or record[field] not in known:
            return record[field] in known
        return record[field] in truths[counted(record)]

    members = [record for record in trial.probes.get(group, ()) if record.path]
    if not trial.label:
        findings.unmatched.update(record.name for record in members if not has_entry(record))
        members = [record for record in members if has_entry(record)]
    strangers = {r: None for r in trial.strangers.get(group, ()) if r.path and known}
    usable = batch.features.usable([*members, *strangers])
    outcomes, rows = findings.outcomes.setdefault(group, []), []
    outcomes += [
        Outcome(record, number, view, record[field], is_stranger=record in strangers)
        for record in (*members, *strangers)
        if record not in batch.features.entries
    ]
    for start in range(0, len(usable), _PROBES_PER_CHUNK):
        chunk = usable[start : start + _PROBES_PER_CHUNK]
        answers = judge.answer([load(record) for record in chunk])
        for record, (row, fields) in zip(chunk, answers, strict=True):
            scores, names = row[kept := counted(record)], truths[kept]
            best: dict[str, Any] = {
                "answer": str(names[scores.argmax()]),
                "answer_score": float(scores.max()),
            }
            rank: dict[str, Any] = (
                {"is_stranger": True}
                if record in strangers
                else ranked(scores, names == record[field])
            )
            outcomes.append(Outcome(record, number, view, record[field], **best | rank | fields))
            rows += [row] if batch.keeps_scores else []
    if rows:
        entries = [record.name for record in judge.walks] or judge.truths
        probes = [record.name for record in usable]
        findings.matrices.append(
            ScoreMatrix(number, group, probes, entries, np.array(rows, np.float32))
        )


def _gallery_view(trial: Trial) -> str:
    views = {record.fields.get("view", "") for record in trial.enrolled if not trial.label}
    return POOLED if len(views) > 1 else "".join(views)


def by_subject(records: Sequence[Record]) -> dict[str, list[Record]]:
    """Each person's records."""
    groups: dict[str, list[Record]] = {}
    for record in records:
        groups.setdefault(record["subject"], []).append(record)
    return groups


def person_of(records: Sequence[Record], load: Load) -> Person:
    """The stretches of one person's records."""
    return Person(records[0]["subject"], [each for record in records for each in load(record)])
