"""From runs to rows: figures, means over seeds, the worst mistakes, and what was left out."""

import re
from collections.abc import Iterator, Sequence
from statistics import fmean, stdev

from attrs import evolve

from topogait.experiments.metrics import classification_scores, identification_scores
from topogait.experiments.outcomes import Outcome
from topogait.experiments.plans import uses_of
from topogait.experiments.results import Mistake, Row, Skipped, summarised
from topogait.experiments.running import Run
from topogait.recognition.embedding import embedder_of

_MISTAKES_LISTED = 15


def seedless(label: str) -> str:
    """The label that a variant shares with those that differ from it only in their seed."""
    return re.sub(r"(^| )seed=\S+", r"\1seed=mean", label)


def by_variant(runs: Sequence[Run]) -> dict[str, list[Run]]:
    """The runs that differ only in their seed, under one label."""
    groups: dict[str, list[Run]] = {}
    for run in runs:
        groups.setdefault(seedless(run.plan.label), []).append(run)
    return {label if len(same) > 1 else same[0].plan.label: same for label, same in groups.items()}


def pooled(runs: Sequence[Run]) -> dict[str, list[Outcome]]:
    """The outcomes of several runs by group, with each run's trials numbered apart."""
    groups: dict[str, list[Outcome]] = {}
    first = 0
    for run in runs:
        for group, outcomes in run.outcomes.items():
            moved = [evolve(o, trial=first + o.trial) for o in outcomes] if first else outcomes
            groups.setdefault(group, []).extend(moved)
        first += len(run.plan.trials)
    return {group: each for group, each in groups.items() if not all(o.is_stranger for o in each)}


def rows_of(runs: Sequence[Run]) -> list[Row]:
    """A row for each run and group of probes, and after a sweep's seeds a row for their mean."""
    rows = []
    for label, same in by_variant(runs).items():
        singles = [row for run in same for row in _rows(run.plan.label, [run])]
        rows += singles
        for mean in _rows(label, same) if len(same) > 1 else ():
            figures = [row.scores.figures for row in singles if row.group == mean.group]
            deviations = {
                name: round(stdev(values), 3)
                for name in mean.scores.figures
                if len(values := [each[name].value for each in figures if name in each]) > 1
            }
            rows.append(evolve(mean, deviations=deviations))
    return rows


def best_variant(rows: Sequence[Row]) -> str:
    """The highest mean chief figure. Ties go to who is named, and then to the first listed."""
    merits: dict[str, list[tuple[float, float]]] = {}
    for row in summarised(rows):
        values = {name: figure.value for name, figure in row.scores.figures.items()}
        naming = values.get("members named", 0) - values.get("strangers named", 0)
        merit = next(iter(values.values())), naming if row.scores.strangers else 0
        merits.setdefault(row.variant, []).append(merit)
    return max(merits, key=lambda label: [*map(fmean, zip(*merits[label], strict=True))])


def skipped_in(run: Run) -> Iterator[Skipped]:
    """The walks that took no part, or counted as wrong."""
    label, dataset, used = run.plan.label, run.plan.dataset, uses_of(run.plan.trials)
    for record in dataset.records:
        if not record.path and record in used:
            yield Skipped(label, record.name, "missing", "most other people have this walk")
        elif record in run.unusable:
            yield Skipped(label, record.name, "unusable", run.unusable[record])
        elif record.name in run.unmatched:
            reason = f"subject {record['subject']} has no usable walk in a gallery"
            yield Skipped(label, record.name, "no gallery entry", reason)
    for subject in dataset.absent:
        yield Skipped(label, f"subject={subject}", "missing", "the partition names this person")
    for path in dataset.strays:
        yield Skipped(label, path, "outside the layout", "its path does not fit the pattern")


def _rows(label: str, runs: Sequence[Run]) -> Iterator[Row]:
    plan, seeds = runs[0].plan, [run.plan.recipe.seed for run in runs]
    measure = classification_scores if plan.trials[0].label else identification_scores
    as_run = {**plan.recipe.document, **({} if embedder_of(plan.recipe) else {"embedder": None})}
    for group, outcomes in pooled(runs).items():
        scores = measure(outcomes, seeds[0])
        yield Row(label, group, scores, _worst(outcomes), as_run, runs[0].sweeps, seeds)


def _worst(outcomes: Sequence[Outcome]) -> list[Mistake]:
    wrong = [o for o in outcomes if o.rank and o.rank > 1 and o.true_score > -float("inf")]
    worst: dict[str, Mistake] = {}
    for o in sorted(wrong, key=lambda o: o.true_score - o.answer_score):
        margin, name = round(float(o.answer_score - o.true_score), 4), o.record.name
        worst.setdefault(name, Mistake(name, o.truth, o.answer, o.rank or 0, margin))
    return list(worst.values())[:_MISTAKES_LISTED]
