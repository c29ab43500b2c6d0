"""Signatures, and what matchers and deciders are given."""

from collections.abc import Mapping, Sequence

import numpy as np
from attrs import frozen

from topogait.values.arrays import Array, Floats

State = Mapping[str, Array]
"""Whatever a stage has fitted, as plain arrays that can be stored without pickling."""


@frozen(eq=False)
class Signature:
    """A walk as numbers, in named one-dimensional blocks whose sizes do not depend on the walk."""

    blocks: Mapping[str, Floats]

    @property
    def vector(self) -> Floats:
        """The (d,) float32 blocks, end to end."""
        return np.concatenate(list(self.blocks.values()), dtype=np.float32)


@frozen(eq=False)
class Description:
    """Every signature that is derived from one walk, each a row of d numbers.

    Attributes
    ----------
    readings : (1, d) or (2, d)
        The walk as aligned, then its mirror image if it may face either way.
    variants : (v, d)
        The augmenters' variants. Only enrolled walks have any.
    block_sizes : (b,) int
        How a row divides into the signature's blocks.
    frame_count : int
        How many frames the volume had.
    """

    readings: Floats
    variants: Floats
    block_sizes: Array
    frame_count: int

    @property
    def vector(self) -> Floats:
        """The (d,) signature of the walk as aligned."""
        return self.readings[0]  # type: ignore[no-any-return]


@frozen(eq=False)
class Person:
    """Someone's enrolled walks."""

    name: str
    walks: Sequence[Description]

    @property
    def vectors(self) -> Floats:
        """The (walks, d) signatures."""
        return np.stack([walk.vector for walk in self.walks])

    @property
    def examples(self) -> Floats:
        """`vectors`, followed by all their variants."""
        return np.concatenate([self.vectors, *(walk.variants for walk in self.walks)])


@frozen(eq=False)
class Claim:
    """The proposal that a probe is a certain person.

    Attributes
    ----------
    probe : Description
    person : Person
    score : float
        The matcher's score for that person.
    rival_scores : (people - 1,) float
        Its scores for everyone else in the gallery.
    searched : bool
        Whether the person was picked as the best of the gallery, and not named in advance.
    """

    probe: Description
    person: Person
    score: float
    rival_scores: Floats
    searched: bool
