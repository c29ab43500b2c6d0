"""Figures from outcomes, in per cent."""

from collections import Counter
from collections.abc import Sequence

import numpy as np
from attrs import Factory, frozen

from topogait.experiments.intervals import Figure, Resampling, codes
from topogait.experiments.outcomes import POOLED, Outcome
from topogait.values.arrays import Array, Floats, Ints

__all__ = ["Figure", "Scores", "classification_scores", "identification_scores", "tallies"]

_THRESHOLDS = 400
_CMC_RANKS = 20
_RATES = (0, 1e-4, 2e-4, 5e-4, 0.001, 0.002, 0.005, 0.01, 0.02, 0.03, 0.05, 0.1, 0.2, 0.3, 0.5, 1)


@frozen
class Scores:
    """All that is measured of one group of probes.

    Attributes
    ----------
    probes, unusable : int
        How many were of members, or of any label, and how many of those could not be described.
    figures : dict of str to Figure
    cmc : list of float
        Rank-k for k from 1.
    views : dict
        Rank-1 by the gallery's view and then the probe's.
    confusion : dict
        Counts by true label and then answer.
    strangers : int
        How many usable probes were of people who were not enrolled.
    curve : list of dict
        With strangers: ``members_named`` and ``strangers_named`` at each ``false_match_rate``.
    """

    probes: int
    unusable: int
    figures: dict[str, Figure]
    cmc: list[float]
    views: dict[str, dict[str, float]]
    confusion: dict[str, dict[str, int]]
    strangers: int = 0
    curve: list[dict[str, float]] = Factory(list)


@frozen(eq=False)
class Tally:
    """What each outcome adds to a figure, from 0 to 1. The figure is the mean of cells' means."""

    outcomes: Sequence[Outcome]
    amounts: Floats
    cells: Ints

    @property
    def weights(self) -> Floats:
        """Each outcome's share of the figure."""
        counts = np.bincount(self.cells)
        return 1 / (counts[self.cells] * len(counts))

    def figure(self, seed: int) -> Figure:
        return _resampling(self.outcomes, seed).mean_of_cells(self.amounts, self.cells)


def tallies(outcomes: Sequence[Outcome], *, labelled: bool) -> dict[str, Tally]:
    """The figures that are means over probes, by name, with the chief one first."""
    if labelled:
        right = np.array([outcome.answer == outcome.truth for outcome in outcomes], float)
        labels = codes([outcome.truth for outcome in outcomes])
        return {
            "balanced accuracy": Tally(outcomes, right, labels),
            "accuracy": Tally(outcomes, right, np.zeros_like(labels)),
        }
    members = [outcome for outcome in outcomes if not outcome.is_stranger]
    cells, ranks = _cells(members), _ranks(members)
    amounts = {
        "rank-1": ranks <= 1,
        "rank-5": ranks <= 5,
        "mAP": [outcome.precision for outcome in members],
        "mINP": [outcome.inverse_penalty for outcome in members],
        "members named": [outcome.identity == outcome.truth for outcome in members],
    }
    found = {name: Tally(members, np.array(each, float), cells) for name, each in amounts.items()}
    # One that is refused would lower the share without showing any judgement.
    if strangers := [o for o in outcomes if o.is_stranger and o.is_usable]:
        named = np.array([outcome.identity is not None for outcome in strangers], float)
        found["strangers named"] = Tally(strangers, named, _cells(strangers))
    return found


def identification_scores(outcomes: Sequence[Outcome], seed: int) -> Scores:
    """Ranks and names as means over pairs of views, ALS and the equal error rate."""
    means = tallies(outcomes, labelled=False)
    members, cells = means["rank-1"].outcomes, means["rank-1"].cells
    resampling, ranks = _resampling(members, seed), _ranks(members)
    figures = {name: means[name].figure(seed) for name in ("rank-1", "rank-5")}

    # ALS counts a person as found if any of their probes in a trial is.
    pairs = [(o.gallery_view, o.record.fields.get("view", "")) for o in members]
    sittings = codes([(o.trial, o.truth, pair) for o, pair in zip(members, pairs, strict=True)])
    _, first = np.unique(sittings, return_index=True)
    found = np.bincount(sittings, ranks == 1) > 0
    figures["ALS"] = resampling.mean_of_cells(found, cells[first], resampling.people[first])
    if any(len(outcome.other_scores) for outcome in members):
        figures["EER"] = _equal_error_rate(members, resampling)
    figures |= {name: tally.figure(seed) for name, tally in means.items() if name not in figures}

    by_pair = codes(pairs)
    shares = 100 * np.bincount(by_pair, ranks == 1) / np.bincount(by_pair)
    views: dict[str, dict[str, float]] = {}
    for (gallery, probe), code in sorted(dict(zip(pairs, by_pair, strict=True)).items()):
        views.setdefault(gallery, {})[probe] = round(float(shares[code]), 3)
    cmc = [_per_cent(means["rank-1"], ranks <= k) for k in range(1, _CMC_RANKS + 1)]
    scores = (len(members), int(np.isinf(ranks).sum()), figures, cmc, views)
    if strangers := means.get("strangers named"):
        return Scores(*scores, {}, len(strangers.outcomes), _curve(means["rank-1"], strangers))
    return Scores(*scores, {})


def classification_scores(outcomes: Sequence[Outcome], seed: int) -> Scores:
    """Balanced and plain accuracy, and the confusion matrix."""
    figures = {name: each.figure(seed) for name, each in tallies(outcomes, labelled=True).items()}
    counts = Counter((outcome.truth, outcome.answer) for outcome in outcomes)
    truths = sorted({truth for truth, _ in counts})
    answers = [*truths, *sorted({answer for _, answer in counts} - {*truths})]
    confusion = {truth: {answer: counts[truth, answer] for answer in answers} for truth in truths}
    unusable = sum(not outcome.is_usable for outcome in outcomes)
    return Scores(len(outcomes), unusable, figures, [], {}, confusion)


def _curve(members: Tally, strangers: Tally) -> list[dict[str, float]]:
    """Who would be named if the decider were given other rates."""
    own = [o.false_match_rate if o.candidate == o.truth else np.inf for o in members.outcomes]
    others = [outcome.false_match_rate for outcome in strangers.outcomes]
    return [
        {
            "false_match_rate": rate,
            "members_named": _per_cent(members, np.less_equal(own, rate)),
            "strangers_named": _per_cent(strangers, np.less_equal(others, rate)),
        }
        for rate in _RATES
    ]


def _equal_error_rate(outcomes: Sequence[Outcome], resampling: Resampling) -> Figure:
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
        return below / below[:, -1:]  # type: ignore[no-any-return]

    rejected, accepted = (
        share_below(genuine, resampling.people[usable]),
        1 - share_below(impostor, owners),
    )
    crossing = np.abs(rejected - accepted).argmin(axis=1)[:, None]
    rates = np.take_along_axis(rejected + accepted, crossing, axis=1) / 2
    return resampling.figure(rates, resampling.weights.sum(axis=1, keepdims=True))


def _resampling(outcomes: Sequence[Outcome], seed: int) -> Resampling:
    return Resampling([outcome.record["subject"] for outcome in outcomes], seed)


def _cells(outcomes: Sequence[Outcome]) -> Ints:
    """Pairs of views count alike. Against a gallery of several views, probes do."""
    return codes(
        [
            o.gallery_view == POOLED or (o.gallery_view, o.record.fields.get("view"))
            for o in outcomes
        ]
    )


def _per_cent(tally: Tally, amounts: Array) -> float:
    return round(100 * float(tally.weights @ amounts), 3)


def _ranks(outcomes: Sequence[Outcome]) -> Floats:
    return np.array([outcome.rank or np.inf for outcome in outcomes], float)
