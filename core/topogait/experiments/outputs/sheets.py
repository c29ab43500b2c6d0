"""An experiment as CSV: its figures, its probes, its comparisons and its curves."""

import json
import math
from collections.abc import Iterator, Sequence

import attrs

from topogait.experiments.outcomes import ABSTAINED, Outcome
from topogait.experiments.results import Results, Row
from topogait.experiments.running import Run

Lines = Iterator[Sequence[object]]

FIGURES = "variant,probes,metric,value,low,high,count,unusable,seed,versions,recipe"
PROBES = "variant,split,seed,trial,probes,source,role,gallery_view,truth,answer,rank,decision"
COMPARISONS = "variant,baseline,probes,metric,people,difference,low,high,p_value,p_uncorrected"
CURVES = "variant,split,probes,false_match_rate,members_named,strangers_named"
_OF_OUTCOMES = ("identity", "false_match_rate", "answer_score", "true_score")


def figure_lines(results: Results) -> Lines:
    """Each figure of each row, with all that is needed to repeat it."""
    yield [*FIGURES.split(","), "sweeps", "split", "seed_deviation"]
    for split, row in _rows(results):
        scores, seeds = row.scores, " ".join(map(str, row.seeds))
        provenance = [seeds, *map(json.dumps, (results.versions, row.recipe, row.sweeps)), split]
        lines = [(name, *attrs.astuple(figure)) for name, figure in scores.figures.items()]
        lines += [
            (f"rank-1, gallery {gallery}, probe {probe}", value, "", "")
            for gallery, by_probe in scores.views.items()
            for probe, value in by_probe.items()
            if gallery
        ]
        for line in lines:
            is_of_strangers = line[0] == "strangers named"
            counts = (scores.strangers, "") if is_of_strangers else (scores.probes, scores.unusable)
            yield [row.variant, row.group, *line, *counts, *provenance, row.deviations.get(line[0])]


def probe_lines(runs: Sequence[Run]) -> Lines:
    """Each probe in each trial of each variant, with its fields."""
    columns = [*PROBES.split(","), *_OF_OUTCOMES]
    records = (record for run in runs for record in run.plan.dataset.records)
    fields = list(dict.fromkeys(field for record in records for field in record.fields))
    yield [*columns, *(f"data.{field}" if field in columns else field for field in fields)]
    for run in runs:
        plan, is_labelled = run.plan, bool(run.plan.trials[0].label)
        for group, outcomes in run.outcomes.items():
            for each in outcomes:
                role = "" if is_labelled else "stranger" if each.is_stranger else "member"
                numbers = (each.false_match_rate, each.answer_score, each.true_score)
                yield [
                    *(plan.label, plan.split, plan.recipe.seed, each.trial, group),
                    *(each.record.name, role, each.gallery_view, each.truth),
                    each.answer if each.is_usable else None,
                    *(each.rank, _decision(each, is_labelled), each.identity),
                    *(float(f"{n:.6g}") if math.isfinite(n) else None for n in numbers),
                    *map(each.record.fields.get, fields),
                ]


def comparison_lines(results: Results) -> Lines:
    """Each variant against the first."""
    yield COMPARISONS.split(",")
    yield from map(attrs.astuple, results.comparisons)


def curve_lines(results: Results) -> Lines:
    """Members and strangers named, at each false-match rate."""
    yield CURVES.split(",")
    for split, row in _rows(results):
        for point in row.scores.curve:
            yield [row.variant, split, row.group, *point.values()]


def _rows(results: Results) -> list[tuple[str, Row]]:
    return [("test", row) for row in results.rows] + [("validation", r) for r in results.validation]


def _decision(outcome: Outcome, is_labelled: bool) -> str:
    if not outcome.is_usable:
        return "unusable"
    if outcome.answer == ABSTAINED:
        return "abstained"
    if is_labelled:
        return "right" if outcome.answer == outcome.truth else "wrong"
    if outcome.identity is None:
        return "unknown"
    return "named" if outcome.identity == outcome.truth else "misnamed"
