"""Score matrices, written into one ``.npz`` file as they come, since together they can be large."""

import zipfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import count
from pathlib import Path

import numpy as np

from topogait.experiments.outcomes import ScoreMatrix
from topogait.experiments.plans import Plan
from topogait.io.files import replacing
from topogait.io.outputs import holds_array

NAME = "scores.npz"


def holds_scores(path: Path) -> bool:
    """Whether a run wrote this file."""
    return holds_array("0/scores", path) and holds_array("0/variant", path)


@contextmanager
def saving_scores(
    folder: Path, *, wanted: bool
) -> Iterator[Callable[[Plan, ScoreMatrix], None] | None]:
    """What saves a matrix, if they are `wanted`. An earlier run's would mislead, and go."""
    path, numbers = folder / NAME, count()
    if not wanted:
        yield None
        if holds_scores(path):
            path.unlink()
        return

    def save(plan: Plan, matrix: ScoreMatrix) -> None:
        number = next(numbers)
        arrays = {
            "scores": matrix.scores,
            "probes": matrix.probes,
            "entries": matrix.entries,
            "variant": plan.label,
            "split": plan.split,
            "trial": matrix.trial,
            "group": matrix.group,
        }
        for name, array in arrays.items():
            with archive.open(f"{number}/{name}.npy", "w", force_zip64=True) as file:
                np.lib.format.write_array(file, np.asarray(array), allow_pickle=False)

    with replacing(path) as draft, zipfile.ZipFile(draft, "w") as archive:
        yield save
