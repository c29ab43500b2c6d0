"""Finds the frames in an array, whichever way its axes are laid out."""

import math
from collections.abc import Sequence

import numpy as np

from topogait.errors import InputError
from topogait.io import limits
from topogait.io.recording import Lazy
from topogait.values.arrays import Array
from topogait.values.walks import column_counts

_MIN_SIDE = 8  # a shorter axis holds colours, classes or people


def array_images(content: object) -> Sequence[Array]:
    """The frames of an array, or of a list of frames of any sizes."""
    if isinstance(content, np.ndarray) and content.dtype == object and content.ndim == 1:
        content = list(content)
    if isinstance(content, list | tuple):
        limits.check_frame_count(len(content), limits.MAX_FOLDER_FRAMES)
        listed = content
        return Lazy(lambda number: as_frame(_as_array(listed[number])), len(listed))
    array = _as_array(content)
    frame_count(array.shape)
    array = array.reshape(_squeezed(array.shape))
    if array.ndim == 4 and array.shape[2] < _MIN_SIDE <= array.shape[3]:  # as MATLAB has it
        array = np.moveaxis(array, 3, 0)
    elif array.ndim == 4 and as_image_shape(array.shape[1:]) is None:  # as PyTorch has it
        array = array.swapaxes(0, 1)
    elif array.ndim == 3 and _has_time_last(array):
        array = np.moveaxis(array, 2, 0)
    return Lazy(lambda number: as_frame(array[number]), len(array))


def frame_count(shape: tuple[int, ...]) -> int:
    """How many frames an array of this shape has. Raises `InputError` if it cannot be a walk."""
    sides = _squeezed(shape)
    if len(sides) == 1:  # frames of mixed sizes
        count, frame = sides[0], None
    elif len(sides) == 4 and sides[2] < _MIN_SIDE <= sides[3]:
        count, frame = sides[3], as_image_shape(sides[:3])
    elif len(sides) == 4 and sides[0] < _MIN_SIDE and as_image_shape(sides[1:]) is None:
        count, frame = sides[1], as_image_shape((sides[0], *sides[2:]))
    else:
        count, frame = math.prod(sides[:1]), as_image_shape(sides[1:])
    limits.check_frame_count(count, limits.MAX_FOLDER_FRAMES)
    if frame is None and len(sides) != 1:
        raise InputError(f"has shape {shape}; a walk's axes are (frames, height, width)")
    limits.check_frame_size(*(frame or (0, 0))[:2])
    return count


def as_image_shape(shape: tuple[int, ...]) -> tuple[int, ...] | None:
    """As (y, x) or (y, x, layers), or None if this is not the shape of one frame."""
    sides = _squeezed(shape)
    if len(sides) == 3 and sides[0] < _MIN_SIDE:
        sides = (*sides[1:], sides[0])
    is_layered = len(sides) == 3 and 0 < sides[2] < _MIN_SIDE
    return sides if (len(sides) == 2 or is_layered) and min(sides[:2]) >= _MIN_SIDE else None


def as_frame(array: Array) -> Array:
    """One frame as a picture's decoder would give it."""
    if array.ndim != 2:  # a crop may be a sliver, or empty
        if as_image_shape(array.shape) is None:
            raise InputError(f"has a frame of shape {array.shape}; a frame is (height, width)")
        array = array.squeeze()
    limits.check_frame_size(*sorted((*array.shape, 1))[-2:])
    if array.ndim == 2:
        return array if array.size else np.zeros((1, 1), array.dtype)
    array = np.moveaxis(array, 0, 2) if len(array) < _MIN_SIDE else array
    if array.shape[2] in (3, 4) and array.dtype != bool:
        return array[..., [2, 1, 0, 3][: array.shape[2]]]
    return _labels_of(array)


def _labels_of(layers: Array) -> Array:
    """One picture of labels, from a layer for each person or a score for each class."""
    first_wins = (layers[..., :1] > layers[..., 1:]).all(axis=2)
    is_on = layers > (0 if layers.min() < 0 else max(float(layers.max()), 1) / 2)
    labels: Array = layers.argmax(axis=2).astype(np.uint8)
    if np.mean(first_wins & is_on[..., 0]) > 0.5:  # the first class is the background
        return labels
    return np.asarray((labels + 1) * is_on.any(axis=2))


def _as_array(content: object) -> Array:
    try:
        array = np.asarray(content)
    except ValueError as error:
        raise InputError("has rows of mixed lengths") from error
    if array.dtype.kind not in "buif":
        raise InputError(f"holds {array.dtype}; a walk holds booleans or numbers")
    return array


def _squeezed(shape: tuple[int, ...]) -> tuple[int, ...]:
    return tuple(side for side in shape if side != 1)


def _has_time_last(array: Array) -> bool:
    """Whether the axes are (y, x, t).

    Taken as (t, y, x), a body would be a streak that lasts from one side to the other, and that
    swells from head to hips far more than a walker does from frame to frame. A camera's scene
    would hardly change from left to right.
    """
    stride = 1 + max(array.shape) // 100
    coarse = array[:: 1 + len(array) // 100, ::stride, ::stride]
    if not coarse.size:
        return False
    figure = coarse != coarse[0, 0, 0] if coarse.dtype.kind != "f" else coarse > coarse.max() / 2
    if coarse.dtype.kind == "u" and min(coarse.shape) >= _MIN_SIDE and figure.mean() > 0.8:
        *others, last = (np.median(coarse.std(axis=axis)) for axis in range(3))
        return bool(last < min(others) / 4)
    counts = column_counts(figure)
    by_first, by_last = counts.sum(axis=1), counts.sum(axis=0)
    by_first, by_last = by_first[by_first > 0], by_last[by_last > 0]
    if not 0 < by_first.sum() < figure.size / 2 or min(len(by_first), len(by_last)) < _MIN_SIDE:
        return False
    if max(_unevenness(by_last), 0.15) > 0.9 * _unevenness(by_first):
        return False
    spans = figure[figure.any(axis=(1, 2))].any(axis=1).sum(axis=1)
    return bool(np.median(spans) > 0.85 * len(by_last))


def _unevenness(areas: Array) -> float:
    return float(np.std(areas) / np.mean(areas))
