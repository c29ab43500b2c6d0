"""Fits a classifier to labelled walks. Models and experiments both go through this."""

import warnings
from collections.abc import Callable, Sequence
from typing import Any, Self

import numpy as np
from attrs import evolve, frozen

from topogait.errors import InputError, RecipeError
from topogait.recipes.recipe import Recipe
from topogait.recognition import orientations
from topogait.recognition.embedding import embed, with_fitted_embedder
from topogait.recognition.novelty import Novelty
from topogait.values.arrays import Array, Bools, Floats, Ints
from topogait.values.signatures import Features, Person

_FOLDS, _INNER_FOLDS = 5, 3
_UNEVEN = 1.25


@frozen(eq=False)
class Examples:
    """Walks, each with its class, numbered from 0 to `class_count` - 1, and its person."""

    walks: Sequence[Features]
    classes: Ints
    people: Array
    class_count: int

    def __getitem__(self, chosen: Ints | Bools) -> Self:
        walks = [self.walks[k] for k in np.arange(len(self.walks))[chosen]]
        return type(self)(walks, self.classes[chosen], self.people[chosen], self.class_count)

    def embedded(self, recipe: Recipe) -> tuple[Recipe, Self]:
        """The recipe with its embedder fitted, on these if need be, and these through it."""
        people = (Person(who, self[self.people == who].walks) for who in np.unique(self.people))
        recipe = with_fitted_embedder(recipe, people)
        return recipe, evolve(self, walks=embed(recipe, self.walks))

    def novelty(self) -> Novelty:
        """What tells a walk that is unlike these, on which a classifier abstains."""
        return Novelty.fit(self.walks, self.classes, self.people)

    def people_per_class(self) -> list[int]:
        return [len(set(self.people[self.classes == k])) for k in range(self.class_count)]


@frozen(eq=False)
class FittedClassifier:
    """A fitted classifier, and the (classes,) offsets that are added to its scores."""

    estimator: Any
    offsets: Floats

    @classmethod
    def fit(cls, recipe: Recipe, examples: Examples) -> Self:
        """Fit so that each label is equally likely, however many walks it has."""
        fitted = cls._fit_plainly(recipe, examples)
        counts = np.bincount(examples.classes)
        if (
            len(counts) != 2
            or counts.max() < _UNEVEN * counts.min()
            or min(examples.people_per_class()) < _FOLDS
        ):
            return fitted
        # With more numbers than walks every training walk is fitted, and class weights do little.
        # So the border is moved to half way between the classes, as they score when held out.
        scores = held_out(
            lambda part: cls._fit_plainly(recipe, part).scores, examples, _INNER_FOLDS
        )
        middle = np.mean([scores[examples.classes == k].mean(axis=0) for k in (0, 1)], axis=0)
        return cls(fitted.estimator, -middle)

    @classmethod
    def _fit_plainly(cls, recipe: Recipe, examples: Examples) -> Self:
        if len(set(examples.classes.tolist())) < 2:
            raise InputError("a classifier needs usable walks of at least two labels")
        rows, counts = orientations.stacked(examples.walks)
        targets = np.repeat(examples.classes, counts)
        try:
            with warnings.catch_warnings():
                warnings.filterwarnings("ignore", "n_components > n_samples")
                estimator = recipe.classifier.estimator(recipe.seed).fit(rows, targets)
        except ValueError as error:
            raise RecipeError(f"the classifier cannot be fitted: {error}") from error
        return cls(estimator, np.zeros(examples.class_count))

    def scores(self, walks: Sequence[Features]) -> Floats:
        """The (walks, classes) scores, averaged over orientations. Higher is likelier."""
        rows, counts = orientations.stacked(walks)
        return orientations.averaged(self._score_rows(rows), counts) + self.offsets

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


def held_out(
    fit: Callable[[Examples], Callable[[Sequence[Features]], Floats]],
    examples: Examples,
    folds: int = _FOLDS,
) -> Floats:
    """Each walk's row from what `fit` gives when it has not seen that walk's person."""
    fold_of = _folds(examples, min(folds, *examples.people_per_class()))
    tested = [fold_of == fold for fold in np.unique(fold_of)]
    rows = [fit(examples[~each])(examples[each].walks) for each in tested]
    return np.concatenate(rows)[np.argsort(np.argsort(fold_of, kind="stable"))]


def _folds(examples: Examples, count: int) -> Ints:
    """Each walk's fold. A person's all go to the one that has least of their classes so far."""
    people, own = np.unique(examples.people, return_inverse=True)
    shares = np.zeros((len(people), examples.class_count))
    np.add.at(shares, (own, examples.classes), 1 / np.bincount(examples.classes)[examples.classes])
    filled, folds = np.zeros((count, examples.class_count)), np.empty(len(people), int)
    for person in np.argsort(-shares.max(axis=1), kind="stable"):
        folds[person] = (filled @ shares[person]).argmin()
        filled[folds[person]] += shares[person]
    return folds[own]


def fit_sharpness(scores: Floats, classes: Ints) -> float:
    """The factor that makes a softmax of held-out scores give honest probabilities.

    This is temperature scaling, with labels taken as equally likely. As in Platt's method the
    targets are softened, so that a few walks without a mistake do not claim certainty.
    """
    counts, class_count = np.bincount(classes)[classes, None], scores.shape[1]
    own = classes[:, None] == np.arange(class_count)
    targets = np.where(own, counts + 1, 1 / (class_count - 1)) / (counts + 2) / counts
    factors = np.exp(np.linspace(-6, 6, 481)) / max(float(np.ptp(scores, axis=1).mean()), 1e-12)
    return float(max(factors, key=lambda factor: (targets * log_chances(factor * scores)).sum()))


def log_chances(scores: Floats) -> Floats:
    """The log of a softmax along the last axis."""
    return scores - np.logaddexp.reduce(scores, axis=-1, keepdims=True)


def _per_class(scores: Floats) -> Floats:
    """scikit-learn gives one column for two classes."""
    return np.hstack([-scores, scores]) / 2 if scores.shape[1] == 1 else scores
