import numpy as np
import pytest

from topogait_plugins.matchers.whitened import nuisance_basis


def test_condensing_many_rows_keeps_the_whitening():
    random = np.random.default_rng(0)
    scales = np.where(np.arange(600) < 20, 10, 1)
    spreads = list((random.normal(size=(40, 30, 600)) * scales).astype(np.float32))
    variances, axes = np.linalg.eigh(np.concatenate(spreads).T @ np.concatenate(spreads))
    edge, floor = variances[-21], 0.3 * variances.mean()
    kept = 1 - np.square(nuisance_basis(spreads, 0.3, 20) @ axes[:, -20:]).sum(axis=0)
    assert kept == pytest.approx((edge + floor) / (variances[-20:] + floor), rel=0.1)


def test_a_large_gallery_of_single_rows_has_nothing_to_discount():
    assert len(nuisance_basis([np.zeros((1, 8), np.float32)] * 1200, 0.3, 512)) == 0
