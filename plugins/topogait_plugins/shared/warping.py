"""New people from real ones, drawn on the located signature that the shipped network reads."""

from collections.abc import Iterator

import numpy as np

from topogait.values.arrays import Floats
from topogait_plugins.shared.blocks import unit_rows

_BANDS, _ROWS, _COLUMNS = 8, 32, 18
_WIDTHS, _WAIST_ROWS = (0.9, 1.1), (-1, 1)


def other_builds(signatures: Floats) -> Iterator[Floats]:
    """The same (n, d) walks by people who are broader, slighter, and longer or shorter of leg."""
    maps = signatures.reshape(len(signatures), _ROWS, -1)
    middle, rows = (_COLUMNS - 1) / 2, np.arange(_ROWS)
    for width in _WIDTHS:
        sources = middle + (np.arange(_COLUMNS) - middle) / width
        yield _as_signatures(maps.reshape(-1, _COLUMNS) @ _sampling(sources).T, len(maps))
    for shift in _WAIST_ROWS:
        sources = rows + shift * np.sin(np.pi * (rows + 0.5) / _ROWS)
        yield _as_signatures(_sampling(sources) @ maps, len(maps))


def _sampling(sources: Floats) -> Floats:
    """The matrix that reads each cell from a fractional place."""
    cells = np.arange(len(sources))
    distances = np.abs(sources.clip(0, cells[-1])[:, None] - cells)
    return (1 - distances).clip(min=0).astype(np.float32)  # type: ignore[no-any-return]


def _as_signatures(maps: Floats, count: int) -> Floats:
    return unit_rows(maps.reshape(count, _BANDS, -1)).reshape(count, -1)
