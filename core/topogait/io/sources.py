"""Opens a path or an array with the reader for its kind."""

import os
from functools import partial
from pathlib import Path

from topogait.errors import InputError
from topogait.io import discovery
from topogait.io.arrays import load_array
from topogait.io.axes import array_images
from topogait.io.discovery import Source
from topogait.io.recording import Recording
from topogait.values.walks import NOMINAL_RATE_HZ


def open_recording(source: Source, fps: float | None) -> Recording:
    """The frames of a local input. `fps` times those that nothing else does."""
    if not isinstance(source, str | os.PathLike):
        return _of_array(source, fps)
    path = Path(source)
    if not path.exists():
        raise InputError("no such file or folder")
    if path.is_dir():
        return _of_folder(path, fps)
    if not path.is_file():
        raise InputError("is not an ordinary file")
    if not path.stat().st_size:
        raise InputError("is empty: zero bytes")
    if path.suffix.lower() in discovery.ARRAY_SUFFIXES:
        return _of_array(load_array(path), fps)
    if path.suffix.lower() in discovery.IMAGE_SUFFIXES:
        from topogait.io.images import is_stack, read_stack

        if not is_stack(str(path)):
            raise InputError("is a single picture; give the folder of a walk's frames")
        return Recording(lambda _: read_stack(path, fps))
    from topogait.io.video import read_video

    return Recording(partial(read_video, path, fps))


def _of_array(content: object, fps: float | None) -> Recording:
    images, rate_hz = array_images(content), fps or NOMINAL_RATE_HZ
    return Recording.of(images, [number / rate_hz for number in range(len(images))])


def _of_folder(folder: Path, fps: float | None) -> Recording:
    from topogait.io.folders import open_frames

    listing = discovery.entries(folder)
    pictures = discovery.image_files(listing)
    if len(pictures) < len(listing):
        inputs = discovery.find_inputs(folder)
        if str(folder) not in inputs:
            if len(inputs) > 1:
                raise InputError(f"holds {len(inputs)} inputs; give one, such as {inputs[0]}")
            return open_recording(inputs[0], fps)
    if not pictures:
        raise InputError("holds no videos, frames or arrays")
    return open_frames(pictures, fps)
