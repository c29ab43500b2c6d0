"""A fixed threshold."""

from attrs import frozen

from topogait import Claim


@frozen
class Threshold:
    """Name the candidate if the score is high enough. Scores shift as a gallery grows.

    Parameters
    ----------
    score
        The least score that is accepted. Without one, the best candidate is always named.
    """

    score: float | None = None

    def accepts(self, claim: Claim) -> bool:
        if self.score is None:
            return bool((claim.score >= claim.rival_scores).all())
        return claim.score >= self.score
