"""The default classifier."""

from typing import Any

from attrs import field, frozen
from attrs.validators import gt


@frozen
class Ridge:
    """Least squares with balanced classes, which suits long signatures and few walks.

    Parameters
    ----------
    penalty
        How strongly large weights are held back.
    """

    penalty: float = field(default=0.3, validator=gt(0))

    def estimator(self, seed: int) -> Any:
        from sklearn.linear_model import RidgeClassifier

        return RidgeClassifier(alpha=self.penalty, class_weight="balanced", random_state=seed)
