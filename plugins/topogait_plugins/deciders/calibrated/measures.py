"""What is measured of a claim. Distances are logs, from that between two stand-ins."""

from functools import cache
from math import log
from typing import Any, NamedTuple

import numpy as np

from topogait import Arrays, Claim, Features, Person
from topogait.values.arrays import Floats, Ints
from topogait_plugins.shared.blocks import has_traits, mean_traits, traits_and_headings, unit_rows
from topogait_plugins.shared.cosines import bounds_of, cosines_within

_LEAST_DISTANCE = 1e-4
_NEAREST_STAND_INS = 4


class Measures(NamedTuple):
    """The numbers that evidence is made of.

    Attributes
    ----------
    near, half
        From the probe to the person's nearest walk or augmented walk, over all blocks and over
        the better half, as a coat spoils only some.
    rival_near, rival_half
        The same for the nearest of the runners-up.
    stand_in_near
        From the probe to the stand-ins that are most like it.
    own_spread
        From the person's walk that is nearest to the probe, to the nearest other of theirs.
    rival_spread
        From that walk to the runners-up, which is large if only this person has that heading.
    stand_in_spread
        From that walk to the stand-ins.
    traits, rival_traits, heading
        If the embedder gives them: the cosine of the probe's traits with the person's, and with
        the nearest runner-up's, and how well its heading agrees with one of theirs.
    lead, standing
        By what log factor the score falls less short than the runner-up's, and the mean rival's.
    rival_deviation
        Of the logs of the rivals' shortfalls.
    people, walks, frames, stretches
        Logs of the counts: of the gallery, of the person's walks, and of the probe.
    separation
        How much further apart two stand-ins are than two walks of one.
    swing
        The probe's `Features.stride_swing`. Where no stride shows, people of like build are alike.
    """

    near: float
    half: float
    rival_near: float
    rival_half: float
    stand_in_near: float
    own_spread: float
    rival_spread: float
    stand_in_spread: float
    traits: float
    rival_traits: float
    heading: float
    lead: float
    standing: float
    rival_deviation: float
    people: float
    walks: float
    frames: float
    stretches: float
    separation: float
    swing: float


def measure(claim: Claim, stand_ins: Arrays) -> Measures:
    """Measure a claim. What cannot be, for want of rivals or of a second walk, is NaN."""
    lengths = np.array([stretch.frame_count for stretch in claim.probe])
    by_stretch = [_distances(stretch, claim, stand_ins) for stretch in claim.probe]
    distances = lengths @ by_stretch / lengths.sum() - float(stand_ins["between"])
    scores = np.append(claim.rival_scores, claim.score)
    *rivals, own = np.log((claim.perfect_score - scores).clip(min=1e-6))
    leads = np.array(rivals or [np.nan]) - own
    return Measures._make(
        [
            *distances,
            *_likenesses(claim, lengths),
            *(leads.min(), leads.mean(), leads.std()),
            *map(log, (len(scores), len(claim.person.walks), lengths.sum(), len(lengths))),
            float(stand_ins["between"] - stand_ins["within"]),
            lengths @ [stretch.stride_swing for stretch in claim.probe] / lengths.sum(),
        ]
    )


def log_distances(walk: Features, person: Person) -> Floats:
    """The (orientations, examples, 2) mean log block distances: of all, and of the better half."""
    return _summarised(walk.orientations, person.kept_examples, _weighed_bounds(walk))


def _distances(stretch: Features, claim: Claim, stand_ins: Arrays) -> list[float]:
    own, count, bounds = (
        claim.person.kept_examples,
        len(claim.person.walks),
        _weighed_bounds(stretch),
    )
    to_own = _summarised(stretch.orientations, own, bounds).min(axis=0)
    nearest = int(to_own[:count, 0].argmin())
    # The nearest walk rides along as a last row of the probe.
    rows = np.vstack([stretch.orientations, own[nearest]])
    rivals = [
        _summarised(rows, rival.kept_examples, bounds).min(axis=1) for rival in claim.runners_up
    ]
    to_rivals = np.min(rivals, axis=0) if rivals else np.full((2, 2), np.nan)
    cohort = _summarised(rows, stand_ins["signatures"], bounds)
    to_cohort = np.sort(cohort[..., 0])[:, :_NEAREST_STAND_INS].mean(axis=1)
    to_others = _summarised(rows[-1:], own[:count], bounds)[0, :, 0]
    return [
        *to_own.min(axis=0),
        *to_rivals[:-1].min(axis=0),
        to_cohort[:-1].min(),
        np.delete(to_others, nearest).min() if count > 1 else np.nan,
        to_rivals[-1, 0],
        to_cohort[-1],
    ]


def _likenesses(claim: Claim, lengths: Ints) -> list[Any]:
    if not has_traits(claim.probe[0]):
        return [np.nan] * 3
    traits, headings = traits_and_headings(np.array([stretch.vector for stretch in claim.probe]))
    people, count = (claim.person, *claim.runners_up), len(claim.person.walks)
    own, *rivals = np.array([*map(mean_traits, people)]) @ unit_rows(lengths @ traits)
    overlaps = headings @ traits_and_headings(claim.person.kept_examples[:count])[1].T
    return [own, max(rivals, default=np.nan), lengths @ overlaps.max(axis=1) / lengths.sum()]


def _summarised(ours: Floats, theirs: Floats, bounds: Ints) -> Floats:
    logs = np.log(np.maximum(1 - cosines_within(ours, theirs, bounds), _LEAST_DISTANCE))
    logs.sort()
    return logs @ _averaging(len(bounds))


@cache
def _averaging(count: int) -> Floats:
    """The (count, 2) weights that give the mean of all, and of the first half."""
    counted = np.arange(count)[:, None] < (count, (count + 1) // 2)
    return (counted / counted.sum(axis=0)).astype(np.float32)  # type: ignore[no-any-return]


def _weighed_bounds(walk: Features) -> Ints:
    return bounds_of(walk)[walk.block_weights > 0]
