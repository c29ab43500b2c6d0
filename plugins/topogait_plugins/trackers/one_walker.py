"""Follows the largest body only."""

from attrs import frozen

from topogait_plugins.shared.pieces import Piece
from topogait_plugins.trackers.several_walkers import SeveralWalkers


@frozen
class OneWalker(SeveralWalkers):
    """Follow only the largest body in each frame, and ignore whatever else moves.

    Parameters
    ----------
    in_place
        Also keep someone who stays on one spot in camera video, as on a treadmill.
    max_duration_s
        A longer pass is cut into several walks.
    """

    def chosen(self, pieces: list[Piece]) -> list[Piece]:
        return sorted(pieces, key=lambda body: body.area)[-1:]
