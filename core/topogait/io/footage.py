"""Opens any input, as camera pictures or as ready-made silhouettes."""

import logging
import os
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import chain
from pathlib import Path

from attrs import frozen

from topogait.errors import InputError
from topogait.io import discovery, sampling
from topogait.io.addresses import is_live, without_secrets
from topogait.io.bursts import in_bursts
from topogait.io.discovery import Source
from topogait.io.figures import FigureReader
from topogait.io.masks import as_masks, read_masks, reader_if_masks
from topogait.io.options import InputOptions
from topogait.io.recording import Recording, Remarks
from topogait.io.sources import open_recording
from topogait.io.tones import Look
from topogait.values.walks import Frame, Mask

_LIVE_SAMPLE = 12

_log = logging.getLogger(__name__)


@frozen(eq=False)
class Footage:
    """An open input. It has either camera `frames` or ready-made `masks`, to be read once.

    Once they are read, `faults` says why any part of the input is lost, as in "is cut off at 2 s".
    """

    frames: Iterator[Frame] | None = None
    masks: Iterator[Mask] | None = None
    faults: Sequence[str] = ()


def source_name(source: Source | int) -> str:
    """How results and errors refer to an input."""
    if is_live(source):
        return without_secrets(source)
    return os.fspath(source) if isinstance(source, str | os.PathLike) else "array"


def open_source(source: Source, options: InputOptions | None = None) -> Footage:
    """Open an input. Errors, also those that come while reading, do not repeat its name."""
    if is_live(source):
        raise InputError("is live, and only 'monitor' watches cameras and streams")
    options, remarks = options or InputOptions(), Remarks()
    with _as_input_error():
        recording = open_recording(source, options.fps)
        looks = _sample(recording, may_be_camera=options.kind != "masks")
    frames = _read(recording, remarks, source_name(source))
    fit = FigureReader.fitted_to if options.kind == "masks" else reader_if_masks
    if looks and options.kind != "camera" and (reader := fit(looks)):
        return Footage(masks=read_masks(frames, reader, recording, looks), faults=remarks.faults)
    from topogait.io.camera import as_camera

    return Footage(as_camera(frames, [look.image for look in looks]), faults=remarks.faults)


def open_live(
    source: str | int, stop: threading.Event, options: InputOptions | None = None
) -> Footage:
    """Open a camera's index or a stream's URL. Its frames end when `stop` is set.

    They are a camera's pictures, whatever they show, unless the `options` say that they are masks.
    """
    from topogait.io.camera import as_camera
    from topogait.io.live import LiveFeed

    options = options or InputOptions()
    frames = LiveFeed(source, stop, options).frames()
    if options.kind == "masks":
        return Footage(masks=_live_masks(frames))
    return Footage(frames=as_camera(frames))


def camera_frames(path: discovery.PathLike) -> Iterator[Frame]:
    """The frames of a clip, or of a single picture, taken as a camera's whatever they show.

    Parameters
    ----------
    path
        A video, a folder of frames or a picture.

    Returns
    -------
    iterator of Frame

    Examples
    --------
    >>> next(topogait.camera_frames("probes/walker-1.mp4")).image.ndim
    3
    """
    from topogait.io.camera import as_camera
    from topogait.io.images import read_image

    if Path(path).suffix.lower() in discovery.IMAGE_SUFFIXES:
        return as_camera([Frame(0, 0, read_image(str(path)))])
    with _as_input_error():
        return as_camera(_read(open_recording(path, None), Remarks(), str(path)))


@contextmanager
def _as_input_error() -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise InputError(f"cannot be read: {error.strerror}") from error


def _read(recording: Recording, remarks: Remarks, name: str) -> Iterator[Frame]:
    with _as_input_error():
        yield from in_bursts(recording.read(remarks), lambda frame: frame.image.nbytes)
    for remark in (*remarks.notices, *remarks.faults):
        _log.warning("%s: %s.", name, remark)


def _sample(recording: Recording, *, may_be_camera: bool) -> list[Look]:
    """Frames from all over the input that show something, or none for a very dark camera."""
    looks = list(sampling.looks_at(recording.sample))
    if len(looks) < 3:
        looks = sampling.looks_into(recording.read(Remarks()), may_be_camera=may_be_camera) or looks
    if not looks:
        remarks, count = Remarks(), 0
        for count, frame in enumerate(recording.read(remarks), 1):  # noqa: B007
            if may_be_camera and Look.at(frame.image).peak:
                return []
        blank = f"nobody in view: all {count} frames are blank" if count else "has no frames"
        raise InputError(", and ".join([*remarks.faults, blank]))
    return looks


def _live_masks(frames: Iterator[Frame]) -> Iterator[Mask]:
    """A stream can be read only once, so the first frames that show anything must serve."""
    held: list[Frame] = []
    looks: list[Look] = []
    for frame in frames:
        looks += sampling.looks_at([frame.image])
        held += [frame] if looks else []
        if len(held) == _LIVE_SAMPLE:
            break
    if looks:
        reader = FigureReader.fitted_to(looks)
        yield from as_masks(chain(held, frames), reader)
