"""A backend that computes the barcodes of a complex only once."""

from collections.abc import Sequence
from contextlib import suppress
from hashlib import sha256
from itertools import accumulate, pairwise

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
    places = [*(bars.birth_places for bars in groups), *(bars.death_places for bars in groups)]
    starts = np.cumsum([0, *(len(bars.intervals) for bars in groups)])
    return starts, _narrowed([bars.intervals for bars in groups], 2), _narrowed(places, 3)


def _barcodes(starts: Array, intervals: Array, places: Array) -> Barcodes:
    intervals, (births, deaths) = _widened(intervals, np.inf), np.split(_widened(places, np.nan), 2)
    groups = [Bars(intervals[a:b], births[a:b], deaths[a:b]) for a, b in pairwise(starts.tolist())]
    return Barcodes(tuple(zip(groups[::2], groups[1::2], strict=True)))


def _narrowed(parts: Sequence[Floats], columns: int) -> Array:
    """Rows of small whole numbers in few bits, with the type's largest for what is not finite."""
    flat = [np.ascontiguousarray(part, float).ravel() for part in parts]
    starts = [0, *accumulate(map(len, flat))]
    for dtype in (np.uint8, np.int16, np.int32):
        narrow, limits = np.empty(starts[-1], dtype), np.iinfo(dtype)
        least, largest = float(limits.min), float(limits.max)
        if all(_narrow(p, least, largest, narrow[k:]) for p, k in zip(flat, starts, strict=False)):
            return narrow.reshape(-1, columns)
    return np.concatenate(flat).reshape(-1, columns)


@lean_kernel
def _narrow(numbers: Floats, least: float, largest: float, narrow: Array) -> bool:
    misfits = 0
    for k in range(len(numbers)):
        number = numbers[k]
        fits = (number >= least) & (number < largest) & (number == np.floor(number))
        narrow[k] = np.int32(number if fits else largest)
        misfits += (number < np.inf) ^ fits
    return not misfits


def _widened(numbers: Array, not_finite: float) -> Floats:
    wide = numbers.astype(float)
    if numbers.dtype.kind != "f":
        wide[numbers == np.iinfo(numbers.dtype).max] = not_finite
    return wide
