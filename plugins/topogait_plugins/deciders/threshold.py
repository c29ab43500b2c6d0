"""A fixed threshold."""

from typing import ClassVar

from attrs import frozen

from topogait import Claim


@frozen
class Threshold:
    """Name the candidate if the score is high enough. It knows no rate: its evidence is 0 or 1.

    Scores shift as a gallery grows.

    Parameters
    ----------
    score
        The least score that is accepted. Without one, the best candidate is always named.
    """

    score: float | None = None
    false_match_rate: ClassVar[float] = 0.0

    def evidence(self, claim: Claim) -> float:
        return float(self.score is not None and claim.score < self.score)
