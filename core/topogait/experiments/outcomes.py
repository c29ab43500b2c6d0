"""How probes fare in trials."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from attrs import Factory, frozen

from topogait.values.arrays import Bools, Floats
from topogait.values.trials import Record

UNUSABLE = "(unusable)"
ABSTAINED = "(abstained)"
POOLED = "all"
"""The view of a gallery that holds several."""

_IMPOSTORS_KEPT = 128


@frozen(eq=False)
class Outcome:
    """How one probe fared in one trial. An unusable one has no rank, and counts as wrong.

    Attributes
    ----------
    answer : str
        The best candidate, or the classifier's label.
    rank : int or None
        The place of the first right entry, from 1. Ties count against it. A stranger has none.
    true_score : float
    other_scores : (n,) float
        The scores of wrong entries, or an even sample of them.
    precision, inverse_penalty : float
        The average precision over the right entries, and the precision at the last of them.
    identity : str or None
        The name that the decider gave.
    false_match_rate : float
        The least rate at which it would name `candidate`, the best of the people.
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
    precision: float = 0.0
    inverse_penalty: float = 0.0
    identity: str | None = None
    candidate: str | None = None
    false_match_rate: float = np.nan
    is_stranger: bool = False

    @property
    def is_usable(self) -> bool:
        return self.answer != UNUSABLE


def ranked(scores: Floats, is_own: Bools) -> dict[str, Any]:
    """The fields of an `Outcome` that follow from a probe's scores and which entries are right."""
    others = scores[~is_own].astype(np.float32)
    own = np.sort(scores[is_own])[::-1] if is_own.any() else np.array([-np.inf])
    found = np.arange(1, len(own) + 1)
    places = found + np.count_nonzero(~(others < own.astype(np.float32)[:, None]), axis=1)
    return {
        "rank": int(places[0]),
        "true_score": float(own[0]),
        "other_scores": others[:: 1 + len(others) // _IMPOSTORS_KEPT].copy(),
        "precision": float((found / places).mean()),
        "inverse_penalty": float(found[-1] / places[-1]),
    }


@frozen(eq=False)
class ScoreMatrix:
    """The (probes, entries) scores of one group in one trial, with the names of both."""

    trial: int
    group: str
    probes: Sequence[str]
    entries: Sequence[str]
    scores: Floats


@frozen(eq=False)
class Findings:
    """What some trials gave.

    Attributes
    ----------
    outcomes : dict
        By group of probes.
    unmatched : set of str
        The probes that were left out of a trial because their person had no gallery entry.
    matrices : list of ScoreMatrix
    """

    outcomes: dict[str, list[Outcome]] = Factory(dict)
    unmatched: set[str] = Factory(set)
    matrices: list[ScoreMatrix] = Factory(list)
