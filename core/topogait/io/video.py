"""Decodes video with PyAV: upright, with real timestamps, and no larger than is useful."""

import time
from collections.abc import Iterable, Iterator
from itertools import dropwhile, groupby
from pathlib import Path
from typing import Any

import av
from av.container import InputContainer
from av.video.frame import PictureType

from topogait.errors import InputError
from topogait.io import limits
from topogait.io.clock import steadied, thinned
from topogait.io.containers import DECODER_OPTIONS, main_stream, open_video, packets
from topogait.io.pixels import Converter, deinterlaced, form_of
from topogait.io.recording import Remarks
from topogait.values.walks import NOMINAL_RATE_HZ, Frame

__all__ = ["decode", "is_untimed", "open_video", "read_video"]

_PLAUSIBLE_RATES_HZ = (1, 240)


def read_video(path: Path, fps: float | None, remarks: Remarks) -> Iterator[Frame]:
    """The frames of a local file, as far as they go. `fps` times one that has no stamps."""
    with open_video(path) as container:
        stream = main_stream(container)
        rate_hz = None
        if is_untimed(container):
            rate_hz = fps or _coded_rate_hz(stream) or NOMINAL_RATE_HZ
            if not (fps or _coded_rate_hz(stream)):
                remarks.notices.append(f"holds no rate, so {rate_hz:g} is taken; --fps gives it")
        elif fps:
            remarks.notices.append("has timestamps, which are used in place of --fps")
        frame = None
        for frame in decode(stream, packets(container, stream, remarks.faults), remarks, rate_hz):
            limits.check_frame_count(frame.number)
            yield frame
        if frame is None:
            raise InputError(
                "is cut off or damaged before its first frame, "
                f"or its frames are past the limit of {limits.MAX_FRAME_PIXELS:,} pixels"
            )


def is_untimed(container: InputContainer) -> bool:
    """Whether this is a bare stream, for which FFmpeg would make up 25 frames a second."""
    name = container.format.name
    return name.endswith("pipe") or name in {"mpjpeg", "mjpeg", "h264", "hevc", "vvc", "obu"}


def decode(
    stream: av.VideoStream,
    source: Iterable["av.Packet[Any] | None"],
    remarks: Remarks,
    rate_hz: float | None = None,
    *,
    by_arrival: bool = False,
) -> Iterator[Frame]:
    """The frames in a stream's packets, timed by their stamps, by `rate_hz` or by their arrival."""
    limits.check_frame_size(stream.codec_context.height, stream.codec_context.width)
    period_s = 1 / (rate_hz or _plausible(stream.guessed_rate) or NOMINAL_RATE_HZ)
    tick_s = float(stream.time_base or 0)
    # AVI has only the order of decoding, from which FFmpeg guesses wrongly for B-frames.
    clock = "dts" if stream.container.format.name == "avi" else "pts"

    def stamp_s(picture: av.VideoFrame) -> float | None:
        if by_arrival:
            return time.monotonic()
        ticks = getattr(picture, clock)
        return None if rate_hz or ticks is None else ticks * tick_s

    pictures = _pictures(stream, source, remarks)
    stamped = ((stamp_s(picture), (number, picture)) for number, picture in enumerate(pictures))
    kept = thinned(steadied(stamped, period_s), period_s)
    whole = deinterlaced(((number, time_s), picture) for time_s, (number, picture) in kept)
    for _, same_form in groupby(whole, lambda pair: form_of(pair[1])):
        convert = None
        for (number, time_s), picture in same_form:
            convert = convert or Converter(picture, _pixel_aspect(stream))
            try:
                image = convert(picture)
            except av.FFmpegError as error:
                raise InputError("has pixels of a kind that FFmpeg cannot convert") from error
            yield Frame(number, time_s, image, convert.pixel_size)


def _pictures(
    stream: av.VideoStream, source: Iterable["av.Packet[Any] | None"], remarks: Remarks
) -> Iterator[av.VideoFrame]:
    codec = stream.codec_context
    codec.options = dict(DECODER_OPTIONS)

    def decoded() -> Iterator[av.VideoFrame]:
        has_begun, damaged = False, 0
        for packet in source:
            try:
                for picture in codec.decode(packet):
                    has_begun = True
                    yield picture
            except av.FFmpegError:
                damaged += has_begun  # what comes before the first key frame cannot be decoded
        if damaged and not remarks.faults:
            remarks.faults.append(f"is cut off or damaged: {damaged} frames cannot be decoded")

    if codec.name in ("h264", "hevc"):
        return decoded()
    # Older decoders paint what comes before the first key frame onto grey.
    return dropwhile(lambda each: each.pict_type in (PictureType.P, PictureType.B), decoded())


def _coded_rate_hz(stream: av.VideoStream) -> float | None:
    """The rate in the codec's own headers. Pictures in a row have none."""
    codec = stream.codec_context
    return _plausible(codec.framerate) if codec.name in ("h264", "hevc", "vvc", "av1") else None


def _plausible(rate_hz: Any) -> float | None:
    slowest, fastest = _PLAUSIBLE_RATES_HZ
    return float(rate_hz) if rate_hz and slowest <= rate_hz <= fastest else None


def _pixel_aspect(stream: av.VideoStream) -> float:
    aspect = float(stream.sample_aspect_ratio or 1)
    return aspect if 1 / 4 <= aspect <= 4 else 1
