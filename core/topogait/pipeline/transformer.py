"""Signatures as a step of a scikit-learn pipeline."""

import os
from collections.abc import Iterable, Mapping
from typing import Any, Self, TypeAlias

import numpy as np
from sklearn.base import BaseEstimator, TransformerMixin

from topogait.errors import UsageError
from topogait.io.discovery import Source
from topogait.parallel.workers import Workers
from topogait.pipeline.pipeline import Pipeline, RecipeLike
from topogait.results import or_raise
from topogait.values.arrays import Array, Floats
from topogait.values.signatures import Signature
from topogait.values.walks import Volume, Walk

Sample: TypeAlias = Source | Walk | Volume


class SignatureTransformer(TransformerMixin, BaseEstimator):  # type: ignore[misc]
    """Turns walks into rows of numbers. It learns nothing, so it cannot leak between folds.

    Each sample is a `Walk`, a `Volume`, or an input, of which the longest walk is taken.

    Parameters
    ----------
    recipe, overrides
        As for `Pipeline`. A grid search can try several of either.
    n_jobs
        How many processes.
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
        """Check the recipe, and name the columns after the first walk's signature."""
        self.fit_transform(_listed(walks)[:1])
        return self

    def fit_transform(self, walks: Iterable[Sample], y: object = None) -> Floats:
        """`fit` and `transform` in one pass over the walks."""
        signatures = self._signatures(walks)
        blocks = signatures[0].blocks
        self.columns_ = [f"{name} {k}" for name in blocks for k in range(len(blocks[name]))]
        return np.stack([signature.vector for signature in signatures])

    def transform(self, walks: Iterable[Sample]) -> Floats:
        """The (walks, d) signatures. Raises `InputError` for a walk that cannot be used."""
        return np.stack([signature.vector for signature in self._signatures(walks)])

    def get_feature_names_out(self, input_features: object = None) -> Array:
        """Each column's block and position in it."""
        return np.array(self.columns_, object)

    def _signatures(self, walks: Iterable[Sample]) -> list[Signature]:
        pipeline = Pipeline(self.recipe, self.overrides or ())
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


def _signature(pipeline: Pipeline, sample: Sample) -> Signature:
    walk = sample if isinstance(sample, Walk | Volume) else max(pipeline.walks(sample), key=len)
    return pipeline.signature(walk)
