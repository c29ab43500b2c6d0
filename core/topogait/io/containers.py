"""Opens whatever FFmpeg reads as local video, and knows whether all of it is there."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from pathlib import Path
from typing import Any

import av
from av.container import InputContainer
from av.stream import Disposition

from topogait.errors import InputError
from topogait.io import limits

DECODER_OPTIONS: dict[str, Any] = {"max_pixels": str(limits.MAX_FRAME_PIXELS)}
# Before version 19, PyAV refuses a file whose title is not UTF-8 unless it is told otherwise, and
# may crash if it is given decoder options for a format whose header lists no streams, such as FLV.
OPENING: dict[str, Any] = (
    {"metadata_errors": "ignore"} if av.__version__ < "19" else {"options": DECODER_OPTIONS}
)

# Playlists, scripts and the like name other files and hosts, which FFmpeg would open.
_INDIRECT = {
    *("hls", "dash", "concat", "imf", "sdp", "rtp", "rtsp", "sap", "image2", "vobsub", "lavfi"),
    *("webm_dash_manifest", "avisynth", "vapoursynth"),
}
_TEXT_AS_VIDEO = {"tty", "bin", "xbin", "adf", "idf"}
_LOCAL_ONLY = {
    "protocol_whitelist": "file",
    "format_whitelist": ",".join(sorted(av.formats_available - _INDIRECT - _TEXT_AS_VIDEO)),
}
_PLAYLIST_MARKS = (b"#EXTM3U", b"ffconcat", b"<MPD", b"v=0")
_SLACK_S = 0.5


def open_video(path: Path) -> InputContainer:
    """Open a local file, and nothing that it names."""
    try:
        container: InputContainer = av.open(
            f"file:{path.absolute()}",
            container_options=_LOCAL_ONLY,
            **OPENING,
        )
    except av.FFmpegError as error:
        with path.open("rb") as file:
            head = file.read(256)
        if any(mark in head for mark in _PLAYLIST_MARKS):
            raise InputError("is a playlist; give the videos that it names") from error
        raise InputError("is not a video, or is cut off before its index") from error
    return container


def main_stream(container: InputContainer) -> av.VideoStream:
    """The largest moving picture, which is neither a cover nor a thumbnail."""
    streams = [s for s in container.streams.video if not s.disposition & Disposition.attached_pic]
    if not streams:
        raise InputError("holds no video")
    if not (streams := [stream for stream in streams if stream.codec_context is not None]):
        raise InputError("is in a video format that FFmpeg cannot decode")

    def rank(stream: av.VideoStream) -> tuple[bool, bool, int]:
        codec = stream.codec_context
        return stream.frames != 1, codec.name not in ("mjpeg", "png"), codec.width * codec.height

    return max(streams, key=rank)


def is_video(path: Path) -> bool:
    """Whether a file, whatever its name, holds more than one frame."""
    with suppress(InputError, OSError, av.FFmpegError), open_video(path) as container:
        stream = main_stream(container)
        stream.codec_context.options = dict(DECODER_OPTIONS)
        return len(list(islice(container.decode(stream), 2))) == 2
    return False


def packets(
    container: InputContainer, stream: av.VideoStream, faults: list[str]
) -> Iterator["av.Packet[Any] | None"]:
    """The stream's packets in a file, and then None. If it ends early, `faults` is told where."""
    first_s, end_s, ticks_s = None, 0.0, dict[int, float]()
    try:
        for packet in container.demux():  # of every stream, since sound may outlast the pictures
            if (tick := packet.dts if packet.pts is None else packet.pts) is not None:
                if (tick_s := ticks_s.get(packet.stream_index)) is None:
                    tick_s = ticks_s[packet.stream_index] = float(packet.time_base or 0)
                first_s = min(tick * tick_s, tick * tick_s if first_s is None else first_s)
                end_s = max(end_s, (tick + (packet.duration or 0)) * tick_s)
            if packet.size and packet.stream_index == stream.index:
                yield packet
    except av.FFmpegError:
        faults.append(f"is cut off or damaged at {end_s - (first_s or 0):.1f} s")
    else:
        held_s, promised_s = end_s - (first_s or 0), _promised_s(container, stream)
        # A length is counted from the first frame in some files, and from 0 in others.
        if held_s < promised_s - _SLACK_S and abs(end_s - promised_s) > _SLACK_S:
            faults.append(f"is cut off at {held_s:.1f} s of {promised_s:.1f} s")
    yield None


def _promised_s(container: InputContainer, stream: av.VideoStream) -> float:
    """The length in the header, or 0 where FFmpeg can only estimate one."""
    if container.format.name == "avi":
        return stream.frames * float(stream.time_base or 0)
    if {"mov", "matroska", "flv", "mxf"}.isdisjoint(container.format.name.split(",")):
        return 0
    return float((container.duration or 0) / av.time_base)
