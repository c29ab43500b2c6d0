"""Decodes video with PyAV: upright, with real timestamps, and no larger than is useful."""

import math
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import av
import numpy as np
from av.container import InputContainer
from av.video.reformatter import VideoReformatter

from topogait.errors import InputError
from topogait.io import limits
from topogait.values.arrays import Array
from topogait.values.walks import NOMINAL_RATE_HZ, Frame

WORKING_PIXELS = 800 * 600
"""Larger frames are shrunk by a whole factor. A walker ends up 64 rows tall in any case."""

_FASTEST_RATE_HZ = 45  # frames that come closer together are thinned out

# Playlists and the like are left out: they name other files and hosts, which FFmpeg would open.
_LOCAL_ONLY = {
    "protocol_whitelist": "file",
    "format_whitelist": "mov,avi,matroska,mpeg,mpegts,mpegvideo,flv,asf,gif,apng,ogg,h264,hevc,"
    "m4v,mjpeg,jpeg_pipe,yuv4mpegpipe,dv,mxf,ivf,nut",
}
DECODER_OPTIONS: dict[str, Any] = {"max_pixels": str(limits.MAX_FRAME_PIXELS)}
# Before version 19, PyAV refuses a file whose title is not UTF-8 unless it is told otherwise.
_ANY_METADATA: dict[str, Any] = {"metadata_errors": "ignore"} if av.__version__ < "19" else {}


def open_video(path: Path) -> InputContainer:
    """Open a local file, and nothing that it names."""
    try:
        container: InputContainer = av.open(
            f"file:{path.absolute()}",
            container_options=_LOCAL_ONLY,
            options=DECODER_OPTIONS,
            **_ANY_METADATA,
        )
    except av.FFmpegError as error:
        raise InputError("is not a video, or is cut off before its index") from error
    return container


def read_video(path: Path) -> Iterator[Frame]:
    """The frames of a local file. One that is cut off raises `InputError` at its end."""
    with open_video(path) as container:
        last = None
        try:
            for last in decode(container):
                limits.check_frame_count(last.number)
                yield last
        except av.FFmpegError as error:
            where = f"after frame {last.number}" if last else "before its first frame"
            raise InputError(f"is cut off or damaged {where}") from error
        _check_complete(path, container.streams.video[0], last)


def decode(container: InputContainer, *, by_arrival: bool = False) -> Iterator[Frame]:
    """The frames of an open file or stream, timed from the first by their stamps or arrival."""
    if not container.streams.video:
        raise InputError("holds no video")
    stream = container.streams.video[0]
    if stream.codec_context is None:
        raise InputError("is in a video format that FFmpeg cannot decode")
    limits.check_frame_size(stream.codec_context.height, stream.codec_context.width)
    stream.codec_context.options = dict(DECODER_OPTIONS)
    period_s = 1 / float(stream.average_rate or stream.guessed_rate or NOMINAL_RATE_HZ)
    converter = VideoReformatter()
    start_s, time_s, due_s = None, -period_s, 0.0
    for number, picture in enumerate(container.decode(stream)):
        stamp_s = time.monotonic() if by_arrival else picture.time or 0.0
        start_s = stamp_s if start_s is None else start_s
        # Some formats have no timestamps, and packed B-frames in AVI have them out of order.
        time_s = stamp_s - start_s if stamp_s - start_s > time_s else time_s + period_s
        if time_s < due_s:
            continue
        due_s = time_s + 1 / _FASTEST_RATE_HZ
        factor = shrink_factor(picture.height, picture.width)
        stretch = float(stream.sample_aspect_ratio or 1)
        converted = converter.reformat(
            picture,
            width=round(picture.width * stretch) // factor,
            height=picture.height // factor,
            format="gray" if picture.format.name.startswith("gray") else "bgr24",
            interpolation="AREA" if factor > 1 else None,
            threads=1,  # handing a small frame to other threads takes longer than converting it
        )
        yield Frame(number, time_s, upright(converted.to_ndarray(), picture), factor)


def shrink_factor(height: int, width: int) -> int:
    """The least whole factor that brings a frame down to the working size."""
    return math.ceil(math.sqrt(height * width / WORKING_PIXELS))


def upright(image: Array, picture: av.VideoFrame) -> Array:
    """Turn an image as the metadata of its `picture` says, as players do."""
    turns = round(picture.rotation / 90) % 4
    return np.ascontiguousarray(np.rot90(image, turns) if turns else image)


def _check_complete(path: Path, stream: av.VideoStream, last: Frame | None) -> None:
    if last is None:
        raise InputError("is cut off before its first frame")
    rate_hz = float(stream.average_rate or NOMINAL_RATE_HZ)
    is_shared = False
    if stream.container.format.name == "avi":
        promised_s = stream.frames * float(stream.time_base or 0)
    elif stream.duration and stream.time_base:
        promised_s = float(stream.duration * stream.time_base)
    else:  # Matroska times only the whole
        promised_s = (stream.container.duration or 0) / av.time_base  # type: ignore[attr-defined]
        is_shared = len(stream.container.streams) > 1
    all_counted, due_s = 0 < stream.frames <= last.number + 1, promised_s - 0.2 - 4 / rate_hz
    if all_counted or last.time_s >= due_s:
        return
    if not is_shared or _last_packet_s(path) < due_s:
        raise InputError(f"is cut off at {last.time_s:.1f} s of {promised_s:.1f} s")


def _last_packet_s(path: Path) -> float:
    """When the longest stream ends, since sound may run on after the pictures."""
    with open_video(path) as container:
        ends = (
            (packet.pts + (packet.duration or 0)) * packet.time_base
            for packet in container.demux()
            if packet.pts is not None and packet.time_base
        )
        return float(max(ends, default=0))
