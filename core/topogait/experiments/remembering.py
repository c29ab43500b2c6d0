"""A backend that computes the barcodes of a complex only once."""

from collections.abc import Sequence
from contextlib import suppress
from hashlib import sha256
from itertools import pairwise

import numpy as np

from topogait.jit import lean_kernel
from topogait.protocols import PersistenceBackend
from topogait.storage import packing
from topogait.values.arrays import Array, Floats
from topogait.values.barcodes import Barcodes, Bars
from topogait.values.complexes import Complex, Sweep


class RememberingBackend:
    """Answers from the packed barcodes of earlier runs, and asks `backend` for the rest.

    Attributes
    ----------
    new : dict
        The barcodes for which it had to ask.
    """

    def __init__(self, backend: PersistenceBackend, *packed: bytes) -> None:
        self.new: dict[str, Barcodes] = {}
        self._backend = backend
        self._known: dict[str, Sequence[Array]] = {}
        for content in packed:
            with suppress(packing.DamageError):
                arrays = packing.unpack(content)
                for at in range(0, len(arrays), 4):
                    self._known[str(arrays[at])] = arrays[at + 1 : at + 4]

    def compute(self, complex_: Complex, sweeps: Sequence[Sweep]) -> Barcodes:
        key = _digest(complex_, sweeps)
        if key in self._known:
            return _barcodes(*self._known[key])
        if key not in self.new:
            self.new[key] = self._backend.compute(complex_, sweeps)
        return self.new[key]

    def packed(self) -> bytes:
        """All that it knows, without loss."""
        known = self._known | {key: _arrays(barcodes) for key, barcodes in self.new.items()}
        return packing.pack(a for key, rest in known.items() for a in (np.array(key), *rest))


def _digest(complex_: Complex, sweeps: Sequence[Sweep]) -> str:
    if voxels := complex_.voxels:
        arrays = [np.array([*voxels.mask.shape, voxels.as_cubes]), np.packbits(voxels.mask)]
    else:
        arrays = [complex_.cells.vertices, complex_.cells.edges, complex_.cells.faces]
    arrays += [np.asarray(s.values if s.direction is None else s.direction, float) for s in sweeps]
    digest = sha256(repr([array.shape for array in arrays]).encode())
    for array in arrays:
        digest.update(array.tobytes())
    return digest.hexdigest()[:32]


def _arrays(barcodes: Barcodes) -> tuple[Array, Array, Array]:
    groups = [bars for sweep in barcodes.bars for bars in sweep]
    intervals = np.concatenate([np.empty((0, 2)), *(bars.intervals for bars in groups)])
    places = np.concatenate(
        [np.empty((0, 3)), *(b.birth_places for b in groups), *(b.death_places for b in groups)]
    )
    starts = np.cumsum([0, *(len(bars.intervals) for bars in groups)])
    return starts, _narrowed(intervals), _narrowed(places)


def _barcodes(starts: Array, intervals: Array, places: Array) -> Barcodes:
    intervals, (births, deaths) = _widened(intervals, np.inf), np.split(_widened(places, np.nan), 2)
    groups = [Bars(intervals[a:b], births[a:b], deaths[a:b]) for a, b in pairwise(starts.tolist())]
    return Barcodes(tuple(zip(groups[::2], groups[1::2], strict=True)))


def _narrowed(numbers: Floats) -> Array:
    """Small whole numbers in few bits, with the type's largest for what is not finite."""
    numbers = np.ascontiguousarray(numbers, float)
    for dtype in (np.uint8, np.int16, np.int32):
        narrow, limits = np.empty(numbers.shape, dtype), np.iinfo(dtype)
        if _narrow(numbers.reshape(-1), limits.min, limits.max, narrow.reshape(-1)):
            return narrow
    return numbers


@lean_kernel
def _narrow(numbers: Floats, least: int, largest: int, narrow: Array) -> bool:
    for k in range(len(numbers)):
        number = numbers[k]
        if not number < np.inf:
            narrow[k] = largest
        elif least <= number < largest and number == np.int64(number):
            narrow[k] = np.int64(number)
        else:
            return False
    return True


def _widened(numbers: Array, not_finite: float) -> Floats:
    wide = numbers.astype(float)
    if numbers.dtype.kind != "f":
        wide[numbers == np.iinfo(numbers.dtype).max] = not_finite
    return wide
