import numpy as np
import pytest
from sklearn.kernel_approximation import Nystroem
from sklearn.linear_model import RidgeClassifier
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import Normalizer

from topogait_plugins.classifiers.kernel_ridge import KernelRidge


def clusters(classes):
    """Of uneven sizes, and with some rows twice."""
    random = np.random.default_rng(0)
    labels = random.integers(classes + 1, size=90) % classes
    rows = (random.random((90, 30)) + np.eye(30)[labels]).astype(np.float32)
    return np.vstack([rows, rows[:5]]), np.concatenate([labels, labels[:5]]) + 7


@pytest.mark.parametrize("classes", [2, 4])
@pytest.mark.parametrize("landmarks", [20, 95])
def test_it_scores_as_scikit_learn_does(classes, landmarks):
    rows, labels = clusters(classes)
    theirs = make_pipeline(
        Normalizer(),
        Nystroem(gamma=2, n_components=landmarks, random_state=3),
        RidgeClassifier(alpha=0.12, class_weight="balanced"),
    ).fit(rows.astype(float), labels)
    ours = KernelRidge(landmarks=landmarks).estimator(3).fit(rows, labels)
    probes = rows[::-1] + np.float32(0.1)
    expected = theirs.decision_function(probes)
    np.testing.assert_allclose(ours.decision_function(probes), expected, atol=1e-3)
    np.testing.assert_array_equal(ours.predict(probes), theirs.predict(probes))


def test_scikit_learn_can_tune_it():
    search = GridSearchCV(KernelRidge().estimator(0), {"gamma": [1e4, 2.0]}, cv=3)
    assert search.fit(*clusters(3)).best_params_ == {"gamma": 2.0}
