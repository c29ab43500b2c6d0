"""From a decision to the answer that users read."""

from collections.abc import Sequence

import numpy as np

from topogait.pipeline.batches import Span
from topogait.recognition.deciding import Decision
from topogait.results import Candidate, Identification, Verification


def identification(
    source: str, span: Span, names: Sequence[str], decision: Decision, top: int
) -> Identification:
    """Who it is, and the `top` likeliest of `names`."""
    order = np.argsort(-decision.scores, kind="stable")[:top]
    candidates = tuple(Candidate(names[k], round(float(decision.scores[k]), 4)) for k in order)
    rate = _rounded_up(decision.false_match_rate)
    return Identification(source, span, decision.identity, candidates, rate, None)


def verification(
    source: str, span: Span, names: Sequence[str], decision: Decision, name: str
) -> Verification:
    """Whether it is `name`. Nobody but the best candidate is accepted, at any rate."""
    score = round(float(decision.scores[names.index(name)]), 4)
    rate = _rounded_up(decision.false_match_rate) if decision.claim.person.name == name else 1.0
    return Verification(source, span, name, decision.identity == name, score, rate)


def _rounded_up(rate: float) -> float:
    """To three figures, so that asking for the rate that was shown does give the name."""
    if rate <= 0:
        return 0.0
    step = 10.0 ** (np.floor(np.log10(rate)) - 2)
    return float(f"{np.ceil(rate / step - 1e-9) * step:.3g}")
