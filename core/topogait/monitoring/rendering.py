"""Draws labelled silhouettes on a plain background. It never sees a camera's pixels."""

from collections import deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

import cv2
import numpy as np

from topogait.errors import InputError
from topogait.io.discovery import PathLike
from topogait.io.outputs import check_output
from topogait.io.video import open_video
from topogait.io.video_writer import video_writer
from topogait.monitoring.captions import lettering
from topogait.values.arrays import Array
from topogait.values.scenes import Scene
from topogait.values.walks import Silhouette

_DELAY_S = 4.0  # long enough for a walker's name to be known when they are first drawn
_AFTERGLOW_S = 0.3  # someone who is cut off is not looked for in every frame
_LEAST_WIDTH = 480
_COMMENT = "silhouettes drawn by topogait"
_PAPER, _INK = (245, 243, 240), (40, 40, 40)
_COLOURS = ((178, 114, 0), (0, 94, 213), (115, 158, 0), (167, 121, 204), (0, 159, 230))


class _Still(NamedTuple):
    """What is kept of a scene until it is drawn."""

    time_s: float
    shape: tuple[int, ...]
    silhouettes: dict[int, Silhouette]
    ended: list[int]


class Renderer:
    """Turns scenes into pictures. Only tracks that have been given a caption are drawn."""

    def __init__(self, write: Callable[[Array, float], None]) -> None:
        self._write = write
        self._captions: dict[int, str] = {}
        self._waiting: deque[_Still] = deque()

    def caption(self, track: int, text: str) -> None:
        """Say what to write above a track, also in the frames that are still waiting."""
        self._captions[track] = text

    def add(self, scene: Scene) -> None:
        """Queue a scene, and draw those that have waited long enough."""
        frame, last = scene.frame, self._waiting[-1] if self._waiting else None
        if last and last.time_s == frame.time_s:  # a closing scene repeats the last frame
            last.ended.extend(scene.ended)
            return
        before = last.silhouettes if last and last.shape == frame.shape else {}
        silhouettes = {k: s for k, s in before.items() if frame.time_s - s.time_s < _AFTERGLOW_S}
        silhouettes |= {sighting.track: sighting.silhouette for sighting in scene.sightings}
        self._waiting.append(_Still(frame.time_s, frame.shape, silhouettes, list(scene.ended)))
        self.flush(frame.time_s - _DELAY_S)

    def flush(self, until_s: float = np.inf) -> None:
        """Draw the waiting scenes up to some time."""
        while self._waiting and self._waiting[0].time_s <= until_s:
            still = self._waiting.popleft()
            self._write(self._draw(still), still.time_s)
            for track in still.ended:
                self._captions.pop(track, None)

    def _draw(self, still: _Still) -> Array:
        people = {k: each for k, each in still.silhouettes.items() if k in self._captions}
        image = np.empty((*still.shape, 3), np.uint8)
        cv2.rectangle(image, (0, 0), still.shape[::-1], _PAPER, cv2.FILLED)
        for track, each in people.items():
            height, width = each.pixels.shape
            box = image[each.top : each.top + height, each.left : each.left + width]
            box[each.pixels] = _COLOURS[track % len(_COLOURS)]
        zoom = -(-_LEAST_WIDTH // max(still.shape))
        picture = cv2.resize(image, None, fx=zoom, fy=zoom) if zoom > 1 else image
        for track, each in people.items():
            _print(picture, lettering(self._captions[track]), zoom * each.left, zoom * each.top - 6)
        return picture


def _print(picture: Array, ink: Array, left: int, bottom: int) -> None:
    """Lay ink on a picture, moved inside its edges."""
    left, top = max(0, min(left, picture.shape[1] - ink.shape[1])), max(0, bottom - len(ink))
    patch = picture[top : top + len(ink), left : left + ink.shape[1]]
    share = ink[: len(patch), : patch.shape[1], None] / 255
    patch[:] = patch * (1 - share) + share * _INK


@contextmanager
def rendering(path: PathLike) -> Iterator[Renderer]:
    """A renderer that records to `path`. However the work ends, what was seen so far plays."""
    with video_writer(path, _COMMENT, keep_partial=True) as write:
        renderer = Renderer(write)
        try:
            yield renderer
        finally:
            renderer.flush()


def check_render_output(path: PathLike) -> None:
    """Raise `UsageError` unless `path` can be a video, and would replace no footage."""
    check_output(path, [".mp4", ".mov", ".mkv"], _is_rendered)


def _is_rendered(path: Path) -> bool:
    with suppress(InputError), open_video(path) as video:
        return _COMMENT in video.metadata.values()
    return False
