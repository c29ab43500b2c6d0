"""Reads walks that are stored as arrays, checking their size before their content."""

import math
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from tokenize import TokenError
from typing import IO

import numpy as np
from numpy.lib import format as npy

from topogait.errors import InputError
from topogait.io import limits
from topogait.io.axes import as_frame, as_image_shape, frame_count
from topogait.io.discovery import natural_order
from topogait.io.pickles import read_pickle
from topogait.values.arrays import Array

_FEWEST_FRAMES = 4
_DAMAGE = (
    *(ValueError, EOFError, MemoryError, TokenError, SyntaxError, TypeError, RuntimeError),
    *(zipfile.BadZipFile, zlib.error),
)


def load_array(path: Path) -> Array | list[Array]:
    """The array, or the list of frames, in a ``.npy``, ``.npz`` or ``.pkl`` file."""
    limits.check_array_size(path.stat().st_size)
    if path.suffix.lower() == ".pkl":
        return read_pickle(path.read_bytes())
    with _as_damage(), path.open("rb") as file:
        if file.read(2) == b"PK":
            with zipfile.ZipFile(file) as archive:
                return _from_archive(archive)
        file.seek(0)
        if _checked_header(file)[1].hasobject:
            return read_pickle(file.read())
        return np.asarray(np.load(path, mmap_mode="r"))


def is_array_frame(path: Path) -> bool:
    """Whether a ``.npy`` file holds one frame, and not a walk."""
    with suppress(InputError, OSError), _as_damage(), path.open("rb") as file:
        return as_image_shape(_checked_header(file)[0]) is not None
    return False


def read_array_frame(path: Path) -> Array:
    """The one frame in a ``.npy`` file."""
    try:
        return as_frame(np.array(load_array(path)))
    except InputError as error:
        raise InputError(f"{path.name} {error}") from error


@contextmanager
def _as_damage() -> Iterator[None]:
    try:
        yield
    except InputError:
        raise
    except _DAMAGE as error:
        raise InputError("is cut off, or does not hold a plain array") from error


def _checked_header(file: IO[bytes]) -> tuple[tuple[int, ...], np.dtype[np.generic]]:
    is_first_version = npy.read_magic(file) == (1, 0)
    read_header = npy.read_array_header_1_0 if is_first_version else npy.read_array_header_2_0
    shape, _, kind = read_header(file)
    limits.check_array_size(math.prod(shape) * kind.itemsize)
    return shape, kind


def _from_archive(archive: zipfile.ZipFile) -> Array | list[Array]:
    limits.check_frame_count(len(archive.infolist()), limits.MAX_FOLDER_FRAMES)
    names = sorted((n for n in archive.namelist() if n.endswith(".npy")), key=natural_order)
    shapes = {}
    for name in ["masks.npy"] if "masks.npy" in names else names:
        with archive.open(name) as file:
            shapes[name] = _checked_header(file)[0]
    frames = [name for name, shape in shapes.items() if as_image_shape(shape)]
    walks = [name for name, shape in shapes.items() if len(shape) > 2 and name not in frames]
    if len(shapes) == 1 or len(walks) == 1:
        (name,) = walks or shapes
        frame_count(shapes[name])
        limits.check_array_size(archive.getinfo(name).file_size)
        return _member(archive, name)
    if walks or len(frames) < _FEWEST_FRAMES:
        held = [name.removesuffix(".npy") for name in names[:6]]
        raise InputError(f"holds the arrays {held}; name the walk 'masks'")
    limits.check_array_size(sum(archive.getinfo(name).file_size for name in frames))
    return [np.asarray(_member(archive, name)) for name in frames]


def _member(archive: zipfile.ZipFile, name: str) -> Array | list[Array]:
    with archive.open(name) as file:
        if _checked_header(file)[1].hasobject:
            return read_pickle(file.read())
        file.seek(0)
        return np.asarray(npy.read_array(file))
