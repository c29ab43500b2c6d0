"""Whether a variant differs from the first by more than the choice of people explains."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import product

import numpy as np
from attrs import evolve

from topogait.experiments.metrics import Tally, tallies
from topogait.experiments.outcomes import Outcome
from topogait.experiments.results import Comparison
from topogait.values.arrays import Floats

Groups = Mapping[str, Sequence[Outcome]]

_NAMING = ("members named", "strangers named")
_EXACT_UP_TO = 14  # people who differ
_FLIPS, _FLIPS_AT_ONCE = 20_000, 1000


def compare(variants: Mapping[str, Groups], seed: int, *, labelled: bool) -> list[Comparison]:
    """Each variant against the first, on the people whom both tested.

    The p-values are corrected together (Holm, "A simple sequentially rejective multiple test
    procedure", 1979).
    """
    (baseline, theirs), *others = variants.items()
    comparisons = [
        Comparison(label, baseline, group, metric, *_paired(one, other, seed))
        for label, ours in others
        for group in ours
        for metric, one, other in _pairs(ours[group], theirs.get(group, ()), labelled)
    ]
    corrected = holm([each.p_uncorrected for each in comparisons])
    return [evolve(each, p_value=p) for each, p in zip(comparisons, corrected, strict=True)]


def holm(p_values: Sequence[float]) -> list[float]:
    """The p-values, raised so that the chance of any false finding is as they say."""
    order = np.argsort(p_values)
    corrected = np.empty(len(order))
    corrected[order] = np.maximum.accumulate(np.sort(p_values) * np.arange(len(order), 0, -1))
    return [float(f"{p:.4g}") for p in corrected.clip(max=1)]


def _pairs(
    ours: Sequence[Outcome], theirs: Sequence[Outcome], labelled: bool
) -> Iterator[tuple[str, Tally, Tally]]:
    """The chief figure and, where there are strangers, who is named."""
    shared = set.intersection(
        *({(o.record["subject"], o.is_stranger) for o in side} for side in (ours, theirs))
    )
    if all(is_stranger for _, is_stranger in shared):
        return
    one, other = (
        tallies(
            [o for o in side if (o.record["subject"], o.is_stranger) in shared], labelled=labelled
        )
        for side in (ours, theirs)
    )
    has_strangers = _NAMING[1] in one and _NAMING[1] in other
    for metric in (next(iter(one)), *(_NAMING if has_strangers else ())):
        yield metric, one[metric], other[metric]


def _paired(one: Tally, other: Tally, seed: int) -> tuple[int, float, float, float, float, float]:
    """The people, the difference in points with its interval, and its p-value twice."""
    from scipy.special import stdtrit

    subjects = [o.record["subject"] for o in (*one.outcomes, *other.outcomes)]
    people = np.unique(subjects, return_inverse=True)[1]
    shares = np.concatenate([one.weights, other.weights])
    gains = np.concatenate([one.amounts * one.weights, -other.amounts * other.weights])
    by_person, count = np.bincount(people, gains).astype(float), people.max() + 1
    difference = by_person.sum()
    # Each side's own mean is taken out, since the sides may weigh a person differently.
    means = np.repeat(
        [one.amounts @ one.weights, -other.amounts @ other.weights],
        [len(one.outcomes), len(other.outcomes)],
    )
    residuals = np.bincount(people, gains - means * shares)
    # Half a probe either way (Agresti and Min, 2005) leaves doubt where all people agree.
    walks = len({outcome.record.name for outcome in one.outcomes})
    variance = residuals @ residuals * count / max(count - 1, 1) + 1 / walks**2
    reach = stdtrit(count - 1, 0.975) * np.sqrt(variance) if count > 1 else 2
    ends = 100 * np.clip([difference, difference - reach, difference + reach], -1, 1)
    value, low, high = (round(float(end), 3) + 0.0 for end in ends)
    p_value = _sign_flip_test(by_person, seed)
    return int(count), value, low, high, p_value, p_value


def _sign_flip_test(differences: Floats, seed: int) -> float:
    """The chance of so large a sum, if each person could as well have differed the other way."""
    differences = differences[np.abs(differences) > 1e-12]
    observed = abs(differences.sum()) - 1e-12
    if len(differences) <= _EXACT_UP_TO:
        signs = np.array(list(product((-1, 1), repeat=len(differences))))
        return float((np.abs(signs @ differences) >= observed).mean())
    random, extreme = np.random.default_rng(seed), 0
    for _ in range(_FLIPS // _FLIPS_AT_ONCE):
        signs = random.choice((-1.0, 1.0), (_FLIPS_AT_ONCE, len(differences)))
        extreme += int(np.count_nonzero(np.abs(signs @ differences) >= observed))
    return (extreme + 1) / (_FLIPS + 1)
