"""Walks and features as bytes: arrays in numpy's own format, end to end, never pickled."""

import io
import math
import zlib
from collections.abc import Iterable, Sequence
from functools import lru_cache
from hashlib import sha256
from typing import Any, Literal

import numpy as np

from topogait.values.arrays import Array
from topogait.values.signatures import Features
from topogait.values.walks import Walk

_MAX_WALK_BYTES = 2**28


class DamageError(ValueError):
    """Stored bytes are not the ones that were written."""


def pack(arrays: Iterable[Array], key: str = "") -> bytes:
    """Write arrays one after another, and then a checksum of them and of their `key`."""
    pieces: list[Any] = []
    for array in map(np.asarray, arrays):
        pieces += _header_of(array.shape, array.dtype), np.ascontiguousarray(array)
    return b"".join([*pieces, _checksum(pieces, key)])


def unpack(data: bytes, key: str = "") -> list[Array]:
    """Undo `pack`. Raises `DamageError` if the bytes or the key are not as they were."""
    if not isinstance(data, bytes) or _checksum([memoryview(data)[:-4]], key) != data[-4:]:
        raise DamageError("checksum mismatch")
    arrays, at = [], 0
    while at < len(data) - 4:
        start = data.index(b"\n", at) + 1
        shape, order, dtype = _header(data[at:start])
        numbers = np.frombuffer(data, dtype, math.prod(shape), start)
        arrays.append(numbers.copy().reshape(shape, order=order))
        at = start + numbers.nbytes
    return arrays


def _checksum(pieces: Iterable[Any], key: str) -> bytes:
    total = zlib.crc32(str(key).encode())
    for piece in pieces:
        total = zlib.crc32(piece, total)
    return total.to_bytes(4, "little")


@lru_cache
def _header_of(shape: tuple[int, ...], dtype: np.dtype[Any]) -> bytes:
    if dtype.hasobject:
        raise ValueError("objects cannot be packed")
    buffer, kind = io.BytesIO(), np.lib.format.dtype_to_descr(dtype)
    np.lib.format.write_array_header_1_0(
        buffer, {"descr": kind, "fortran_order": False, "shape": shape}
    )
    return buffer.getvalue()


@lru_cache
def _header(line: bytes) -> tuple[tuple[int, ...], Literal["C", "F"], np.dtype[Any]]:
    """Parsing takes longer than copying a description, and a gallery has few distinct headers."""
    buffer = io.BytesIO(line)
    np.lib.format.read_magic(buffer)
    shape, is_fortran, dtype = np.lib.format.read_array_header_1_0(buffer)
    if min(shape, default=0) < 0:
        raise ValueError("a negative size")
    return shape, "F" if is_fortran else "C", dtype


def pack_walk(walk: Walk) -> bytes:
    """A walk's silhouettes, boxes, times and stretches, compressed without loss."""
    bits = np.packbits(walk.masks, axis=2)
    return zlib.compress(pack([bits, walk.boxes, walk.numbers, walk.times_s, walk.stretches]), 1)


def unpack_walk(data: bytes) -> Walk:
    """Undo `pack_walk`. Raises `ValueError` if the bytes are damaged."""
    try:
        raw = zlib.decompressobj().decompress(data, _MAX_WALK_BYTES)
    except zlib.error as error:
        raise ValueError(error) from error
    bits, boxes, *by_frame = unpack(raw)
    masks = np.unpackbits(bits, axis=2, count=boxes[:, 2].max()).view(bool)
    return Walk(masks, boxes, *by_frame)


def walk_digest(walk: Walk) -> str:
    """The same for the same silhouettes, whatever file they came from and wherever in it."""
    bits = np.packbits(walk.masks[:, : walk.boxes[:, 3].max(), : walk.boxes[:, 2].max()], axis=2)
    return sha256(repr(bits.shape).encode() + bits.tobytes()).hexdigest()


def pack_features(stretches: Sequence[Features], key: str) -> bytes:
    """The features of a walk's stretches, in 16 bits a number. An unusable walk has none."""
    return pack((array for stretch in stretches for array in _quantised(stretch)), key)


def unpack_features(data: bytes, key: str) -> list[Features]:
    """Undo `pack_features`. Raises `DamageError` if the bytes are damaged."""
    arrays = unpack(data, key)
    return [_restored(*pair) for pair in zip(arrays[::2], arrays[1::2], strict=True)]


def _quantised(stretch: Features) -> tuple[Array, Array]:
    rows = np.concatenate([stretch.orientations, stretch.augmented])
    step = float(np.abs(rows).max() or 1) / np.iinfo(np.int16).max
    # A power of two keeps whole numbers, such as counts of bars, exact.
    step = 2.0 ** np.ceil(np.log2(step))
    header = [step, len(stretch.orientations), stretch.frame_count, stretch.stride_swing]
    blocks = np.stack([stretch.block_sizes, stretch.block_weights])
    return np.concatenate([header, blocks.ravel()]), np.rint(rows / step).astype(np.int16)


def _restored(header: Array, levels: Array) -> Features:
    rows = np.multiply(levels, np.float32(header[0]), dtype=np.float32)
    (_, count, frames, swing), (sizes, weights) = header[:4].tolist(), header[4:].reshape(2, -1)
    return Features(
        rows[: int(count)],
        rows[int(count) :],
        sizes.astype(int),
        weights.astype(np.float32),
        int(frames),
        swing,
    )
