"""What is measured of a claim. Distances are logs, from that between two stand-ins."""

from functools import lru_cache
from itertools import compress
from math import log
from typing import Any, NamedTuple

import numpy as np

from topogait import Arrays, Claim, Features, Person
from topogait.values.arrays import Floats, Ints
from topogait.values.signatures import unit_blocks
from topogait_plugins.shared.blocks import has_traits, mean_traits, traits_and_headings, unit_rows

_LEAST_DISTANCE = 1e-4
_NEAREST_STAND_INS = 4
_PEOPLE_KEPT = 128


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


def measure(claim: Claim, stand_ins: Arrays) -> Measures:
    """Measure a claim. What cannot be, for want of rivals or of a second walk, is NaN."""
    lengths = np.array([stretch.frame_count for stretch in claim.probe])
    by_stretch = [_distances(stretch, claim, stand_ins) for stretch in claim.probe]
    distances = np.average(by_stretch, axis=0, weights=lengths) - float(stand_ins["between"])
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
        ]
    )


def log_distances(walk: Features, person: Person) -> Floats:
    """The (orientations, examples, 2) mean log block distances: of all, and of the better half."""
    return _summarised(_unit_blocks(walk.orientations, walk), _examples(person))


def _distances(stretch: Features, claim: Claim, stand_ins: Arrays) -> list[float]:
    probe, own = _unit_blocks(stretch.orientations, stretch), _examples(claim.person)
    to_own = _summarised(probe, own).min(axis=0)
    count = len(claim.person.walks)
    nearest = int(to_own[:count, 0].argmin())
    # The nearest walk rides along as a last row of the probe.
    rows = [np.vstack([ours, theirs[nearest]]) for ours, theirs in zip(probe, own, strict=True)]
    rivals = [_summarised(rows, _examples(rival)).min(axis=1) for rival in claim.runners_up]
    to_rivals = np.min(rivals, axis=0) if rivals else np.full((2, 2), np.nan)
    cohort = _summarised(rows, _cohort(stand_ins, tuple(stretch.block_sizes), _used(stretch)))
    to_cohort = np.sort(cohort[..., 0])[:, :_NEAREST_STAND_INS].mean(axis=1)
    to_others = np.delete(_summarised([r[-1:] for r in rows], own)[0, :count, 0], nearest)
    return [
        *to_own.min(axis=0),
        *to_rivals[:-1].min(axis=0),
        to_cohort[:-1].min(),
        to_others.min() if count > 1 else np.nan,
        to_rivals[-1, 0],
        to_cohort[-1],
    ]


def _likenesses(claim: Claim, lengths: Ints) -> list[Any]:
    if not has_traits(claim.probe[0]):
        return [np.nan] * 3
    traits, headings = traits_and_headings(np.stack([stretch.vector for stretch in claim.probe]))
    own, *rivals = (
        unit_rows(lengths @ traits) @ _mean_traits(person)
        for person in (claim.person, *claim.runners_up)
    )
    overlaps = headings @ traits_and_headings(claim.person.vectors)[1].T
    return [own, max(rivals, default=np.nan), np.average(overlaps.max(axis=1), weights=lengths)]


_mean_traits = lru_cache(_PEOPLE_KEPT)(mean_traits)


def _summarised(ours: list[Floats], theirs: list[Floats]) -> Floats:
    cosines = np.stack([one @ other.T for one, other in zip(ours, theirs, strict=True)], axis=-1)
    logs = np.sort(np.log((1 - cosines).clip(min=_LEAST_DISTANCE)))
    half = logs[..., : (logs.shape[-1] + 1) // 2]
    return np.stack([logs.mean(axis=-1), half.mean(axis=-1)], axis=-1)


def _used(walk: Features) -> tuple[bool, ...]:
    return tuple((walk.block_weights > 0).tolist())


def _unit_blocks(rows: Floats, like: Features) -> list[Floats]:
    return _split(rows, tuple(like.block_sizes), _used(like))


def _split(rows: Floats, sizes: tuple[int, ...], used: tuple[bool, ...]) -> list[Floats]:
    return list(compress(unit_blocks(rows, np.array(sizes)), used))


@lru_cache(_PEOPLE_KEPT)
def _examples(person: Person) -> list[Floats]:
    return _unit_blocks(person.examples, person.walks[0])


@lru_cache(4)
def _cohort(stand_ins: Arrays, sizes: tuple[int, ...], used: tuple[bool, ...]) -> list[Floats]:
    return _split(stand_ins["signatures"], sizes, used)
