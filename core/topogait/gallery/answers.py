"""From a decision to the answer that users read."""

from collections.abc import Sequence

import numpy as np
from attrs import frozen

from topogait.pipeline.batches import Span
from topogait.recognition.deciding import Decision
from topogait.results import Candidate, Identification, Verification
from topogait.values.arrays import Floats
from topogait.values.walks import NOMINAL_RATE_HZ

_OTHER_HEADING = 0.04  # in stride swing
_NOT_NEAR, _SHORT_S = 0.5, 1.8


@frozen(eq=False)
class Enrolled:
    """Everyone's names, and the stride swings of the headings that anyone is enrolled from."""

    names: Sequence[str]
    stride_swings: Floats


def identification(
    source: str, span: Span, enrolled: Enrolled, decision: Decision, top: int
) -> Identification:
    """Who it is, and the `top` likeliest people."""
    order = np.argsort(-decision.scores, kind="stable")[:top]
    candidates = tuple(
        Candidate(enrolled.names[k], round(float(decision.scores[k]), 4)) for k in order
    )
    rate = _rounded_up(decision.false_match_rate)
    advice = None if decision.identity else _advice(decision, enrolled.stride_swings)
    return Identification(source, span, decision.identity, candidates, rate, advice)


def verification(
    source: str, span: Span, enrolled: Enrolled, decision: Decision, name: str
) -> Verification:
    """Whether it is `name`. Nobody but the best candidate is accepted, at any rate."""
    score = round(float(decision.scores[enrolled.names.index(name)]), 4)
    rate = _rounded_up(decision.false_match_rate) if decision.claim.person.name == name else 1.0
    return Verification(source, span, name, decision.identity == name, score, rate)


def _advice(decision: Decision, stride_swings: Floats) -> str:
    probe, person = decision.claim.probe, decision.claim.person
    swings = np.array([[stretch.stride_swing] for stretch in probe])
    theirs = np.array([walk.stride_swing for walk in person.walks])
    if np.abs(swings - stride_swings).min() > _OTHER_HEADING:
        return "nobody is enrolled from this heading"
    if decision.false_match_rate > _NOT_NEAR:
        return "nobody enrolled comes near; if this is a member, enrol them from this camera"
    if np.abs(swings - theirs).min() > _OTHER_HEADING:
        return f"{person.name} is not enrolled from this heading"
    if sum(stretch.frame_count for stretch in probe) < _SHORT_S * NOMINAL_RATE_HZ:
        return "the walk is short; give a longer one, or several with --pool"
    if len(person.walks) == 1:
        return f"{person.name} has only one enrolled walk"
    return f"{person.name} comes near; enrol them in these clothes, or adapt to this camera"


def _rounded_up(rate: float) -> float:
    """To three figures, so that asking for the rate that was shown does give the name."""
    if rate <= 0:
        return 0.0
    step = 10.0 ** (np.floor(np.log10(rate)) - 2)
    return float(f"{np.ceil(rate / step - 1e-9) * step:.3g}")
