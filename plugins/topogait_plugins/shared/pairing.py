"""Pairs those who are followed with those who are found."""

import numpy as np


def best_pairs(misses: list[list[float]], furthest: float) -> list[tuple[int, int]]:
    """The (row, column) pairs of least total miss, among those that miss by under `furthest`."""
    near = [(r, c) for r, row in enumerate(misses) for c, miss in enumerate(row) if miss < furthest]
    if len({row for row, _ in near}) == len(near) == len({column for _, column in near}):
        return near  # nothing to weigh, so scipy need not be imported
    from scipy.optimize import linear_sum_assignment

    rows, columns = linear_sum_assignment(np.minimum(misses, furthest))
    return [pair for pair in zip(rows.tolist(), columns.tolist(), strict=True) if pair in near]
