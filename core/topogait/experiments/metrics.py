"""Figures from outcomes, in per cent, with 95 % intervals from resampling people."""

from collections import Counter
from collections.abc import Hashable, Sequence
from typing import Any

import numpy as np
from attrs import frozen

from topogait.experiments.evaluation import Outcome
from topogait.values.arrays import Floats, Ints

_RESAMPLES = 1000
_THRESHOLDS = 400
_CMC_RANKS = 20


@frozen
class Figure:
    """A value with its confidence interval."""

    value: float
    low: float
    high: float

    def __str__(self) -> str:
        return f"{self.value:.1f} ({self.low:.1f}-{self.high:.1f})"


@frozen
class Scores:
    """All that is measured of one group of probes.

    Attributes
    ----------
    figures : dict of str to Figure
    cmc : list of float
        Rank-k for k from 1.
    views : dict
        Rank-1 by the gallery's view and then the probe's.
    confusion : dict
        Counts by true label and then answer.
    """

    probes: int
    unusable: int
    figures: dict[str, Figure]
    cmc: list[float]
    views: dict[str, dict[str, float]]
    confusion: dict[str, dict[str, int]]


class _Resampling:
    """Row 0 of `weights` counts each person once, and every other row is one resample."""

    def __init__(self, outcomes: Sequence[Outcome], seed: int) -> None:
        self.people = _codes([outcome.record["subject"] for outcome in outcomes])
        count = self.people.max() + 1
        draws = np.random.default_rng(seed).multinomial(
            count, np.full(count, 1 / count), _RESAMPLES
        )
        self.weights = np.vstack([np.ones(count), draws])

    def totals(self, people: Ints, columns: Ints, amounts: Any, width: int) -> Floats:
        """The (resamples, width) sums of amounts that each belong to a person and a column."""
        sums = np.bincount(people * width + columns, amounts, self.weights.shape[1] * width)
        return self.weights @ sums.reshape(-1, width)  # type: ignore[no-any-return]

    def mean_of_cells(self, right: Any, cells: Ints, people: Ints | None = None) -> Figure:
        """The share that is right, in each cell, averaged over the cells."""
        people = self.people if people is None else people
        hits, counts = (self.totals(people, cells, a, cells.max() + 1) for a in (right, None))
        return _figure((hits / counts.clip(min=1)).sum(axis=1) / (counts > 0).sum(axis=1))


def identification_scores(outcomes: Sequence[Outcome], seed: int) -> Scores:
    """Rank-k as the mean over pairs of views, ALS and the equal error rate."""
    resampling, ranks = _Resampling(outcomes, seed), _ranks(outcomes)
    pairs = [(o.gallery_view, o.record.fields.get("view", "")) for o in outcomes]
    cells = _codes(pairs)
    figures = {f"rank-{k}": resampling.mean_of_cells(ranks <= k, cells) for k in (1, 5)}

    # ALS counts a person as found if any of their probes in a trial is.
    sittings = _codes([(o.trial, o.truth, pair) for o, pair in zip(outcomes, pairs, strict=True)])
    _, first = np.unique(sittings, return_index=True)
    found = np.bincount(sittings, ranks == 1) > 0
    figures["ALS"] = resampling.mean_of_cells(found, cells[first], resampling.people[first])
    if any(len(outcome.other_scores) for outcome in outcomes):
        figures["EER"] = _equal_error_rate(outcomes, resampling)

    by_rank = [
        100 * np.bincount(cells, ranks <= k) / np.bincount(cells) for k in range(1, _CMC_RANKS + 1)
    ]
    views: dict[str, dict[str, float]] = {}
    for (gallery, probe), cell in sorted(dict(zip(pairs, cells, strict=True)).items()):
        views.setdefault(gallery, {})[probe] = round(float(by_rank[0][cell]), 3)
    cmc = [round(float(shares.mean()), 3) for shares in by_rank]
    return Scores(len(outcomes), int(np.isinf(ranks).sum()), figures, cmc, views, {})


def classification_scores(outcomes: Sequence[Outcome], seed: int) -> Scores:
    """Balanced and plain accuracy, and the confusion matrix."""
    resampling = _Resampling(outcomes, seed)
    right = np.array([outcome.answer == outcome.truth for outcome in outcomes])
    labels = _codes([outcome.truth for outcome in outcomes])
    figures = {
        "balanced accuracy": resampling.mean_of_cells(right, labels),
        "accuracy": resampling.mean_of_cells(right, np.zeros_like(labels)),
    }
    counts = Counter((outcome.truth, outcome.answer) for outcome in outcomes)
    truths = sorted({truth for truth, _ in counts})
    answers = [*truths, *sorted({answer for _, answer in counts} - {*truths})]
    confusion = {truth: {answer: counts[truth, answer] for answer in answers} for truth in truths}
    return Scores(len(outcomes), int(np.isinf(_ranks(outcomes)).sum()), figures, [], {}, confusion)


def _equal_error_rate(outcomes: Sequence[Outcome], resampling: _Resampling) -> Figure:
    """Where the shares of rejected members and of accepted others cross, among usable probes."""
    usable = np.isfinite(_ranks(outcomes))
    genuine = np.array([outcome.true_score for outcome in outcomes], np.float32)[usable]
    impostor = np.concatenate([outcome.other_scores for outcome in outcomes])
    owners = np.repeat(resampling.people, [len(outcome.other_scores) for outcome in outcomes])
    # Closely spaced where the two kinds of score meet.
    shares = np.linspace(0, 1, _THRESHOLDS) ** 3
    thresholds = np.unique(
        [
            np.quantile(genuine, shares, method="lower"),
            np.quantile(impostor, 1 - shares, method="lower"),
        ]
    )

    def share_below(scores: Floats, people: Ints) -> Floats:
        bins = np.searchsorted(thresholds, scores, side="right")
        below = resampling.totals(people, bins, None, len(thresholds) + 1).cumsum(axis=1)
        return below / below[:, -1:].clip(min=1)  # type: ignore[no-any-return]

    rejected, accepted = (
        share_below(genuine, resampling.people[usable]),
        1 - share_below(impostor, owners),
    )
    crossing = np.abs(rejected - accepted).argmin(axis=1)[:, None]
    return _figure(np.take_along_axis(rejected + accepted, crossing, axis=1)[:, 0] / 2)


def _figure(shares: Floats) -> Figure:
    return Figure(
        *(round(100 * float(v), 3) for v in (shares[0], *np.quantile(shares[1:], (0.025, 0.975))))
    )


def _ranks(outcomes: Sequence[Outcome]) -> Floats:
    return np.array([outcome.rank or np.inf for outcome in outcomes], float)


def _codes(keys: Sequence[Hashable]) -> Ints:
    """Number distinct keys from 0."""
    numbers: dict[Hashable, int] = {}
    return np.array([numbers.setdefault(key, len(numbers)) for key in keys])
