"""Weights on the blocks of a signature."""

import numpy as np

from topogait import RecipeError
from topogait.values.arrays import Array, Floats


def block_weights(weights: tuple[float, ...], block_sizes: Array) -> Floats:
    """One weight for each block: as given, or all 1 if none are."""
    if weights and len(weights) != len(block_sizes):
        raise RecipeError(
            f"matcher.weights has {len(weights)} numbers and the signature has {len(block_sizes)} "
            "blocks; give one for each block, or [] for equal weights"
        )
    return np.array(weights or [1] * len(block_sizes), np.float32)


def unit_rows(rows: Floats) -> Floats:
    """Scale along the last axis to unit length. Zeros stay zeros."""
    return rows / np.linalg.norm(rows, axis=-1, keepdims=True).clip(min=1e-30)  # type: ignore[no-any-return]
