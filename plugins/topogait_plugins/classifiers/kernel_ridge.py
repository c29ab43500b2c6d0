"""The default classifier."""

from typing import Any

import numpy as np
from attrs import field, frozen
from attrs.validators import ge, gt

from topogait import State
from topogait.values.arrays import Array, Floats
from topogait_plugins.shared.blocks import unit_rows


@frozen
class KernelRidge:
    """Least squares with a Gaussian kernel and balanced classes, on signatures of unit length.

    Parameters
    ----------
    penalty
        How strongly large weights are held back.
    gamma
        How quickly the kernel falls with the squared distance.
    landmarks
        At most so many training walks carry the kernel, which bounds the cost.
    """

    penalty: float = field(default=0.12, validator=gt(0))
    gamma: float = field(default=2.0, validator=gt(0))
    landmarks: int = field(default=1500, validator=ge(2))

    def estimator(self, seed: int) -> Any:
        from sklearn.kernel_approximation import Nystroem
        from sklearn.linear_model import RidgeClassifier
        from sklearn.pipeline import make_pipeline
        from sklearn.preprocessing import Normalizer

        return make_pipeline(
            Normalizer(),
            Nystroem(gamma=self.gamma, n_components=self.landmarks, random_state=seed),
            RidgeClassifier(alpha=self.penalty, class_weight="balanced"),
        )

    def export(self, estimator: Any) -> State:
        _, basis, ridge = (step for _, step in estimator.steps)
        return {
            "landmarks": basis.components_,
            "weights": basis.normalization_.T @ np.atleast_2d(ridge.coef_).T,
            "intercepts": ridge.intercept_,
            "classes": ridge.classes_,
        }

    def restore(self, state: State) -> Any:
        return _Restored(state, self.gamma)


@frozen(eq=False)
class _Restored:
    """Scores as the estimator does. Importing scikit-learn takes longer than all of `classify`."""

    state: State
    gamma: float

    @property
    def classes_(self) -> Array:
        return self.state["classes"]

    def decision_function(self, rows: Floats) -> Floats:
        similar = np.exp(2 * self.gamma * (unit_rows(rows) @ self.state["landmarks"].T - 1))
        return similar @ self.state["weights"] + self.state["intercepts"]  # type: ignore[no-any-return]
