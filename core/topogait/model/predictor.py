"""Keeps a model's classifier in step with its walks."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from attrs import asdict, frozen

from topogait.errors import InputError
from topogait.protocols import Classifier, PortableClassifier
from topogait.recipes.recipe import Recipe
from topogait.recognition.classifying import (
    Examples,
    FittedClassifier,
    fit_sharpness,
    held_out,
    log_chances,
)
from topogait.recognition.embedding import embed
from topogait.recognition.novelty import Novelty
from topogait.results import Classification
from topogait.storage import stored_recipe
from topogait.storage.fingerprints import fingerprint
from topogait.storage.packing import DamageError
from topogait.storage.tables import Tables
from topogait.values.arrays import Array
from topogait.values.signatures import Features, State

UNLIKE = "the walk is unlike those that the model was trained on"


@frozen(eq=False)
class Predictor:
    """A fitted classifier, with the factor that makes its scores probabilities."""

    recipe: Recipe
    classifier: FittedClassifier
    novelty: Novelty
    labels: Sequence[str]
    sharpness: float

    def label(self, source: str, span: tuple[int, int], walk: Features) -> Classification:
        """The likeliest label of a walk. It is less sure of one that is new to it, or abstains."""
        walks = embed(self.recipe, [walk])
        if not (trust := float(self.novelty.trust(walks)[0])):
            return Classification(source, span, None, None, {}, UNLIKE)
        (scores,) = self.classifier.scores(walks)
        chances = (
            np.exp(log_chances(scores * self.sharpness * trust)).astype(float).round(4).tolist()
        )
        best = int(scores.argmax())
        by_label = dict(zip(self.labels, chances, strict=True))
        return Classification(source, span, self.labels[best], chances[best], by_label)


def fitted_by(recipe: Recipe) -> str:
    """Changes when a stored classifier can no longer be trusted, as under another skops."""
    return fingerprint(recipe, ("embedder", "classifier", "seed"), (__name__,))


def needs_fit(tables: Tables) -> bool:
    """Whether no classifier is stored."""
    return not tables.caches.has_fitted("classifier")


def fit(tables: Tables, recipe: Recipe) -> None:
    """Fit, calibrate and store the classifier, with its cross-validated balanced accuracy."""
    labels, examples = _examples(tables)
    fitted, examples = examples.embedded(recipe)
    if fitted is not recipe:
        stored_recipe.cache_arrays(tables, recipe := fitted, "embedder")
    classifier = FittedClassifier.fit(recipe, examples)
    for label, count in zip(labels.tolist(), examples.people_per_class(), strict=True):
        if count < 2:
            raise InputError(
                f"the label {label!r} needs walks of at least two people, to be tested fairly"
            )
    scores = held_out(lambda part: FittedClassifier.fit(recipe, part).scores, examples)
    trust = held_out(lambda part: part.novelty().trust, examples)
    sharpness = np.array(fit_sharpness(scores, examples.classes))
    state = {"labels": labels, "sharpness": sharpness, "offsets": classifier.offsets}
    tables.caches.set_fitted("estimator", _exported(recipe.classifier, classifier.estimator))
    tables.caches.set_fitted("novelty", asdict(examples.novelty(), recurse=False))
    tables.caches.set_fitted("classifier", state)
    right = (scores.argmax(axis=1) == examples.classes) & (trust > 0)
    accuracy = np.mean(np.bincount(examples.classes, right) / np.bincount(examples.classes))
    tables.set_meta("balanced_accuracy", str(accuracy))


def load(tables: Tables, recipe: Recipe) -> Predictor:
    """What `fit` stored. An estimator that could not be stored is fitted again."""
    state, saved, novelty = map(tables.caches.fitted, ("classifier", "estimator", "novelty"))
    if state is None or saved is None or novelty is None:
        raise DamageError("the classifier's fit is missing")
    if saved:
        classifier = FittedClassifier(_restored(recipe.classifier, saved), state["offsets"])
    else:
        classifier = FittedClassifier.fit(*_examples(tables)[1].embedded(recipe))
    labels, sharpness = state["labels"].tolist(), float(state["sharpness"])
    return Predictor(recipe, classifier, Novelty(**novelty), labels, sharpness)


def _exported(classifier: Classifier, estimator: Any) -> State:
    """Plain arrays, or else skops's format, or nothing if skops does not vouch for it."""
    if isinstance(classifier, PortableClassifier):
        return classifier.export(estimator)
    import skops.io

    saved = skops.io.dumps(estimator)
    return {} if skops.io.get_untrusted_types(data=saved) else {"skops": np.frombuffer(saved, "u1")}


def _restored(classifier: Classifier, saved: State) -> Any:
    if isinstance(classifier, PortableClassifier):
        return classifier.restore(saved)
    import skops.io

    try:
        return skops.io.loads(saved["skops"].tobytes())
    except (ValueError, KeyError, TypeError) as error:
        raise DamageError(error) from error


def _examples(tables: Tables) -> tuple[Array, Examples]:
    usable = [
        (row, w) for row in tables.walks() for w in tables.caches.features(row.id, row.digest)
    ]
    labels, classes = np.unique([row.label for row, _ in usable], return_inverse=True)
    people = np.array([row.subject for row, _ in usable])
    return labels, Examples([walk for _, walk in usable], classes, people, len(labels))
