"""A walk whose facing is in doubt has two orientations. This is how their scores become one."""

from collections.abc import Sequence

import numpy as np

from topogait.values.arrays import Floats, Ints
from topogait.values.signatures import Features

# The aligner usually guesses right, and a wrong mirror image can resemble a wrong person.
_MIRROR_SHORTFALL = 0.8


def stacked(walks: Sequence[Features]) -> tuple[Floats, Ints]:
    """The rows of every orientation, and how many each walk has."""
    counts = np.array([len(walk.orientations) for walk in walks])
    return np.concatenate([walk.orientations for walk in walks]), counts


def better_rows(shortfalls: Floats, counts: Ints) -> Ints:
    """Each walk's row as aligned, or its mirror image's if that falls clearly less short."""
    mirrored = np.cumsum(counts) - 1
    aligned = mirrored - counts + 1
    is_better = shortfalls[mirrored] < _MIRROR_SHORTFALL * shortfalls[aligned]
    return np.where(is_better, mirrored, aligned)


def averaged(scores: Floats, counts: Ints) -> Floats:
    """Each walk's mean of its rows of `scores`."""
    return np.add.reduceat(scores, np.cumsum(counts) - counts) / counts[:, None]
