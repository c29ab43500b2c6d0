"""What the augmenters share. Their sizes are in 64ths of the height of an upright walker."""

import numpy as np

from topogait import RecipeError, Volume
from topogait.jit import lean_kernel
from topogait.values.arrays import Bools, Floats, Ints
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
    sides = np.empty((2, *voxels.shape[:2]))
    _find_sides(np.ascontiguousarray(voxels), sides)
    return sides[0], sides[1]


@lean_kernel
def _find_sides(voxels: Bools, sides: Floats) -> None:
    frames, rows, columns = voxels.shape
    for t in range(frames):
        for y in range(rows):
            first, stop = columns, 0
            for x in range(columns):
                first = min(first, x if voxels[t, y, x] else columns)
                stop = max(stop, x + 1 if voxels[t, y, x] else 0)
            sides[0, t, y] = first if stop else columns / 2
            sides[1, t, y] = stop - 1 if stop else columns / 2


def centred(voxels: Bools) -> Volume:
    """Centre each frame again, as the aligner would have with the change in view."""
    frames, _, columns = voxels.shape
    distances = columns - np.rint(median_columns(voxels) + columns / 2)
    return Volume(shifted(voxels, distances.reshape(frames, 1)))


def shifted(voxels: Bools, distances: Floats) -> Bools:
    """Move each row across by whole pixels. The `distances` broadcast to (t, y)."""
    moved = np.zeros(voxels.shape, bool)
    by_row = np.broadcast_to(distances, voxels.shape[:2]).astype(np.int64, order="C")
    _shift(np.ascontiguousarray(voxels).reshape(-1), by_row.reshape(-1), moved.reshape(-1))
    return moved


@lean_kernel
def _shift(voxels: Bools, distances: Ints, moved: Bools) -> None:
    columns = len(voxels) // len(distances)
    for row in range(len(distances)):
        distance = distances[row]
        source = np.uint64(row * columns + max(-distance, 0))
        target = np.uint64(row * columns + max(distance, 0))
        for column in range(np.uint64(max(columns - abs(distance), 0))):
            moved[target + column] = voxels[source + column]
