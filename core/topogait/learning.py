"""Fits a classifier to labelled walks. Models and experiments both go through this."""

from collections.abc import Callable, Sequence
from typing import Any, Self

import numpy as np
from attrs import frozen

from topogait.errors import InputError, RecipeError
from topogait.recipes.recipe import Recipe
from topogait.values.arrays import Array, Floats, Ints
from topogait.values.signatures import Description

_FOLDS = 5


@frozen(eq=False)
class Learner:
    """A fitted classifier, whose classes are numbered from 0 to `class_count` - 1."""

    estimator: Any
    class_count: int

    @classmethod
    def fit(
        cls, recipe: Recipe, walks: Sequence[Description], classes: Ints, class_count: int
    ) -> Self:
        """Fit on every reading of the walks, so that facing does not matter where it is unknown."""
        if len(set(classes.tolist())) < 2:
            raise InputError("a classifier needs usable walks of at least two labels")
        rows = np.concatenate([walk.readings for walk in walks])
        targets = np.repeat(classes, [len(walk.readings) for walk in walks])
        try:
            return cls(recipe.classifier.estimator(recipe.seed).fit(rows, targets), class_count)
        except ValueError as error:
            raise RecipeError(f"the classifier cannot be fitted: {error}") from error

    def scores(self, walks: Sequence[Description]) -> Floats:
        """The (walks, classes) scores. Higher is likelier."""
        return mean_over_readings(self._score_rows, walks)

    def linear_form(self) -> Floats | None:
        """The (d + 1, classes) weights, with the offsets last, if the scores are linear."""
        if not (
            hasattr(self.estimator, "coef_")
            and type(self.estimator).__module__.startswith("sklearn.linear_model")
        ):
            return None
        weights = np.atleast_2d(self.estimator.coef_).T
        offsets = np.broadcast_to(self.estimator.intercept_, weights.shape[1])
        return _per_class(np.vstack([weights, offsets]))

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
        scores = np.repeat(found.min(axis=1, keepdims=True) - 1e-6, self.class_count, axis=1)
        scores[:, self.estimator.classes_] = found
        return scores


def mean_over_readings(score: Callable[[Floats], Floats], walks: Sequence[Description]) -> Floats:
    """Score every reading, and average those of each walk."""
    counts = np.array([len(walk.readings) for walk in walks])
    scores = score(np.concatenate([walk.readings for walk in walks]))
    return np.add.reduceat(scores, np.cumsum(counts) - counts) / counts[:, None]  # type: ignore[no-any-return]


def held_out_scores(
    recipe: Recipe, walks: Sequence[Description], classes: Ints, people: Array
) -> Floats:
    """Each walk's scores from a classifier that never saw its person."""
    from sklearn.model_selection import GroupKFold, StratifiedGroupKFold

    count, class_count = min(_FOLDS, len(set(people.tolist()))), classes.max() + 1
    splitter = StratifiedGroupKFold if np.bincount(classes).min() >= count else GroupKFold
    scores = np.zeros((len(walks), class_count))
    for training, tested in splitter(count).split(classes, classes, people):
        if len(tested) and len(set(classes[training].tolist())) > 1:
            learner = Learner.fit(
                recipe, [walks[k] for k in training], classes[training], class_count
            )
            scores[tested] = learner.scores([walks[k] for k in tested])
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
