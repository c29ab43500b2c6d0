"""Reads walks that are stored or given as arrays."""

import zipfile
import zlib
from collections.abc import Iterator
from pathlib import Path
from tokenize import TokenError

import numpy as np
from numpy.typing import ArrayLike

from topogait.errors import InputError
from topogait.io import limits
from topogait.io.pickles import read_pickle
from topogait.values.arrays import Array

_CHANNELS = (1, 3, 4)
_MIN_SIDE = 8


def load_array(path: Path) -> Array:
    """The array in a ``.npy``, ``.npz`` or ``.pkl`` file."""
    limits.check_array_size(path.stat().st_size)
    if path.suffix.lower() == ".pkl":
        return read_pickle(path.read_bytes())
    try:
        content = np.load(path, mmap_mode="r", allow_pickle=False)
        if isinstance(content, np.ndarray):
            return np.asarray(content)
        with content:
            if "masks" not in content and len(content) != 1:
                raise InputError(f"holds the arrays {content.files}; name the walk 'masks'")
            limits.check_array_size(sum(item.file_size for item in content.zip.infolist()))
            return np.asarray(content["masks" if "masks" in content else content.files[0]])
    except InputError:
        raise
    except (ValueError, EOFError, MemoryError, TokenError, zipfile.BadZipFile, zlib.error) as error:
        raise InputError("is cut off, or does not hold a plain array") from error


def as_array(frames: ArrayLike) -> Array:
    """An array, or a list of frames as one."""
    try:
        return np.asarray(frames)
    except ValueError as error:
        raise InputError("has frames of mixed sizes") from error


def array_images(array: Array) -> Iterator[Array]:
    """The frames of a (t, y, x) array, which may also have an RGB or RGBA channel axis."""
    shape = array.shape
    if array.ndim == 4 and shape[3] not in _CHANNELS:
        array = np.moveaxis(array, 0 if shape[0] == 1 else 1, 3)
    if array.ndim == 4 and array.shape[3] == 1:
        array = array[..., 0]
    fits = array.ndim == 3 or (array.ndim == 4 and array.shape[3] in _CHANNELS)
    if not fits or min(array.shape[1:3]) < _MIN_SIDE:
        raise InputError(f"has shape {shape}; a walk is (frames, height, width)")
    if array.dtype.kind not in "buif":
        raise InputError(f"holds {array.dtype}; a walk holds booleans or numbers")
    limits.check_frame_count(len(array), limits.MAX_FOLDER_FRAMES)
    limits.check_frame_size(*array.shape[1:3])
    for number, image in enumerate(array):
        if image.dtype.kind == "f" and not np.isfinite(image).all():
            raise InputError(f"has NaN or infinite values in frame {number}")
        yield image if image.ndim == 2 else image[..., [2, 1, 0, 3][: image.shape[2]]]
