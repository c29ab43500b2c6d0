"""Opens any input, as camera pictures or as ready-made silhouettes."""

import os
import threading
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from pathlib import Path

import cv2
import numpy as np
from attrs import evolve, frozen

from topogait.errors import InputError
from topogait.io import discovery
from topogait.io.addresses import is_live, without_secrets
from topogait.io.arrays import array_images, as_array, load_array
from topogait.io.discovery import Source
from topogait.io.masks import (
    are_zeros_and_ones,
    full_scale_of,
    is_blank,
    mask_ground,
    thresholded,
    tones_of,
)
from topogait.io.options import InputOptions
from topogait.values.arrays import Array
from topogait.values.walks import NOMINAL_RATE_HZ, Frame, Mask

_SAMPLE_FRAMES = 6


@frozen(eq=False)
class Footage:
    """An open input. It has either camera `frames` or ready-made `masks`, to be read once."""

    frames: Iterator[Frame] | None = None
    masks: Iterator[Mask] | None = None


def source_name(source: Source | int) -> str:
    """How results and errors refer to an input."""
    if is_live(source):
        return without_secrets(source)
    return os.fspath(source) if isinstance(source, str | os.PathLike) else "array"


def open_source(source: Source, options: InputOptions | None = None) -> Footage:
    """Open an input. Errors, also those that come while reading, do not repeat its name."""
    if is_live(source):
        raise InputError("is live, and only 'monitor' watches cameras and streams")
    if not isinstance(source, str | os.PathLike):
        return footage_of(_numbered(array_images(as_array(source))))
    try:
        return footage_of(_read(Path(source)))
    except OSError as error:
        raise InputError(f"cannot be read: {error.strerror}") from error


def open_live(
    source: str | int, stop: threading.Event, options: InputOptions | None = None
) -> Footage:
    """Open a camera's index or a stream's URL. Its frames end when `stop` is set."""
    from topogait.io.live import LiveFeed

    return footage_of(LiveFeed(source, stop).frames())


def footage_of(frames: Iterator[Frame]) -> Footage:
    """Judge from the first frames that show anything whether these are silhouettes."""
    sample, blank = [], 0
    for frame in frames:
        tones = tones_of(frame.image)
        if not is_blank(tones):
            sample = [frame, *islice(frames, _SAMPLE_FRAMES - 1)]
            break
        blank += 1
    if not sample:
        raise InputError(
            f"nobody in view: all {blank} frames are blank" if blank else "has no frames"
        )
    frames = chain(sample, frames)
    tones = np.stack([tones_of(frame.image) for frame in sample])
    if are_zeros_and_ones(tones):
        return Footage(masks=thresholded(frames, 0, 1))
    ground = mask_ground(tones)
    if ground is None:
        return Footage(frames=_camera_frames(frames, full_scale_of(sample[0].image)))
    return Footage(masks=thresholded(frames, *ground))


def camera_frames(path: Path) -> Iterator[Frame]:
    """The frames of a clip, or of a single picture, taken as a camera's whatever they show."""
    from topogait.io.images import read_images

    is_picture = path.suffix.lower() in discovery.IMAGE_SUFFIXES
    frames = _numbered(read_images([str(path)])) if is_picture else _read(path)
    for first in frames:
        yield from _camera_frames(chain([first], frames), full_scale_of(first.image))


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
    from topogait.io.video import read_video

    return read_video(path)


def _read_folder(folder: Path) -> Iterator[Frame]:
    from topogait.io.images import read_images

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


def _camera_frames(frames: Iterable[Frame], full_scale: float) -> Iterator[Frame]:
    from topogait.io.video import shrink_factor

    shape = None
    for frame in frames:
        image = frame.image[..., :3] if frame.image.shape[2:] == (4,) else frame.image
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
