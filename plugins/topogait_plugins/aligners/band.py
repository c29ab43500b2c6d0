"""A horizontal band of the body, such as its lowest fourth."""

from typing import Any

import numpy as np

from topogait import Volume
from topogait.values.arrays import Bools

Band = tuple[float, float]


def check_band(_: Any, option: Any, band: Band) -> None:
    """An attrs validator."""
    if not 0 <= band[0] < band[1] <= 1:
        raise ValueError(f"'{option.name}' must rise within 0 to 1, as in [0.75, 1]: {list(band)}")


def cut_band(voxels: Bools, band: Band) -> Volume:
    """Keep that part of the rows between the top of the head and the soles."""
    if band == (0, 1) or not voxels.any():
        return Volume(voxels, band=band)
    rows = np.flatnonzero(voxels.any(axis=(0, 2)))
    start, stop = (rows[0] + round(share * (rows[-1] + 1 - rows[0])) for share in band)
    return Volume(np.ascontiguousarray(voxels[:, start:stop]), band=band)
