"""A decision at a chosen false-match rate, for any size of gallery.

The evidence is in units of log distance, and has four parts:

- how near the probe is to the person's nearest walk or variant, block by block;
- how long the probe is, since a longer walk comes nearer to everyone;
- how far apart the person's own walks are, which measures the camera's noise;
- by how much the person leads the runner-up, which counts for more in a larger gallery.

The evidence for strangers is close to normal in its upper tail, which turns a rate into a
threshold. The constants were tuned on CASIA-A, CASIA-C, KTH and CASIA-B's subjects 001 to 074,
toward the set in which strangers look most alike.
"""

from math import log
from statistics import NormalDist

import numpy as np
from attrs import field, frozen
from attrs.validators import ge, le

from topogait import Claim, Features
from topogait.values.arrays import Array, Floats
from topogait.values.signatures import block_cosines

_STRANGER_MEAN, _STRANGER_DEVIATION = -1.01, 0.29
_RIVAL_OFFSET = 0.25
_INDEPENDENCE = 0.6  # n people give a stranger about n ** 0.6 independent chances
_ONE_WALK_INDEPENDENCE = 0.4  # nobody leads by much, strangers included
_LENGTH_WEIGHT, _USUAL_FRAMES = 0.45, 60
_NOISE_WEIGHT = 0.35
_LEAST_NOISE, _CLEAN_NOISE, _MOST_NOISE = -1.4, -0.6, 0.9
_HALF_PENALTY = 0.52


@frozen
class Calibrated:
    """Name someone only on evidence that a stranger would rarely match.

    Parameters
    ----------
    false_match_rate
        The share of strangers' walks that may be given an enrolled person's name.
    margin
        For a signature that does not know its usual spread: how much more evidence, in log
        distance, it needs. The default suits the weakest of the bundled ones.
    """

    false_match_rate: float = field(default=0.02, validator=[ge(1e-6), le(0.5)])
    margin: float = 1.25

    def evidence(self, claim: Claim) -> float:
        probe = max(claim.probe, key=lambda stretch: stretch.frame_count)
        people = 1 + len(claim.rival_scores)
        power = _INDEPENDENCE if len(claim.person.walks) > 1 else _ONE_WALK_INDEPENDENCE
        length = log(min(max(probe.frame_count / _USUAL_FRAMES, 0.5), 2))
        spread = _log_spread(claim) - (0 if probe.usual_spread else self.margin)
        nearness = spread - _log_distance(probe, claim.person.examples) - _LENGTH_WEIGHT * length
        excess = nearness + _lead(claim) - _STRANGER_MEAN - _RIVAL_OFFSET * (people > 1)
        return min(1.0, float(people**power) * NormalDist().cdf(-excess / _STRANGER_DEVIATION))


def _log_distance(probe: Features, rows: Floats) -> float:
    """To the nearest row, over all blocks or over the better half, as a coat spoils only some."""
    logs = np.sort(np.log(_block_distances(probe.orientations, rows, probe.block_sizes)))
    whole, half = logs.mean(axis=-1), logs[..., : (logs.shape[-1] + 1) // 2].mean(axis=-1)
    return float(np.minimum(whole, half + _HALF_PENALTY if probe.usual_spread else np.inf).min())


def _log_spread(claim: Claim) -> float:
    """How far apart two walks of this person should be."""
    walks, usual = claim.person.vectors, claim.probe[0].usual_spread
    if len(walks) == 1:
        return log(usual) if usual else -np.inf
    distances = _block_distances(walks, walks, claim.probe[0].block_sizes)
    measured = np.log(distances[np.triu_indices(len(walks), 1)].mean(axis=0)).mean()
    if not usual:
        return float(measured)
    # Walks may lie apart for reasons that would not push strangers away, such as a coat, so a
    # wide spread earns less than a narrow one costs.
    noise = float(np.clip(measured - log(usual), _LEAST_NOISE, _MOST_NOISE))
    return log(usual) + _NOISE_WEIGHT * noise + (1 - _NOISE_WEIGHT) * min(noise - _CLEAN_NOISE, 0)


def _lead(claim: Claim) -> float:
    if not len(claim.rival_scores):
        return 0.0
    own, rival = (
        max(claim.perfect_score - s, 1e-6) for s in (claim.score, claim.rival_scores.max())
    )
    return min(1.5, 0.15 + 0.28 * log(1 + len(claim.rival_scores))) * log(rival / own)


def _block_distances(ours: Floats, theirs: Floats, sizes: Array) -> Floats:
    return (1 - block_cosines(ours, theirs, sizes)).clip(min=1e-4)
