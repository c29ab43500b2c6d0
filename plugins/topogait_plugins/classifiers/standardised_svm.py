"""A classifier for signatures whose numbers differ in scale, such as counts."""

from typing import Any

from attrs import field, frozen
from attrs.validators import gt


@frozen
class StandardisedSvm:
    """A linear support-vector machine with balanced classes, on standardised numbers.

    Parameters
    ----------
    cost
        The SVM's C: how much a training mistake costs.
    """

    cost: float = field(default=0.003, validator=gt(0))

    def estimator(self, seed: int) -> Any:
        from sklearn.pipeline import make_pipeline
        from sklearn.preprocessing import MinMaxScaler, StandardScaler
        from sklearn.svm import LinearSVC

        svm = LinearSVC(C=self.cost, class_weight="balanced", random_state=seed, max_iter=5000)
        # Held to its range in training, or a number that hardly varied there could outweigh all.
        return make_pipeline(MinMaxScaler(clip=True), StandardScaler(), svm)
