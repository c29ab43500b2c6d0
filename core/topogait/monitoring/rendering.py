"""Draws labelled silhouettes on a plain background. It never sees a camera's pixels."""

from collections import deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import cv2
import numpy as np

from topogait.errors import InputError
from topogait.io.discovery import PathLike
from topogait.io.outputs import check_output
from topogait.io.video import open_video
from topogait.io.video_writer import video_writer
from topogait.values.arrays import Array
from topogait.values.scenes import Scene
from topogait.values.walks import Silhouette

_DELAY_S = 4.0  # long enough for a walker's name to be known when they are first drawn
_LEAST_WIDTH = 480
_COMMENT = "silhouettes drawn by topogait"
_PAPER, _INK = (245, 243, 240), (40, 40, 40)
_COLOURS = ((178, 114, 0), (0, 94, 213), (115, 158, 0), (167, 121, 204), (0, 159, 230))


class Renderer:
    """Turns scenes into pictures. Only tracks that have been given a caption are drawn."""

    def __init__(self, write: Callable[[Array, float], None]) -> None:
        self._write = write
        self._captions: dict[int, str] = {}
        self._waiting: deque[tuple[float, tuple[int, ...], dict[int, Silhouette], list[int]]] = (
            deque()
        )

    def caption(self, track: int, text: str) -> None:
        self._captions[track] = text

    def add(self, scene: Scene) -> None:
        if self._waiting and self._waiting[-1][0] == scene.mask.time_s:
            return  # the closing scene repeats the last mask
        silhouettes = {sighting.track: sighting.silhouette for sighting in scene.sightings}
        self._waiting.append((scene.mask.time_s, scene.mask.shape, silhouettes, list(scene.ended)))
        self.flush(scene.mask.time_s - _DELAY_S)

    def flush(self, until_s: float = np.inf) -> None:
        while self._waiting and self._waiting[0][0] <= until_s:
            time_s, shape, silhouettes, ended = self._waiting.popleft()
            self._write(self._draw(shape, silhouettes), time_s)
            for track in ended:
                self._captions.pop(track, None)

    def _draw(self, shape: tuple[int, ...], silhouettes: dict[int, Silhouette]) -> Array:
        people = {track: each for track, each in silhouettes.items() if track in self._captions}
        image = np.empty((*shape, 3), np.uint8)
        cv2.rectangle(image, (0, 0), (shape[1], shape[0]), _PAPER, cv2.FILLED)
        for track, each in people.items():
            height, width = each.pixels.shape
            box = image[each.top : each.top + height, each.left : each.left + width]
            box[each.pixels] = _COLOURS[track % len(_COLOURS)]
        zoom = -(-_LEAST_WIDTH // max(shape))
        picture = cv2.resize(image, None, fx=zoom, fy=zoom) if zoom > 1 else image
        for track, each in people.items():
            corner = (zoom * each.left, max(zoom * each.top - 8, 14))
            cv2.putText(
                picture,
                self._captions[track],
                corner,
                cv2.FONT_HERSHEY_SIMPLEX,
                0.55,
                _INK,
                1,
                cv2.LINE_AA,
            )
        return picture


@contextmanager
def rendering(path: PathLike) -> Iterator[Renderer]:
    """A renderer whose video appears at `path` when it is done."""
    with video_writer(path, _COMMENT) as write:
        yield (renderer := Renderer(write))
        renderer.flush()


def check_render_output(path: PathLike) -> None:
    """Raise `UsageError` unless `path` can be a video, and would replace no footage."""
    check_output(path, [".mp4", ".mov", ".mkv"], _is_rendered)


def _is_rendered(path: Path) -> bool:
    with suppress(InputError), open_video(path) as video:
        return _COMMENT in video.metadata.values()
    return False
