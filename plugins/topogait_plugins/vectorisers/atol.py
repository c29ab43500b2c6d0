"""ATOL, a vectorisation that is fitted to the diagrams of some walks.

Royer, Chazal, Levrard, Umeda and Ike, "ATOL: measure vectorization for automatic
topologically-oriented learning", 2021.
"""

import warnings
from collections.abc import Sequence
from typing import Any, Self

import numpy as np
from attrs import evolve, field, frozen
from attrs.validators import ge, le

from topogait import Arrays, Barcodes, Complex, RecipeError, Signature, Sweep
from topogait.values.arrays import Floats
from topogait_plugins.shared.optional import import_gudhi


@frozen
class Atol:
    """GUDHI's ATOL (Royer et al., 2021): how many bars lie near each of some fitted centres.

    Parameters
    ----------
    centres
        How many for each sweep and dimension.
    codebook
        The fitted centres. By default they are fitted on training people, or else on the
        enrolled walks.
    """

    centres: int = field(default=16, validator=[ge(2), le(1024)])
    codebook: Arrays | None = None

    def fit(self, barcodes: Sequence[Barcodes], seed: int) -> Self:
        from sklearn.cluster import KMeans

        fitted = []
        for diagrams in zip(*map(_diagrams, barcodes), strict=True):
            with warnings.catch_warnings():
                warnings.simplefilter("ignore")  # of fewer distinct bars than centres
                points = np.concatenate([*diagrams, np.zeros((1, 2))])
                points = np.resize(points, (max(len(points), self.centres), 2))
                fitted.append(_atol(KMeans(self.centres, random_state=seed)).fit([points]))
        codebook = {
            "centres": np.stack([method.centers for method in fitted]),
            "inertias": np.stack([method.inertias for method in fitted]),
        }
        return evolve(self, codebook=Arrays.of(codebook))

    def vectorise(
        self, barcodes: Barcodes, complex_: Complex, sweeps: Sequence[Sweep]
    ) -> Signature:
        if self.codebook is None:
            raise RecipeError("vectoriser atol has not been fitted")
        names = [f"{sweep.name} H{dimension}" for sweep in sweeps for dimension in (0, 1)]
        method, blocks = _atol(None), {}
        for k, (name, points) in enumerate(zip(names, _diagrams(barcodes), strict=True)):
            method.centers, method.inertias = (self.codebook[a][k] for a in ("centres", "inertias"))
            blocks[name] = method(points) if len(points) else np.zeros(len(method.centers))
        return Signature(blocks)


def _atol(quantiser: Any) -> Any:
    representations = import_gudhi("gudhi.representations", instead="the default vectoriser")
    return representations.Atol(quantiser, weighting_method="cloud")


def _diagrams(barcodes: Barcodes) -> list[Floats]:
    """Each diagram's points, where its sweep runs from 0 to 1 and endless bars end at 1."""
    scaled = []
    for pair in barcodes.diagrams():
        values = np.concatenate(pair).ravel()
        values = values[np.isfinite(values)] if len(values) else np.zeros(1)
        scaled += [np.minimum((bars - values.min()) / (np.ptp(values) or 1), 1) for bars in pair]
    return scaled
