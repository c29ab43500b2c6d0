"""Writes video files."""

import os
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from fractions import Fraction
from pathlib import Path

import av

from topogait.io.files import draft_beside, replacing
from topogait.values.arrays import Array

_TICK_S = Fraction(1, 6000)
_ENCODING = {"preset": "ultrafast", "crf": "20"}
# Each second reaches the disk in a form that plays by itself. An MP4 is made plain when closed.
_FRAGMENTS = {"flush_packets": "1", "movflags": "hybrid_fragmented", "frag_duration": "1000000"}
_CLUSTERS = {"flush_packets": "1", "cluster_time_limit": "1000"}

_Write = Callable[[Array, float], None]


@contextmanager
def video_writer(
    path: str | os.PathLike[str], comment: str = "", *, keep_partial: bool = False
) -> Iterator[_Write]:
    """Give a function that adds a BGR image at a time in seconds.

    Images are scaled to the size of the first. The file appears when it is whole or, with
    `keep_partial`, at the first image: what was written then plays after an error or a kill.
    """
    if not keep_partial:
        with replacing(path) as draft, _encoder(draft, comment, {}) as write:
            yield write
        return
    with draft_beside(Path(path).resolve()):
        pass  # a place that cannot be written to is refused before any work
    with ExitStack() as stack:
        encode: _Write | None = None

        def record(image: Array, time_s: float) -> None:
            nonlocal encode
            if encode is None:
                with replacing(path):
                    pass  # leaves an empty file that only its owner can read
                options = _CLUSTERS if Path(path).suffix.lower() == ".mkv" else _FRAGMENTS
                encode = stack.enter_context(_encoder(Path(path), comment, options))
            encode(image, time_s)

        yield record


@contextmanager
def _encoder(path: Path, comment: str, options: dict[str, str]) -> Iterator[_Write]:
    with av.open(f"file:{path}", "w", container_options=options) as container:
        container.metadata["comment"] = comment
        stream = container.add_stream("libx264", 25, options=_ENCODING)
        codec = stream.codec_context
        codec.time_base = _TICK_S
        last_tick = -1

        def write(image: Array, time_s: float) -> None:
            nonlocal last_tick
            if last_tick < 0:  # H.264 needs even sides
                codec.height, codec.width = (side // 2 * 2 for side in image.shape[:2])
            frame = av.VideoFrame.from_ndarray(image, "bgr24")
            frame.pts = last_tick = max(round(time_s / _TICK_S), last_tick + 1)
            frame.time_base = _TICK_S
            container.mux(stream.encode(frame))

        try:
            yield write
        finally:
            container.mux(stream.encode(None))
