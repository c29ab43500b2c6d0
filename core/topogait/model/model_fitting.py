"""Keeps a model's classifier in step with its walks."""

import sqlite3
from collections.abc import Callable
from functools import cache, partial
from importlib.metadata import version

import numpy as np

from topogait.errors import InputError
from topogait.recipes.recipe import Recipe
from topogait.recognition.classifying import (
    Examples,
    Learner,
    fit_sharpness,
    held_out_scores,
    softmax,
)
from topogait.storage.store import Store
from topogait.values.arrays import Array
from topogait.values.signatures import Features

Predictor = Callable[[Features], dict[str, float]]
"""Gives each label's probability."""


def fit(store: Store, connection: sqlite3.Connection, recipe: Recipe) -> float:
    """Fit, calibrate and store the classifier, and return its cross-validated balanced accuracy."""
    import skops.io

    labels, examples = _examples(store, connection)
    learner = Learner.fit(recipe, examples)
    for label, count in zip(labels.tolist(), examples.people_per_class(), strict=True):
        if count < 2:
            raise InputError(
                f"the label {label!r} needs walks of at least two people, to be tested fairly"
            )
    scores = held_out_scores(partial(Learner.fit, recipe), examples)
    sharpness = np.array(fit_sharpness(scores, examples.classes))
    state = {"labels": labels, "sharpness": sharpness, "offsets": learner.offsets}
    saved = skops.io.dumps(learner.estimator)
    if not skops.io.get_untrusted_types(data=saved):
        state["skops"] = np.frombuffer(saved, np.uint8)
    store.set_fitted(connection, state, fingerprint(recipe))
    right = scores.argmax(axis=1) == examples.classes
    return float(np.mean(np.bincount(examples.classes, right) / np.bincount(examples.classes)))


def predictor(store: Store, connection: sqlite3.Connection, recipe: Recipe) -> Predictor:
    """Load the classifier. One that skops does not vouch for is not stored, but fitted again."""
    import skops.io

    state = store.fitted(connection)
    if "skops" in state:
        with store.decoding():
            learner = Learner(skops.io.loads(state["skops"].tobytes()), state["offsets"])
    else:
        learner = Learner.fit(recipe, _examples(store, connection)[1])

    def predict(probe: Features) -> dict[str, float]:
        (chances,) = softmax(learner.scores([probe]) * state["sharpness"]).tolist()
        return dict(zip(state["labels"].tolist(), chances, strict=True))

    return predict


def fingerprint(recipe: Recipe) -> str:
    """Changes when a stored classifier can no longer be trusted."""
    return f"{recipe.fingerprint(['classifier'])} {_sklearn_version()}"


@cache
def _sklearn_version() -> str:
    return version("scikit-learn")


def _examples(store: Store, connection: sqlite3.Connection) -> tuple[Array, Examples]:
    rows = connection.execute("SELECT id, label, subject FROM walks ORDER BY digest").fetchall()
    walks: dict[int, Features] = {}
    for label in {label for _, label, _ in rows}:
        walks |= store.descriptions(connection, label)
    rows = [row for row in rows if row[0] in walks]
    labels, classes = np.unique([label for _, label, _ in rows], return_inverse=True)
    people = np.array([subject for _, _, subject in rows])
    return labels, Examples([walks[number] for number, _, _ in rows], classes, people, len(labels))
