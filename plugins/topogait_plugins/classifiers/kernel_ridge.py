"""The default classifier."""

from typing import Any

from attrs import field, frozen
from attrs.validators import ge, gt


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
