"""The default classifier."""

from typing import Any, Self

import numpy as np
from attrs import define, field, frozen
from attrs.validators import ge, gt

from topogait import State
from topogait.values.arrays import Array, Floats
from topogait_plugins.shared.blocks import unit_rows

_ROUNDING = 1e-8  # of the largest variance; below it, copies of one walk differ only by rounding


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

    def estimator(self, seed: int) -> "_Estimator":
        return _Estimator(self.penalty, self.gamma, self.landmarks, seed)

    def export(self, estimator: "_Estimator") -> State:
        return estimator.state_

    def restore(self, state: State) -> "_Estimator":
        estimator = self.estimator(0)
        estimator.state_ = state
        return estimator


@define(eq=False, slots=False)
class _Estimator:
    """A scikit-learn classifier that does not import it, which takes longer than any fit here.

    It equals that library's Normalizer, Nystroem and RidgeClassifier, one after the other.
    """

    penalty: float
    gamma: float
    landmarks: int
    seed: int
    state_: State = field(init=False, repr=False)

    def fit(self, rows: Floats, labels: Array) -> Self:
        classes, own, counts = np.unique(labels, return_inverse=True, return_counts=True)
        chosen = np.random.RandomState(self.seed).permutation(len(rows))[: self.landmarks]
        rows = unit_rows(rows)
        similar = self._kernel(rows, landmarks := rows[chosen]).astype(float)
        variances, axes = np.linalg.eigh(similar[chosen])
        kept = variances > _ROUNDING * variances[-1]
        basis = axes[:, kept] / np.sqrt(variances[kept])
        # Two classes have one score, as in scikit-learn.
        targets = np.where(own[:, None] == np.arange(len(classes) == 2, len(classes)), 1.0, -1.0)
        shares = 1 / (len(classes) * counts[own])
        centred = (similar - shares @ similar) @ basis
        weighed = centred.T * shares * len(rows)
        gram = weighed @ centred + self.penalty * np.eye(len(weighed))
        weights = basis @ np.linalg.solve(gram, weighed @ targets)
        self.state_ = {
            "landmarks": landmarks,
            "weights": weights,
            "intercepts": shares @ (targets - similar @ weights),
            "classes": classes,
        }
        return self

    @property
    def classes_(self) -> Array:
        return self.state_["classes"]

    def decision_function(self, rows: Floats) -> Floats:
        similar = self._kernel(unit_rows(rows), self.state_["landmarks"])
        scores: Floats = similar @ self.state_["weights"] + self.state_["intercepts"]
        return scores[:, 0] if len(self.classes_) == 2 else scores

    def predict(self, rows: Floats) -> Array:
        scores = self.decision_function(rows)
        return self.classes_[scores.argmax(axis=1) if scores.ndim == 2 else 1 * (scores > 0)]  # type: ignore[no-any-return]

    def score(self, rows: Floats, labels: Array) -> float:
        return float(np.mean(self.predict(rows) == labels))

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name != "state_"}

    def set_params(self, **params: Any) -> Self:
        vars(self).update(params)
        return self

    def __sklearn_tags__(self) -> Any:
        from sklearn.linear_model import RidgeClassifier

        return RidgeClassifier().__sklearn_tags__()

    def _kernel(self, rows: Floats, landmarks: Floats) -> Floats:
        return np.exp(2 * self.gamma * (rows @ landmarks.T - 1))
