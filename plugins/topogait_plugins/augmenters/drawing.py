"""What the augmenters share. Their sizes are in 64ths of the height of an upright walker."""

import numpy as np

from topogait import RecipeError, Volume
from topogait.values.arrays import Bools, Floats
from topogait_plugins.shared.resampling import median_columns


def unit_of(volume: Volume) -> float:
    """How many pixels a 64th of the height is. Refuses a volume of part of the body."""
    if volume.band != (0, 1):
        raise RecipeError(
            "an augmenter draws on a whole body, and the aligner keeps only the band "
            f"{list(volume.band)}; set 'augmenters: []'"
        )
    return volume.voxels.shape[1] / 64  # type: ignore[no-any-return]


def outline(voxels: Bools) -> tuple[Floats, Floats]:
    """The (t, y) first and last set columns. An empty row has both in the middle."""
    columns = voxels.shape[2]
    filled = voxels.any(axis=2)
    left = np.where(filled, voxels.argmax(axis=2), columns / 2)
    return left, np.where(filled, columns - 1 - voxels[:, :, ::-1].argmax(axis=2), columns / 2)


def centred(voxels: Bools) -> Volume:
    """Centre each frame again, as the aligner would have with the change in view."""
    columns = voxels.shape[2]
    return Volume(shifted(voxels, columns - np.rint(median_columns(voxels) + columns / 2)))


def shifted(slices: Bools, distances: Floats) -> Bools:
    """Move each slice of the first axis along the last, by its own whole number of pixels."""
    moved, columns = np.zeros_like(slices), slices.shape[2]
    for distance in set(distances.astype(int).tolist()):
        left, right, own = max(-distance, 0), max(distance, 0), distances == distance
        moved[own, :, right : columns - left] = slices[own, :, left : columns - right]
    return moved
