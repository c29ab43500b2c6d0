"""Lets a recipe name any of scikit-learn's own classifiers. Nothing is imported by path."""

from collections.abc import Mapping
from contextlib import suppress
from functools import cache
from typing import Any

from attrs import frozen

from topogait.errors import RecipeError
from topogait.recipes.options import Setting

_WORDS = {"true": True, "false": False, "none": None}


@frozen
class SklearnClassifier:
    """A scikit-learn classifier, by class name, with its constructor's arguments."""

    name: str
    parameters: Mapping[str, Any]

    def estimator(self, seed: int) -> Any:
        estimator = _classes()[self.name](**self.parameters)
        if "random_state" in estimator.get_params().keys() - self.parameters.keys():
            estimator.set_params(random_state=seed)
        return estimator


def sklearn_classifier(
    use: Setting, settings: Mapping[str, Setting], plugins: list[str]
) -> SklearnClassifier:
    """Check the name and parameters now, and not after the signatures are computed."""
    if use.value not in _classes():
        raise RecipeError(
            f"{use.origin}: no classifier is named {use.value!r}; "
            f"choose from {', '.join([*plugins, *_classes()])}"
        )
    classifier = SklearnClassifier(use.value, {k: _typed(s.value) for k, s in settings.items()})
    try:
        choices = _classes()[use.value]().get_params()
        for name in settings.keys() - choices.keys():
            raise ValueError(f"has no option {name!r}; choose from {', '.join(choices)}")
        classifier.estimator(0)._validate_params()
    except (TypeError, ValueError) as error:
        raise RecipeError(f"{use.origin}: classifier {use.value}: {error}") from error
    return classifier


@cache
def _classes() -> dict[str, Any]:
    from sklearn.utils import all_estimators

    return dict(all_estimators(type_filter="classifier"))


def _typed(value: Any) -> Any:
    """Guess types, as scikit-learn declares none."""
    if isinstance(value, list):
        return [_typed(item) for item in value]
    if isinstance(value, dict):
        return {key: _typed(item) for key, item in value.items()}
    if not isinstance(value, str):
        return value
    for kind in (int, float):
        with suppress(ValueError):
            return kind(value)
    return _WORDS.get(value.lower(), value)
