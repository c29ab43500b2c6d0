import numpy as np
import pytest
from scipy.optimize import linear_sum_assignment

from topogait_plugins.shared.pairing import best_pairs


@pytest.mark.parametrize("shape", [(1, 3), (2, 2), (3, 4), (6, 5)])
def test_pairs_are_those_of_least_total_miss(shape):
    for misses in np.random.default_rng(0).random((100, *shape)):
        best = zip(*linear_sum_assignment(np.minimum(misses, 0.5)), strict=True)
        assert best_pairs(misses.tolist(), 0.5) == [pair for pair in best if misses[pair] < 0.5]
