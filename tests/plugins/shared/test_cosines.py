import numpy as np

from topogait.values.signatures import block_cosines
from topogait_plugins.shared.cosines import cosines_within


def test_the_kernel_agrees_with_numpy_on_uneven_and_empty_blocks():
    ours, theirs = np.split(np.random.default_rng(0).normal(size=(7, 140)), [2])
    theirs[1, 3:40] = 0
    cosines = cosines_within(ours, theirs, np.array([[0, 3], [3, 40], [40, 140]]))
    np.testing.assert_allclose(cosines, block_cosines(ours, theirs, [3, 37, 100]), atol=1e-6)
