"""Signatures as a step of a scikit-learn pipeline."""

import os
from collections.abc import Iterable, Mapping
from typing import Any, Self, TypeAlias

import numpy as np
from sklearn.base import BaseEstimator, TransformerMixin

from topogait.errors import UsageError
from topogait.io.discovery import Source
from topogait.parallel.workers import Workers
from topogait.pipeline.pipeline import FITTING_WALKS, Pipeline, RecipeLike
from topogait.results import or_raise
from topogait.values.arrays import Array, Floats
from topogait.values.signatures import Signature
from topogait.values.walks import Volume, Walk

Sample: TypeAlias = Source | Walk | Volume


class SignatureTransformer(TransformerMixin, BaseEstimator):  # type: ignore[misc]
    """Turns walks into rows of numbers. Only a vectoriser such as ``atol`` needs `fit`.

    Each sample is a `Walk`, a `Volume`, or an input, of which the longest walk is taken.

    Parameters
    ----------
    recipe, overrides
        As for `Pipeline`. A grid search can try several of either.
    n_jobs
        How many processes.

    Examples
    --------
    >>> rows = topogait.SignatureTransformer().fit_transform(["bags/10-bag.npz"])
    """

    def __init__(
        self,
        recipe: RecipeLike = "default",
        overrides: Mapping[str, Any] | None = None,
        n_jobs: int = 1,
    ) -> None:
        self.recipe = recipe
        self.overrides = overrides
        self.n_jobs = n_jobs

    def fit(self, walks: Iterable[Sample], y: object = None) -> Self:
        """Fit the vectoriser if it needs that, and name the columns.

        Parameters
        ----------
        walks
        y
            Ignored.

        Returns
        -------
        self

        Examples
        --------
        >>> fitted = topogait.SignatureTransformer().fit(["bags/10-bag.npz"])
        """
        samples = _listed(walks)
        self.fit_transform(samples if self._pipeline().needs_fit else samples[:1])
        return self

    def fit_transform(self, walks: Iterable[Sample], y: object = None) -> Floats:
        """`fit` and `transform` in one pass over the walks.

        Parameters
        ----------
        walks
        y
            Ignored.

        Returns
        -------
        (walks, d) float

        Examples
        --------
        >>> rows = topogait.SignatureTransformer().fit_transform(["bags/10-bag.npz"])
        """
        samples, pipeline = _listed(walks), self._pipeline()
        spread = samples[:: 1 + len(samples) // FITTING_WALKS]
        self.arrays_ = pipeline.fit(_walk(pipeline, sample) for sample in spread).recipe.arrays
        signatures = self._signatures(samples)
        blocks = signatures[0].blocks
        self.columns_ = [f"{name} {k}" for name in blocks for k in range(len(blocks[name]))]
        return np.stack([signature.vector for signature in signatures])

    def transform(self, walks: Iterable[Sample]) -> Floats:
        """The (walks, d) signatures. Raises `InputError` for a walk that cannot be used.

        Parameters
        ----------
        walks

        Returns
        -------
        (walks, d) float

        Examples
        --------
        >>> topogait.SignatureTransformer().transform(["bags/10-bag.npz"]).shape
        (1, 9216)
        """
        return np.stack([signature.vector for signature in self._signatures(walks)])

    def get_feature_names_out(self, input_features: object = None) -> Array:
        """Each column's block and position in it."""
        return np.array(self.columns_, object)

    def _pipeline(self) -> Pipeline:
        return Pipeline(self.recipe, self.overrides or ())

    def _signatures(self, walks: Iterable[Sample]) -> list[Signature]:
        pipeline = self._pipeline()
        if pipeline.needs_fit:
            pipeline = Pipeline(pipeline.recipe.with_arrays(getattr(self, "arrays_", {})))
        return or_raise(pipeline.map(_signature, _listed(walks), Workers(self.n_jobs)))

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.requires_fit = tags.input_tags.two_d_array = False
        return tags


def _listed(walks: Iterable[Sample]) -> list[Any]:
    if isinstance(walks, str | os.PathLike):
        raise UsageError(f"{walks}: give a list of walks, and not one path")
    is_column = getattr(walks, "shape", ())[1:] == (1,)
    return list(np.asarray(walks)[:, 0] if is_column else walks)


def _walk(pipeline: Pipeline, sample: Sample) -> Walk | Volume:
    return sample if isinstance(sample, Walk | Volume) else max(pipeline.walks(sample), key=len)


def _signature(pipeline: Pipeline, sample: Sample) -> Signature:
    return pipeline.signature(_walk(pipeline, sample))
