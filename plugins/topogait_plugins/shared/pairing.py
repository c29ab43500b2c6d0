"""Pairs those who are followed with those who are found."""

from collections.abc import Sequence
from itertools import chain, combinations

import numpy as np

_FEW = 6


def best_pairs(misses: list[list[float]], furthest: float) -> list[tuple[int, int]]:
    """The (row, column) pairs of least total miss, among those that miss by under `furthest`."""
    near = [(r, c) for r, row in enumerate(misses) for c, miss in enumerate(row) if miss < furthest]
    if _share_nothing(near):
        return near
    if len(near) <= _FEW:  # trying every choice is quicker than importing scipy
        choices = chain.from_iterable(combinations(near, k) for k in range(1, len(near)))
        possible = filter(_share_nothing, choices)
        return list(min(possible, key=lambda pairs: sum(misses[r][c] - furthest for r, c in pairs)))
    from scipy.optimize import linear_sum_assignment

    rows, columns = linear_sum_assignment(np.minimum(misses, furthest))
    return [pair for pair in zip(rows.tolist(), columns.tolist(), strict=True) if pair in near]


def _share_nothing(pairs: Sequence[tuple[int, int]]) -> bool:
    return len({row for row, _ in pairs}) == len(pairs) == len({column for _, column in pairs})
