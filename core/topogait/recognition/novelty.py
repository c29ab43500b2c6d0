"""How unlike a classifier's training walks a walk is, and so how far its label can be trusted.

Novelty is the log of the share of a block that no mixture of training walks explains, averaged
over the better half of the blocks: a bag changes a few blocks, and another camera changes all.
"""

from collections.abc import Sequence
from functools import cached_property
from itertools import compress
from typing import Self

import numpy as np
from attrs import frozen

from topogait.recognition import orientations
from topogait.values.arrays import Array, Floats, Ints
from topogait.values.signatures import Features, unit_blocks

_MOST_ROWS = 400
_RIDGE = 0.05
_LEAST_SPREAD = 0.35
# In spreads of the training people's own novelty, past that of one label among the others.
_TRUSTED, _REFUSED = 0.4, 2.0


@frozen(eq=False)
class Novelty:
    """Some training walks, and the novelty at which trust in a label starts to fall and ends.

    Attributes
    ----------
    reference : (n, d) float16
    block_sizes : (b,) int
    limits : (2,) float
    """

    reference: Floats
    block_sizes: Ints
    limits: Floats

    @classmethod
    def fit(cls, walks: Sequence[Features], classes: Ints, people: Array) -> Self:
        """Measure each training person against the others, and each label against the others."""
        chosen = np.unique(np.linspace(0, len(walks) - 1, _MOST_ROWS).astype(int))
        blocks = _weighed_blocks(np.stack([walks[k].vector for k in chosen]), walks[0])
        sizes = np.array([block.shape[1] for block in blocks])
        inverses = _inverses(blocks)
        own, across = (_held_out(inverses, groups[chosen]) for groups in (people, classes))
        spread = max(float(np.quantile(own, 0.9) - np.median(own)), _LEAST_SPREAD)
        # Labels that lie far apart, such as walking and running, outlast a change of camera.
        usual = max(np.median(own), np.quantile(across, 0.25))
        limits = usual + spread * np.array([_TRUSTED, _REFUSED])
        return cls(np.hstack(blocks).astype(np.float16), sizes, limits)

    def trust(self, walks: Sequence[Features]) -> Floats:
        """For each walk, from 1 if it is like the training walks to 0 if it gets no label."""
        rows, counts = orientations.stacked(walks)
        reference, inverses = self._fitted
        pairs = zip(_weighed_blocks(rows, walks[0]), reference, strict=True)
        likeness = np.stack([ours @ theirs.T for ours, theirs in pairs])
        novelty = _better_half(1 - np.vecdot(likeness @ inverses, likeness))
        least = np.minimum.reduceat(novelty, np.cumsum(counts) - counts)
        return np.interp(least, self.limits, (1, 0))

    @cached_property
    def _fitted(self) -> tuple[list[Floats], Floats]:
        blocks = unit_blocks(self.reference.astype(np.float32), self.block_sizes)
        return blocks, _inverses(blocks)


def _weighed_blocks(rows: Floats, like: Features) -> list[Floats]:
    return list(compress(unit_blocks(rows, like.block_sizes), like.block_weights > 0))


def _inverses(blocks: list[Floats]) -> Floats:
    grams = np.stack([block @ block.T for block in blocks])
    return np.linalg.inv(grams + _RIDGE * np.eye(grams.shape[1]))


def _held_out(inverses: Floats, groups: Array) -> Floats:
    """Each row's novelty among the rows of other groups, by the Schur complement."""
    unexplained = np.empty(inverses.shape[:2])
    for own in (np.flatnonzero(groups == group) for group in np.unique(groups)):
        complement = np.linalg.inv(inverses[:, own[:, None], own])
        unexplained[:, own] = complement.diagonal(axis1=1, axis2=2) - _RIDGE
    return _better_half(unexplained)


def _better_half(unexplained: Floats) -> Floats:
    logs = np.sort(np.log(unexplained.clip(min=1e-4)), axis=0)
    return logs[: (len(logs) + 1) // 2].mean(axis=0)  # type: ignore[no-any-return]
