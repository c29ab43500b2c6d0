"""Writes video files."""

import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from fractions import Fraction

import av

from topogait.io.files import replacing
from topogait.values.arrays import Array

_TICK_S = Fraction(1, 6000)


@contextmanager
def video_writer(
    path: str | os.PathLike[str], comment: str = ""
) -> Iterator[Callable[[Array, float], None]]:
    """Give a function that adds a BGR image at a time in seconds. The file appears when whole."""
    with replacing(path) as draft, av.open(f"file:{draft}", "w") as container:
        container.metadata["comment"] = comment
        stream = container.add_stream("libx264", 25, options={"preset": "ultrafast", "crf": "20"})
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

        yield write
        container.mux(stream.encode(None))
