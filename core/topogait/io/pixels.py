"""Turns FFmpeg's pictures into arrays as a player would show them."""

import math
from collections import deque
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import groupby
from typing import TypeVar

import av
import cv2
import numpy as np
from av.filter import Graph
from av.video.plane import VideoPlane
from av.video.reformatter import VideoReformatter

from topogait.values.arrays import Array

Tag = TypeVar("Tag")

WORKING_PIXELS = 800 * 600
"""Larger frames are shrunk by a whole factor. A walker ends up 64 rows tall in any case."""

# Colour spaces, by their numbers in ITU-T H.273.
_BT601, _YCGCO, _UNSPECIFIED = 5, 8, 2
_CONVERTIBLE = {0, 1, 2, 4, 5, 6, 7, 9}
_PLANAR = {"yuv420p", "yuvj420p"}
_YCGCO_TO_BGR = np.array([[1, -1, -1, 256], [1, 1, 0, -128], [1, -1, 1, 0]], np.float32)


def shrink_factor(height: int, width: int) -> int:
    """The least whole factor that brings a frame down to the working size."""
    return math.ceil(math.sqrt(height * width / WORKING_PIXELS))


def form_of(picture: av.VideoFrame) -> tuple[int, int, str]:
    """What a converter or a filter is set up for."""
    return picture.width, picture.height, picture.format.name


class Converter:
    """Makes upright arrays with square pixels, from pictures of the same form as the `first`."""

    def __init__(self, first: av.VideoFrame, pixel_aspect: float) -> None:
        self.pixel_size = shrink_factor(first.height, first.width)
        self._width = max(round(first.width * pixel_aspect) // self.pixel_size, 1)
        self._height = max(first.height // self.pixel_size, 1)
        self._layout = _layout_for(first.format)
        self._reformatter = VideoReformatter()
        self._half = _half_for(first, self._width, self._height)
        matrix = first.side_data.get("DISPLAYMATRIX")
        self._matrix = None if matrix is None else np.frombuffer(bytes(matrix), np.int32)

    def __call__(self, picture: av.VideoFrame) -> Array:
        is_ycgco = picture.colorspace == _YCGCO and self._layout == "bgr24"
        if picture.colorspace not in _CONVERTIBLE:
            picture.colorspace = _BT601
        if self._half is not None:
            picture = _halved(picture, self._half)
        picture.color_trc = picture.color_primaries = _UNSPECIFIED  # some are refused; none matter
        image: Array = self._reformatter.reformat(
            picture,
            width=self._width,
            height=self._height,
            format="yuvj444p" if is_ycgco else self._layout,
            interpolation="AREA" if self.pixel_size > 1 else None,
            threads=1,  # handing a small frame to other threads takes longer than converting it
        ).to_ndarray()
        if is_ycgco:
            image = cv2.transform(cv2.merge(list(image)), _YCGCO_TO_BGR)
        return np.ascontiguousarray(self._displayed(image))

    def _displayed(self, image: Array) -> Array:
        """Turn and mirror as the display matrix says."""
        if self._matrix is None:
            return image
        across, turn_down, _, turn_across, down = self._matrix[:5].tolist()
        if abs(turn_down) > abs(across):
            image, across, down = image.swapaxes(0, 1), turn_across, turn_down
        return image[:: -1 if down < 0 else 1, :: -1 if across < 0 else 1]


def _half_for(picture: av.VideoFrame, width: int, height: int) -> av.VideoFrame | None:
    """Room for a picture that is to be halved, as 720p is. FFmpeg takes longest over that."""
    is_plain = picture.format.name in _PLANAR and picture.planes[0].line_size > 0
    is_half = (2 * width, 2 * height) == (picture.width, picture.height)
    if is_plain and is_half and width % 2 == height % 2 == 0:
        return av.VideoFrame(width, height, picture.format.name)
    return None


def _halved(picture: av.VideoFrame, half: av.VideoFrame) -> av.VideoFrame:
    for source, target in zip(picture.planes, half.planes, strict=True):
        size = target.width, target.height
        cv2.resize(_samples(source), size, _samples(target), interpolation=cv2.INTER_AREA)
    half.colorspace, half.color_range = picture.colorspace, picture.color_range
    return half


def _samples(plane: VideoPlane) -> Array:
    rows = np.frombuffer(memoryview(plane), np.uint8).reshape(plane.height, -1)
    return rows[:, : plane.width]


def deinterlaced(
    tagged: Iterable[tuple[Tag, av.VideoFrame]],
) -> Iterator[tuple[Tag, av.VideoFrame]]:
    """One whole picture for each, from the first that is marked as two fields."""
    for _, same_form in groupby(tagged, lambda pair: form_of(pair[1])):
        graph, tags = None, deque[Tag]()
        for count, (tag, picture) in enumerate(same_form):
            if graph is None and not picture.interlaced_frame:
                yield tag, picture
                continue
            graph = graph or _deinterlacer(picture)
            tags.append(tag)
            picture.pts = count
            yield from ((tags.popleft(), whole) for whole in _filtered(graph, picture))
        if graph is not None:
            yield from ((tags.popleft(), whole) for whole in _filtered(graph, None))


def _deinterlacer(picture: av.VideoFrame) -> Graph:
    graph = Graph()
    width, height, layout = form_of(picture)
    source = graph.add("buffer", f"video_size={width}x{height}:pix_fmt={layout}:time_base=1/25")
    graph.link_nodes(source, graph.add("yadif", "deint=interlaced"), graph.add("buffersink"))
    graph.configure()
    return graph


def _filtered(graph: Graph, picture: av.VideoFrame | None) -> Iterator[av.VideoFrame]:
    graph.vpush(picture)
    with suppress(av.BlockingIOError, av.EOFError):
        while True:
            yield graph.vpull()


def _layout_for(layout: av.VideoFormat) -> str:
    """Grey levels may be labels and opacity may be the figure, so both are kept."""
    if layout.name.startswith(("gray", "mono")):
        return "gray16le" if layout.components[0].bits > 8 else "gray"
    return "bgra" if any(part.is_alpha for part in layout.components) else "bgr24"
