"""Weights on the blocks of a signature."""

import numpy as np

from topogait import Features, Person, RecipeError
from topogait.values.arrays import Floats

BAND_WEIGHTS = (1.0, 0.25, 0.25, 0.25, 0.25, 0.65, 1.0, 1.0)
"""From head to foot. Clothes and bags change the trunk most."""

ANY_ANGLE_SIZES = (256, 12)
"""The blocks that the embedder ``any-angle`` appends: the person's traits, and their heading."""


def has_traits(walk: Features) -> bool:
    """Whether the embedder ``any-angle`` has appended its blocks."""
    return tuple(walk.block_sizes[-2:].tolist()) == ANY_ANGLE_SIZES and not any(
        walk.block_weights[-2:]
    )


def signature_block_count(walk: Features) -> int:
    """How many blocks come before any that ``any-angle`` has appended."""
    return len(walk.block_sizes) - len(ANY_ANGLE_SIZES) * has_traits(walk)


def traits_and_headings(rows: Floats) -> list[Floats]:
    """The two blocks that ``any-angle`` has appended to (n, d) rows."""
    traits, headings = ANY_ANGLE_SIZES
    return [rows[:, -traits - headings : -headings], rows[:, -headings:]]


def mean_traits(person: Person) -> Floats:
    """A person's unit traits, over their walks and augmented walks."""
    return unit_rows(traits_and_headings(person.kept_examples)[0].sum(axis=0))


def block_weights(weights: tuple[float, ...], walk: Features) -> Floats:
    """One weight for each block: as given, or else as the vectoriser advises."""
    chosen = walk.block_weights.copy()
    count = signature_block_count(walk)
    if weights and len(weights) != count:
        raise RecipeError(f"matcher.weights has {len(weights)} numbers, for {count} blocks")
    chosen[: len(weights)] = weights
    if not chosen.any():
        raise RecipeError("every block of the signature has the weight 0, so nothing is compared")
    return chosen


def number_weights(weights: tuple[float, ...], walk: Features) -> Floats:
    """`block_weights`, repeated for each number of the signature."""
    return np.repeat(block_weights(weights, walk), walk.block_sizes)


def unit_rows(rows: Floats) -> Floats:
    """Scale along the last axis to unit length. Zeros stay zeros."""
    return rows / np.maximum(np.sqrt(np.vecdot(rows, rows)), 1e-30)[..., None]  # type: ignore[no-any-return]
