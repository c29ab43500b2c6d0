"""Fits a classifier to labelled walks. Models and experiments both go through this."""

import warnings
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, Self

import numpy as np
from attrs import frozen

from topogait.errors import InputError, RecipeError
from topogait.recipes.recipe import Recipe
from topogait.values.arrays import Array, Floats, Ints
from topogait.values.signatures import Features

_FOLDS, _INNER_FOLDS = 5, 3
_UNEVEN = 1.25


@frozen(eq=False)
class Examples:
    """Walks, each with its class, numbered from 0 to `class_count` - 1, and its person."""

    walks: Sequence[Features]
    classes: Ints
    people: Array
    class_count: int

    def __getitem__(self, chosen: Ints) -> Self:
        walks = [self.walks[k] for k in chosen]
        return type(self)(walks, self.classes[chosen], self.people[chosen], self.class_count)

    def people_per_class(self) -> list[int]:
        return [len(set(self.people[self.classes == k])) for k in range(self.class_count)]


@frozen(eq=False)
class Learner:
    """A fitted classifier, and the (classes,) offsets that are added to its scores."""

    estimator: Any
    offsets: Floats

    @classmethod
    def fit(cls, recipe: Recipe, examples: Examples) -> Self:
        """Fit so that each label is equally likely, however many walks it has."""
        learner = cls._fit_plainly(recipe, examples)
        counts = np.bincount(examples.classes)
        if (
            len(counts) != 2
            or counts.max() < _UNEVEN * counts.min()
            or min(examples.people_per_class()) < _FOLDS
        ):
            return learner
        # With more numbers than walks every training walk is fitted, and class weights do little.
        # So the border is moved to half way between the classes, as they score when held out.
        scores = held_out_scores(partial(cls._fit_plainly, recipe), examples, _INNER_FOLDS)
        middle = np.mean([scores[examples.classes == k].mean(axis=0) for k in (0, 1)], axis=0)
        return cls(learner.estimator, -middle)

    @classmethod
    def _fit_plainly(cls, recipe: Recipe, examples: Examples) -> Self:
        if len(set(examples.classes.tolist())) < 2:
            raise InputError("a classifier needs usable walks of at least two labels")
        # On every reading, so that facing does not matter where it is unknown.
        rows = np.concatenate([walk.orientations for walk in examples.walks])
        targets = np.repeat(examples.classes, [len(walk.orientations) for walk in examples.walks])
        try:
            with warnings.catch_warnings():
                warnings.filterwarnings("ignore", "n_components > n_samples")
                estimator = recipe.classifier.estimator(recipe.seed).fit(rows, targets)
        except ValueError as error:
            raise RecipeError(f"the classifier cannot be fitted: {error}") from error
        return cls(estimator, np.zeros(examples.class_count))

    def scores(self, walks: Sequence[Features]) -> Floats:
        """The (walks, classes) scores, averaged over each walk's readings. Higher is likelier."""
        counts = np.array([len(walk.orientations) for walk in walks])
        scores = self._score_rows(np.concatenate([walk.orientations for walk in walks]))
        return np.add.reduceat(scores, np.cumsum(counts) - counts) / counts[:, None] + self.offsets  # type: ignore[no-any-return]

    def _score_rows(self, rows: Floats) -> Floats:
        try:
            if hasattr(self.estimator, "decision_function"):
                found = _per_class(self.estimator.decision_function(rows).reshape(len(rows), -1))
            elif hasattr(self.estimator, "predict_proba"):
                found = np.log(self.estimator.predict_proba(rows) + 0.01)
            else:
                found = 1.0 * (self.estimator.predict(rows)[:, None] == self.estimator.classes_)
        except ValueError as error:
            raise RecipeError(f"the classifier cannot be used: {error}") from error
        # A class that training did not see comes last.
        scores = np.repeat(found.min(axis=1, keepdims=True) - 1e-6, len(self.offsets), axis=1)
        scores[:, self.estimator.classes_] = found
        return scores


def held_out_scores(
    fit: Callable[[Examples], Learner], examples: Examples, folds: int = _FOLDS
) -> Floats:
    """Each walk's scores from a classifier that never saw its person."""
    from sklearn.model_selection import StratifiedGroupKFold

    classes = examples.classes
    splitter = StratifiedGroupKFold(min(folds, *examples.people_per_class()))
    scores = np.zeros((len(classes), examples.class_count))
    for training, tested in splitter.split(classes, classes, examples.people):
        if len(tested):
            scores[tested] = fit(examples[training]).scores(examples[tested].walks)
    return scores


def fit_sharpness(scores: Floats, classes: Ints) -> float:
    """The factor that makes a softmax of held-out scores give honest probabilities.

    This is temperature scaling, with labels taken as equally likely. As in Platt's method the
    targets are softened, so that a few walks without a mistake do not claim certainty.
    """
    from scipy.optimize import minimize_scalar

    counts, class_count = np.bincount(classes)[classes, None], scores.shape[1]
    own = classes[:, None] == np.arange(class_count)
    targets = np.where(own, counts + 1, 1 / (class_count - 1)) / (counts + 2) / counts
    unit = 1 / max(float(np.ptp(scores, axis=1).mean()), 1e-12)

    def loss(log_factor: float) -> float:
        return float(
            -(targets * np.log(softmax(scores * unit * np.exp(log_factor)) + 1e-300)).sum()
        )

    return float(unit * np.exp(minimize_scalar(loss, bounds=(-6, 6)).x))


def softmax(scores: Floats) -> Floats:
    """Rows of scores as probabilities."""
    powers = np.exp(scores - scores.max(axis=1, keepdims=True))
    return powers / powers.sum(axis=1, keepdims=True)  # type: ignore[no-any-return]


def _per_class(scores: Floats) -> Floats:
    """scikit-learn gives one column for two classes."""
    return np.hstack([-scores, scores]) / 2 if scores.shape[1] == 1 else scores
