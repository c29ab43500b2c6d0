"""Walking, running or standing, as learned from synthetic people."""

from functools import cached_property
from pathlib import Path

import numpy as np
from attrs import field, frozen

import topogait
from topogait import Arrays, InputError, Walk
from topogait.values.arrays import Floats
from topogait_plugins.models.motion import motion
from topogait_plugins.shared.band_network import components, in_full_precision

WEIGHTS_FILE = Path(__file__).with_name("activity.npz")
LABELS = ("walking", "running", "standing")
"""The network's last class, after these, is anything else."""

_SHORTEST_S, _LONGEST_S = 0.4, 2.0
_MOST_PIECES = 30


@frozen
class Activity:
    """Whether someone walks, runs or stands."""

    weights: Arrays = field(init=False, default=Arrays(WEIGHTS_FILE))

    def labels(self) -> dict[str, int]:
        return dict(zip(LABELS, self.weights["counts"].tolist(), strict=False))

    def chances(self, walk: Walk) -> dict[str, float]:
        """A long walk is judged in pieces, each no longer than those that it learned from."""
        if walk.duration_s < _SHORTEST_S or len(walk) < 3:
            raise InputError(
                f"the walk is too short: {len(walk)} usable frames ({walk.duration_s:.2f} s), "
                f"and an activity needs three, over {_SHORTEST_S:g} s"
            )
        count = int(np.ceil(walk.duration_s / max(_LONGEST_S, 6 * walk.frame_period_s)))
        pieces = np.array_split(np.arange(len(walk)), count)[:: 1 + count // _MOST_PIECES]
        rows = np.stack([described(self._pipeline, walk[frames]) for frames in pieces])
        scores = logits(self.weights, rows)
        odds = np.exp(scores - scores.max(axis=1, keepdims=True))
        chances = (odds / odds.sum(axis=1, keepdims=True)).mean(axis=0)
        return dict(zip(LABELS, chances.tolist(), strict=False))

    @cached_property
    def _pipeline(
        self,
    ) -> "topogait.Pipeline":  # which loads on first use, and so not with the hooks
        return topogait.Pipeline(self.weights.made_with)


def described(pipeline: "topogait.Pipeline", walk: Walk) -> Floats:
    """A walk's signature, followed by its motion. Someone who is quite still has them too."""
    volume = pipeline.recipe.aligner.align(walk)
    return np.concatenate([pipeline.signature(volume).vector, motion(walk, volume)])


def logits(arrays: Arrays, rows: Floats) -> Floats:
    """The (n, classes) outputs of the perceptron, for `described` rows."""
    weights = in_full_precision(arrays)
    hidden = (inputs(arrays, rows) @ weights["hidden"] + weights["hidden_bias"]).clip(min=0)
    return hidden @ weights["output"] + weights["output_bias"]  # type: ignore[no-any-return]


def inputs(arrays: Arrays, rows: Floats) -> Floats:
    """What the network reads of `described` rows: principal components, and standard scores."""
    mean, deviation = in_full_precision(arrays)["motion"]
    signatures, motions = np.hsplit(rows, [-len(mean)])
    return np.hstack([*components(arrays, signatures), (motions - mean) / deviation])
