"""Films synthetic walkers against a textured wall, into real video files."""

import os
from collections.abc import Iterator, Sequence

import cv2
import numpy as np
from attrs import frozen

from topogait.io.video_writer import video_writer
from topogait.synthetic.walker import Walker
from topogait.values.arrays import Array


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


def scene_frames(
    crossings: Sequence[Crossing],
    take: int = 0,
    shape: tuple[int, int] = (240, 400),
    rate_hz: float = 25,
    duration_s: float | None = None,
) -> Iterator[Array]:
    """BGR frames with sensor noise. Each `take` differs a little in phase, vigour and noise."""
    random = np.random.default_rng(take)
    starts, vigours = random.uniform((0, 0.96), (2 * np.pi, 1.04), (len(crossings), 2)).T
    wall = _wall(shape)
    grain = random.integers(0, 7, (shape[0] + 64, shape[1], 3), np.uint8)
    duration_s = duration_s or max(c.start_s + c.duration_s(shape) for c in crossings)
    for time_s in np.arange(0, duration_s, 1 / rate_hz):
        image = wall.copy()
        for crossing, start, vigour in zip(crossings, starts, vigours, strict=True):
            if 0 <= (walked_s := time_s - crossing.start_s) <= crossing.duration_s(shape):
                walker, height_px = crossing.walker, crossing.height * shape[0]
                along = (walker.speed * walked_s - 0.35) * height_px
                ground = (
                    along if crossing.facing > 0 else shape[1] - along,
                    crossing.ground * shape[0],
                )
                phase = start + 2 * np.pi * walker.cadence_hz * walked_s
                cover = walker.draw(shape, ground, height_px, phase, crossing.facing, vigour)
                body = np.nonzero(cover)
                image[body] = image[body] + (np.array(crossing.colour) - image[body]) * (
                    cover[body][:, None] / 255
                )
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
