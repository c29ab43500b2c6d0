"""Keeps a model's classifier in step with its walks."""

from collections.abc import Sequence
from functools import partial

import numpy as np
from attrs import frozen

from topogait.errors import InputError
from topogait.recipes.recipe import Recipe
from topogait.recognition import classifying
from topogait.recognition.classifying import Examples, FittedClassifier
from topogait.recognition.embedding import embed
from topogait.results import Classification
from topogait.storage import stored_recipe
from topogait.storage.fingerprints import fingerprint
from topogait.storage.packing import DamageError
from topogait.storage.tables import Tables
from topogait.values.arrays import Array
from topogait.values.signatures import Features


@frozen(eq=False)
class Predictor:
    """A fitted classifier, with the factor that makes its scores probabilities."""

    recipe: Recipe
    classifier: FittedClassifier
    labels: Sequence[str]
    sharpness: float

    def label(self, source: str, span: tuple[int, int], walk: Features) -> Classification:
        """The likeliest label of a walk."""
        from scipy.special import softmax

        (scores,) = self.classifier.scores(embed(self.recipe, [walk]))
        chances = softmax(scores * self.sharpness).astype(float).round(4).tolist()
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
    import skops.io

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
    scores = classifying.held_out_scores(partial(FittedClassifier.fit, recipe), examples)
    sharpness = np.array(classifying.fit_sharpness(scores, examples.classes))
    state = {"labels": labels, "sharpness": sharpness, "offsets": classifier.offsets}
    saved = skops.io.dumps(classifier.estimator)
    if not skops.io.get_untrusted_types(data=saved):
        state["skops"] = np.frombuffer(saved, np.uint8)
    tables.caches.set_fitted("classifier", state)
    right = scores.argmax(axis=1) == examples.classes
    accuracy = np.mean(np.bincount(examples.classes, right) / np.bincount(examples.classes))
    tables.set_meta("balanced_accuracy", str(accuracy))


def load(tables: Tables, recipe: Recipe) -> Predictor:
    """The classifier. One that skops does not vouch for is not stored, but fitted again."""
    import skops.io

    state = tables.caches.fitted("classifier") or {}
    if "skops" in state:
        try:
            classifier = FittedClassifier(
                skops.io.loads(state["skops"].tobytes()), state["offsets"]
            )
        except (ValueError, KeyError, TypeError) as error:
            raise DamageError(error) from error
    else:
        classifier = FittedClassifier.fit(*_examples(tables)[1].embedded(recipe))
    return Predictor(recipe, classifier, state["labels"].tolist(), float(state["sharpness"]))


def _examples(tables: Tables) -> tuple[Array, Examples]:
    usable = [
        (row, w) for row in tables.walks() for w in tables.caches.features(row.id, row.digest)
    ]
    labels, classes = np.unique([row.label for row, _ in usable], return_inverse=True)
    people = np.array([row.subject for row, _ in usable])
    return labels, Examples([walk for _, walk in usable], classes, people, len(labels))
