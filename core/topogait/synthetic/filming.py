"""Films synthetic walkers against a textured wall, into real video files."""

import os
from collections.abc import Iterator, Sequence

import cv2
import numpy as np
from attrs import frozen

from topogait.io.video_writer import video_writer
from topogait.synthetic.camera import Camera, draw
from topogait.synthetic.walker import Walker
from topogait.values.arrays import Array, Floats, Ints


@frozen
class Crossing:
    """One walker's pass from one edge of the picture to the other.

    Attributes
    ----------
    facing : int
        1 walks to the right, -1 to the left.
    height, ground : float
        Their height, and the level of their feet, as shares of the picture's height.
    colour : (blue, green, red)
    """

    walker: Walker
    facing: int = 1
    start_s: float = 0.0
    height: float = 0.55
    ground: float = 0.85
    colour: tuple[int, int, int] = (90, 45, 35)

    def duration_s(self, shape: tuple[int, int]) -> float:
        """How long it takes to enter, cross and leave a picture of that shape."""
        return (shape[1] / (self.height * shape[0]) + 0.7) / self.walker.speed

    def covers(
        self, take: int, times_s: Floats, shape: tuple[int, int]
    ) -> Iterator[tuple[Ints, Ints, Floats]]:
        """For each moment, the rows and columns of their pixels, and how much of each they hide."""
        walker, start = self.walker.on_take(take)
        walked_s, height_px = times_s - self.start_s, self.height * shape[0]
        phases = start + 2 * np.pi * walker.cadence_hz * walked_s
        outlines = walker.outlines(phases, 0 * phases, Camera(heading_deg=90 * self.facing))
        along = (self.walker.speed * walked_s - 0.35) * height_px
        across = along if self.facing > 0 else shape[1] - along
        waists = np.column_stack([across, 0 * along + self.ground * shape[0] - height_px / 2])
        origins = np.floor(waists - 0.6 * height_px).astype(int)
        corners, size = (origins - waists) / height_px, round(1.2 * height_px)
        present = (walked_s >= 0) & (walked_s <= self.duration_s(shape))
        links, scale = walker.figure.links, np.array([2 * height_px])  # twice over, for soft edges
        for t, (left, top) in enumerate(origins):
            cover: Array = np.zeros((0, 0))
            if present[t]:
                fine = draw(outlines[t, None], links, corners[t, None], scale, (2 * size,) * 2)
                cover = cv2.resize(
                    fine[0] * np.uint8(4), (size, size), interpolation=cv2.INTER_AREA
                )
            y, x = np.nonzero(cover)
            seen = (y >= -top) & (y < shape[0] - top) & (x >= -left) & (x < shape[1] - left)
            yield y[seen] + top, x[seen] + left, cover[y, x][seen] / 4


def scene_frames(
    crossings: Sequence[Crossing],
    take: int = 0,
    shape: tuple[int, int] = (240, 400),
    rate_hz: float = 25,
    duration_s: float | None = None,
) -> Iterator[Array]:
    """BGR frames with sensor noise. Each `take` differs a little in phase, posture and noise."""
    random = np.random.default_rng(take)
    wall = _wall(shape)
    grain = random.integers(0, 7, (shape[0] + 64, shape[1], 3), np.uint8)
    duration_s = duration_s or max(c.start_s + c.duration_s(shape) for c in crossings)
    times_s = np.arange(0, duration_s, 1 / rate_hz)
    for covers in zip(times_s, *(c.covers(take, times_s, shape) for c in crossings), strict=True):
        image = wall.copy()
        for crossing, (rows, columns, shares) in zip(crossings, covers[1:], strict=True):
            behind = image[rows, columns]
            image[rows, columns] = behind + (np.array(crossing.colour) - behind) * shares[:, None]
        yield cv2.add(image, grain[random.integers(64) :][: shape[0]])


def film(
    path: str | os.PathLike[str],
    crossings: Sequence[Crossing],
    take: int = 0,
    shape: tuple[int, int] = (240, 400),
    rate_hz: float = 25,
    duration_s: float | None = None,
) -> None:
    """Write `scene_frames` to a video file."""
    with video_writer(path) as write:
        for number, image in enumerate(scene_frames(crossings, take, shape, rate_hz, duration_s)):
            write(image, number / rate_hz)


def _wall(shape: tuple[int, int]) -> Array:
    random = np.random.default_rng(0)
    bricks: Array = random.uniform(-18, 18, (12, 20, 1)) + np.array([165, 180, 190])
    bricks[9:] -= 35  # the floor
    return np.asarray(
        cv2.resize(bricks.astype(np.uint8), shape[::-1], interpolation=cv2.INTER_NEAREST)
    )
