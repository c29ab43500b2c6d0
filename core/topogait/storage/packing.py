"""Walks and descriptions as bytes: arrays in numpy's own format, end to end, never pickled."""

import io
import math
import zlib
from collections.abc import Iterable
from functools import lru_cache
from hashlib import sha256
from typing import Any, Literal

import numpy as np

from topogait.io import limits
from topogait.values.arrays import Array
from topogait.values.signatures import Features
from topogait.values.walks import Walk


def pack(arrays: Iterable[Array]) -> bytes:
    """Write arrays one after another, and then a checksum."""
    buffer = io.BytesIO()
    for array in arrays:
        np.lib.format.write_array(buffer, np.asarray(array), (1, 0), allow_pickle=False)
    buffer.write(zlib.crc32(buffer.getvalue()).to_bytes(4, "little"))
    return buffer.getvalue()


def unpack(data: bytes) -> list[Array]:
    """Undo `pack`. Raises `ValueError` if the bytes are damaged."""
    if zlib.crc32(memoryview(data)[:-4]).to_bytes(4, "little") != data[-4:] or len(data) <= 4:
        raise ValueError("checksum mismatch")
    arrays, at = [], 0
    while at < len(data) - 4:
        start = data.index(b"\n", at) + 1
        shape, order, dtype = _header(data[at:start])
        numbers = np.frombuffer(data, dtype, math.prod(shape), start)
        arrays.append(numbers.copy().reshape(shape, order=order))
        at = start + numbers.nbytes
    return arrays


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
    """A walk's silhouettes, boxes and times, compressed without loss."""
    bits = np.packbits(walk.masks, axis=2)
    return zlib.compress(pack([bits, walk.boxes, walk.numbers, walk.times_s]), 3)


def unpack_walk(data: bytes) -> Walk:
    """Undo `pack_walk`. Raises `ValueError` if the bytes are damaged."""
    try:
        raw = zlib.decompressobj().decompress(data, limits.MAX_ARRAY_BYTES // 8)
    except zlib.error as error:
        raise ValueError(error) from error
    bits, boxes, numbers, times_s = unpack(raw)
    masks = np.unpackbits(bits, axis=2, count=boxes[:, 2].max()).view(bool)
    return Walk(masks, boxes, numbers, times_s)


def walk_digest(walk: Walk) -> str:
    """The same for the same silhouettes, whatever file they came from and wherever in it."""
    bits = np.packbits(walk.masks[:, : walk.boxes[:, 3].max(), : walk.boxes[:, 2].max()], axis=2)
    return sha256(repr(bits.shape).encode() + bits.tobytes()).hexdigest()


def pack_features(description: Features) -> bytes:
    """A description in 16 bits a number, relative to its largest."""
    rows = np.concatenate([description.orientations, description.augmented])
    step = float(np.abs(rows).max() or 1) / np.iinfo(np.int16).max
    # A power of two keeps whole numbers, such as counts of bars, exact.
    step = 2.0 ** np.ceil(np.log2(step))
    header = [
        step,
        len(description.orientations),
        description.frame_count,
        description.usual_spread or 0,
    ]
    blocks = np.stack([description.block_sizes, description.block_weights])
    return pack([np.concatenate([header, blocks.ravel()]), np.rint(rows / step).astype(np.int16)])


def unpack_features(data: bytes) -> Features:
    """Undo `pack_features`. Raises `ValueError` if the bytes are damaged."""
    header, levels = unpack(data)
    rows = np.multiply(levels, np.float32(header[0]), dtype=np.float32)
    (_, count, frames, spread), (sizes, weights) = header[:4].tolist(), header[4:].reshape(2, -1)
    readings, variants = rows[: int(count)], rows[int(count) :]
    return Features(
        readings,
        variants,
        sizes.astype(int),
        weights.astype(np.float32),
        int(frames),
        spread or None,
    )
