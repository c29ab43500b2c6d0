"""Opens any input, and tells ready-made silhouettes from camera pictures."""

import os
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from pathlib import Path

import cv2
import numpy as np
from attrs import evolve, frozen

from topogait.errors import InputError
from topogait.sources import discovery
from topogait.sources.arrays import array_images, load_array
from topogait.sources.discovery import Source
from topogait.values.arrays import Array
from topogait.values.walks import NOMINAL_RATE_HZ, Frame, Mask

_SAMPLE_FRAMES = 6
_FAINT_NOISE = 6


@frozen(eq=False)
class Footage:
    """An open input. It has either camera `frames` or ready-made `masks`, to be read once."""

    frames: Iterator[Frame] | None = None
    masks: Iterator[Mask] | None = None


def source_name(source: Source) -> str:
    """How results and errors refer to an input."""
    return os.fspath(source) if isinstance(source, str | os.PathLike) else "array"


def open_source(source: Source) -> Footage:
    """Open an input. Errors, also those that come while reading, do not repeat its name."""
    if not isinstance(source, str | os.PathLike):
        return footage_of(_numbered(array_images(np.asarray(source))))
    try:
        return footage_of(_read(Path(source)))
    except OSError as error:
        raise InputError(f"cannot be read: {error.strerror}") from error


def footage_of(frames: Iterator[Frame]) -> Footage:
    """Judge from the first frames that show anything whether these are silhouettes."""
    sample, blank = [], 0
    for frame in frames:
        tones = _tones(frame.image)
        if not _is_blank(tones):
            sample = [frame, *islice(frames, _SAMPLE_FRAMES - 1)]
            break
        blank += 1
    if not sample:
        raise InputError(
            f"nobody in view: all {blank} frames are blank" if blank else "has no frames"
        )
    frames = chain(sample, frames)
    tones = np.stack([_tones(frame.image) for frame in sample])
    if _are_zeros_and_ones(tones):
        return Footage(masks=_thresholded(frames, 0, 1))
    ground = _mask_ground(tones)
    if ground is None:
        return Footage(frames=_camera_frames(frames, _full_scale(sample[0].image)))
    return Footage(masks=_thresholded(frames, *ground))


def camera_frames(path: Path) -> Iterator[Frame]:
    """The frames of a clip, or of a single picture, taken as a camera's whatever they show."""
    from topogait.sources.images import read_images

    is_picture = path.suffix.lower() in discovery.IMAGE_SUFFIXES
    frames = _numbered(read_images([str(path)])) if is_picture else _read(path)
    for first in frames:
        yield from _camera_frames(chain([first], frames), _full_scale(first.image))


def _read(path: Path) -> Iterator[Frame]:
    if not path.exists():
        raise InputError("no such file or folder")
    if path.is_dir():
        return _read_folder(path)
    if not path.is_file():
        raise InputError("is not an ordinary file")
    if not path.stat().st_size:
        raise InputError("is empty: zero bytes")
    suffix = path.suffix.lower()
    if suffix in discovery.IMAGE_SUFFIXES:
        raise InputError("is a single picture; give the folder of a walk's frames")
    if suffix in discovery.ARRAY_SUFFIXES:
        return _numbered(array_images(load_array(path)))
    from topogait.sources.video import read_video

    return read_video(path)


def _read_folder(folder: Path) -> Iterator[Frame]:
    from topogait.sources.images import read_images

    listing = discovery.entries(folder)
    pictures = discovery.image_files(listing)
    if len(pictures) < len(listing):
        inputs = discovery.find_inputs(folder)
        if str(folder) not in inputs:
            if len(inputs) > 1:
                raise InputError(f"holds {len(inputs)} inputs; give one, such as {inputs[0]}")
            return _read(Path(inputs[0]))
    if not pictures:
        raise InputError("holds no videos, frames or arrays")
    return _numbered(read_images(pictures))


def _numbered(images: Iterable[Array]) -> Iterator[Frame]:
    return (Frame(number, number / NOMINAL_RATE_HZ, image) for number, image in enumerate(images))


def _tones(image: Array) -> Array:
    """One value per pixel: opacity if that is what shows the figure, or else brightness."""
    image = image.view(np.uint8) if image.dtype == bool else image
    if image.ndim == 2:
        return image
    if image.shape[2] == 4:
        opacity = image[..., 3]
        if opacity.min() < opacity.max() or not (
            opacity.any() or np.ptp(image[..., :3], axis=(0, 1)).any()
        ):
            return opacity
    if image.dtype == np.uint8 and image[..., :3].max() > 1:
        return cv2.cvtColor(np.ascontiguousarray(image), cv2.COLOR_BGR2GRAY)
    return _tones(image[..., :3].max(axis=2))


def _is_blank(tones: Array) -> bool:
    """Even, or with no more than the faint noise that compression leaves."""
    contrast = float(tones.max()) - float(tones.min())
    return contrast == 0 or (
        tones.dtype == np.uint8 and 1 < contrast <= _FAINT_NOISE and not _are_zeros_and_ones(tones)
    )


def _are_zeros_and_ones(tones: Array) -> bool:
    """Whether these are 0/1 masks with a few other labels, such as a segmenter's 255 for "void"."""
    if tones.dtype.kind == "f" or tones.max() <= 1:
        return False
    ones, marked = np.count_nonzero(tones == 1), np.count_nonzero(tones)
    return bool(ones > 0.7 * marked and marked < tones.size / 2)


def _full_scale(image: Array) -> float:
    brightest = float(image.max())
    return next((scale for scale in (1.0, 255.0, 65535.0) if brightest <= scale), brightest)


def _mask_ground(tones: Array) -> tuple[float, float] | None:
    """If these (t, y, x) are silhouettes, the tone of their ground and that of their figure."""
    low, high = float(tones.min()), float(tones.max())
    rim = np.concatenate([tones[:, :, 0], tones[:, :, -1], tones[:, 0], tones[:, -1]], axis=1)
    dark_ground = np.count_nonzero(rim > (low + high) / 2) <= rim.size / 2
    ground, figure = (low, high) if dark_ground else (high, low)
    stride = 1 + int(np.sqrt(tones[0].size)) // 128
    away = np.abs(tones[:, ::stride, ::stride].astype(np.float32) - ground) / (high - low)
    on_ground, near_ground = np.count_nonzero(away < 0.04), np.count_nonzero(away < 0.15)
    on_figure = np.count_nonzero(away > 0.85)
    between = away.size - near_ground - on_figure
    # A camera's plainest wall is still neither quite even nor quite black or white.
    scale = _full_scale(tones)
    pure = ground <= 0.03 * scale or ground >= 0.98 * scale
    is_mask = pure and on_ground >= 0.8 * near_ground and between <= max(on_figure, away.size / 200)
    return (ground, figure) if is_mask else None


def _thresholded(frames: Iterable[Frame], ground: float, figure: float) -> Iterator[Mask]:
    for frame in frames:
        tones = _tones(frame.image)
        # The first frames may hold only a faint sliver of a grey-edged walker.
        if figure not in (0, 1, 255):
            figure = max(figure, tones.max()) if figure > ground else min(figure, tones.min())
        middle = (ground + float(figure)) / 2
        middle = middle if tones.dtype.kind == "f" else int(middle)
        pixels = (np.greater if figure > ground else np.less_equal)(tones, middle, order="C")
        yield Mask(frame.number, frame.time_s, pixels, frame.pixel_size, ready_made=True)


def _camera_frames(frames: Iterable[Frame], full_scale: float) -> Iterator[Frame]:
    from topogait.sources.video import shrink_factor

    shape = None
    for frame in frames:
        image = frame.image if frame.image.ndim == 2 else frame.image[..., :3]
        if image.dtype != np.uint8:
            image = np.clip(image * (255 / full_scale), 0, 255).round().astype(np.uint8)
        image = np.ascontiguousarray(image)
        if (factor := shrink_factor(*image.shape[:2])) > 1 and frame.pixel_size == 1:
            size = (image.shape[1] // factor, image.shape[0] // factor)
            image = cv2.resize(image, size, interpolation=cv2.INTER_AREA)
            frame = evolve(frame, pixel_size=factor)
        shape = shape or image.shape
        if image.shape != shape:
            raise InputError(f"has frames of mixed sizes or colours from frame {frame.number}")
        yield frame if image is frame.image else evolve(frame, image=image)
