"""Use every frame."""

from attrs import field, frozen
from attrs.validators import ge

from topogait import InputError, Walk


@frozen
class WholeSequence:
    """Use the whole walk, as the barcode paper does.

    Parameters
    ----------
    min_duration_s
        A shorter walk is refused. One step takes about half a second.
    """

    min_duration_s: float = field(default=0.55, validator=ge(0))

    def detect(self, walk: Walk) -> Walk:
        if walk.duration_s < self.min_duration_s:
            raise InputError(
                f"the walk is too short: {len(walk)} usable frames ({walk.duration_s:.2f} s), "
                f"and one step needs {self.min_duration_s:g} s"
            )
        if (walk.boxes == walk.boxes[0]).all() and (walk.masks == walk.masks[0]).all():
            raise InputError(f"nobody moves: all {len(walk)} frames are the same")
        return walk
