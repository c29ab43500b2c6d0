"""Signatures as a step of a scikit-learn pipeline."""

from collections.abc import Iterable, Mapping
from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, TransformerMixin

from topogait.pipeline import Pipeline, RecipeLike
from topogait.results import or_raise
from topogait.sources.discovery import Source
from topogait.values.arrays import Floats
from topogait.values.walks import Volume, Walk
from topogait.workers import Workers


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

    def fit(self, walks: Iterable[Source | Walk | Volume], y: object = None) -> Self:
        """Check the recipe."""
        Pipeline(self.recipe, self.overrides or ())
        return self

    def transform(self, walks: Iterable[Source | Walk | Volume]) -> Floats:
        """The (walks, d) signatures. Raises `InputError` for a walk that cannot be used."""
        pipeline = Pipeline(self.recipe, self.overrides or ())
        return np.stack(or_raise(pipeline.map(_vector, list(walks), Workers(self.n_jobs))))  # type: ignore[arg-type]

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.requires_fit = tags.input_tags.two_d_array = False
        return tags


def _vector(pipeline: Pipeline, sample: Source | Walk | Volume) -> Floats:
    walk = sample if isinstance(sample, Walk | Volume) else max(pipeline.walks(sample), key=len)
    return pipeline.signature(walk).vector
