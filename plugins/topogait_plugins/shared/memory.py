"""Working memory in one piece."""

from itertools import accumulate
from math import prod

import numpy as np
from numpy.typing import DTypeLike

from topogait.values.arrays import Array

_CACHE_LINE = 64


def allocate(*layouts: tuple[DTypeLike, *tuple[int, ...]]) -> list[Array]:
    """An empty array for each ``(type, *shape)``.

    The allocator keeps one large piece for the next walk. Many would be handed back and paged in
    anew, which can cost a third as much as all the work on them.
    """
    sizes = [np.dtype(kind).itemsize * prod(shape) for kind, *shape in layouts]
    starts = [0, *accumulate(size + -size % _CACHE_LINE for size in sizes)]
    piece = np.empty(starts[-1] + _CACHE_LINE, np.uint8)
    skip = -piece.ctypes.data % _CACHE_LINE
    return [
        np.ndarray(shape, kind, piece.data, skip + start)
        for (kind, *shape), start in zip(layouts, starts, strict=False)
    ]
