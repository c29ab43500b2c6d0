"""Signatures, and what matchers and deciders are given."""

from collections.abc import Callable, Mapping, Sequence
from functools import cached_property

import numpy as np
from attrs import Factory, evolve, frozen

from topogait.values.arrays import Array, Floats

State = Mapping[str, Array]
"""What a matcher has fitted, as plain arrays that can be stored without pickling."""


@frozen(eq=False)
class Signature:
    """A walk as numbers, in named blocks whose sizes do not depend on the walk.

    Attributes
    ----------
    blocks : mapping of str to (n,) float
    weights : tuple of float
        How far a matcher should trust each block to be the same on another day. Empty means alike.
    """

    blocks: Mapping[str, Floats]
    weights: tuple[float, ...] = ()

    @property
    def vector(self) -> Floats:
        """The (d,) float32 blocks, end to end."""
        return np.concatenate(list(self.blocks.values()), dtype=np.float32)


@frozen(eq=False)
class Features:
    """Every signature that is derived from one walk, each a row of d numbers.

    Attributes
    ----------
    orientations : (1, d) or (2, d)
        The walk as aligned, then its mirror image if it may face either way.
    augmented : (v, d)
        The augmenters' versions of it. Only enrolled walks have any.
    block_sizes : (b,) int
        How a row divides into the signature's blocks.
    block_weights : (b,) float
        As `Signature.weights`.
    frame_count : int
        How many frames the volume had.
    stride_swing : float
        How much the spread of the legs varies: about 0.13 from the side, and 0.01 from the front.
    fields : mapping of str to str
        What a data set knows of the walk, such as its ``view`` and ``condition``.
    """

    orientations: Floats
    augmented: Floats
    block_sizes: Array
    block_weights: Floats
    frame_count: int
    stride_swing: float = 0.0
    fields: Mapping[str, str] = Factory(dict)

    @property
    def vector(self) -> Floats:
        """The (d,) signature of the walk as aligned."""
        return self.orientations[0]  # type: ignore[no-any-return]

    def block_cosines(self, signatures: Floats) -> Floats:
        """The (orientations, n, blocks) cosines with (n, d) `signatures`, block by block."""
        return block_cosines(self.orientations, signatures, self.block_sizes)


Probe = Sequence[Features]
"""Stretches of walking that are known to be one person's."""


def map_rows(
    walks: Sequence[Features],
    function: Callable[[Floats], Floats],
    block_sizes: Sequence[int] = (),
    block_weights: Sequence[float] = (),
) -> list[Features]:
    """Apply `function` to the (n, d) rows of all the walks at once. It may give one block."""
    parts = [rows for walk in walks for rows in (walk.orientations, walk.augmented)]
    mapped = function(np.concatenate(parts)).astype(np.float32, copy=False)
    pieces = np.split(mapped, np.cumsum([len(rows) for rows in parts]))
    sizes = np.array(block_sizes if len(block_sizes) else mapped.shape[1:])
    weights = np.array(block_weights if len(block_weights) else [1] * len(sizes), np.float32)
    return [
        evolve(
            walk,
            orientations=pieces[2 * k],
            augmented=pieces[2 * k + 1],
            block_sizes=sizes,
            block_weights=weights,
        )
        for k, walk in enumerate(walks)
    ]


def unit_blocks(rows: Floats, block_sizes: Array) -> list[Floats]:
    """The (n, size) blocks of (n, d) signatures, each row of unit length. Zeros stay zeros."""
    ends = np.cumsum(block_sizes).tolist()
    blocks = (rows[:, start:end] for start, end in zip([0, *ends], ends, strict=False))
    return [block / np.sqrt(np.vecdot(block, block)).clip(min=1e-30)[:, None] for block in blocks]


def block_cosines(ours: Floats, theirs: Floats, block_sizes: Array) -> Floats:
    """The (ours, theirs, blocks) cosines. An empty block is at a right angle to every other."""
    blocks = (unit_blocks(rows.astype(float), block_sizes) for rows in (ours, theirs))
    return np.stack([one @ other.T for one, other in zip(*blocks, strict=True)], -1).clip(-1, 1)


@frozen(eq=False)
class Person:
    """Someone's walks, with one `Features` for each stretch of one heading."""

    name: str
    walks: Sequence[Features]

    @property
    def vectors(self) -> Floats:
        """The (walks, d) signatures."""
        return np.stack([walk.vector for walk in self.walks])

    @property
    def examples(self) -> Floats:
        """`vectors`, followed by all their augmented versions."""
        return np.concatenate([self.vectors, *(walk.augmented for walk in self.walks)])

    @cached_property
    def kept_examples(self) -> Floats:
        """`examples`, made once and shared by all who ask. Do not change it."""
        return self.examples


@frozen(eq=False)
class Claim:
    """The proposal that a probe is a certain person.

    Attributes
    ----------
    probe : sequence of Features
        One for each stretch of one heading, from one walk or from several of one walker.
    person : Person
    score : float
        The matcher's score for that person.
    rival_scores : (people - 1,) float
        Its scores for everyone else in the gallery.
    perfect_score : float
        What it would give a probe that equals the template.
    runners_up : sequence of Person
        The two rivals with the highest scores, or as many as there are.
    """

    probe: Probe
    person: Person
    score: float
    rival_scores: Floats
    perfect_score: float
    runners_up: Sequence[Person]
