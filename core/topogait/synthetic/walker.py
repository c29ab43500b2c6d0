"""An articulated figure, seen from the side."""

from typing import Self

import cv2
import numpy as np
from attrs import frozen

from topogait.values.arrays import Array, Bools, Floats

_SUBPIXEL_BITS = 4

Limb = tuple[Floats, Floats, float, float]
"""Two (x, y) ends and the radius at each, in heights, with x forward and y down from the hip."""


@frozen
class Walker:
    """A build and a gait. Lengths are shares of the height, and angles are in radians."""

    leg: float
    head: float
    chest: float
    belly: float
    thigh: float
    foot: float
    lean: float
    stoop: float
    stride: float
    knee_lift: float
    arm_swing: float
    elbow: float
    cadence_hz: float
    bag: bool = False

    @classmethod
    def from_seed(cls, seed: int, *, bag: bool = False) -> Self:
        """A person: the same one for the same seed."""
        low = (0.45, 0.052, 0.055, 0.050, 0.036, 0.07, -0.05, -0.01, 0.28, 0.65, 0.10, 0.05, 0.80)
        high = (0.55, 0.072, 0.095, 0.095, 0.058, 0.12, 0.14, 0.05, 0.50, 1.25, 0.60, 0.70, 1.10)
        return cls(*np.random.default_rng([seed, 0x6A17]).uniform(low, high).tolist(), bag=bag)  # type: ignore[misc]

    @property
    def speed(self) -> float:
        """In heights a second."""
        return float(4 * self.leg * np.sin(self.stride) * self.cadence_hz)

    def limbs(self, phase: float, vigour: float = 1.0) -> list[Limb]:
        """The body at `phase` radians into its gait cycle."""
        hip, trunk = np.zeros(2), 1 - self.leg - 2 * self.head
        neck = _step(hip, np.pi - self.lean, trunk)
        shoulder = _step(hip, np.pi - self.lean, trunk - self.chest)
        head = neck + np.array([self.stoop, -self.head])
        parts = [(hip, shoulder, self.belly, self.chest), (shoulder, head, 0.028, 0.028)]
        parts.append((head, head, self.head, self.head))
        for side in (phase, phase + np.pi):
            swing = vigour * self.stride * np.sin(side)
            bend = 0.08 + self.knee_lift * max(0.0, np.cos(side + 0.5)) ** 2
            knee = _step(hip, swing + 0.25 * bend, self.leg / 2)
            ankle = _step(knee, swing - 0.75 * bend, self.leg / 2 - 0.02)
            toe = _step(ankle, np.pi / 2 + 0.7 * (swing - 0.75 * bend), self.foot)
            reach = -vigour * self.arm_swing * np.sin(side)
            elbow = _step(shoulder, reach, 0.17)
            hand = _step(elbow, reach + self.elbow, 0.17)
            parts += [
                (hip, knee, self.thigh * 1.2, self.thigh * 0.8),
                (knee, ankle, self.thigh * 0.8, 0.022),
                (ankle, toe, 0.022, 0.016),
                (shoulder, elbow, 0.032, 0.025),
                (elbow, hand, 0.025, 0.018),
            ]
        if self.bag:
            back = np.array([-self.chest - 0.045, 0.03])
            parts.append((shoulder + back, shoulder * 0.45 + back, 0.06, 0.07))
        return parts

    def draw(
        self,
        shape: tuple[int, int],
        ground: tuple[float, float],
        height_px: float,
        phase: float,
        facing: int = 1,
        vigour: float = 1.0,
    ) -> Array:
        """The coverage, 0 to 255, of a figure standing on the (x, y) `ground` of an image."""
        limbs = self.limbs(phase, vigour)
        lowest = max(max(a[1] + a_radius, b[1] + b_radius) for a, b, a_radius, b_radius in limbs)
        scale = height_px * np.array([facing, 1]) * 2**_SUBPIXEL_BITS
        origin = np.array([ground[0], ground[1] - lowest * height_px]) * 2**_SUBPIXEL_BITS
        coverage = np.zeros(shape, np.uint8)
        turns = np.linspace(0, 2 * np.pi, 16, endpoint=False)
        ring = np.column_stack([np.cos(turns), np.sin(turns)])
        for start, end, start_radius, end_radius in limbs:
            rims = np.concatenate([start + start_radius * ring, end + end_radius * ring])
            outline = cv2.convexHull((origin + rims * scale).round().astype(np.int32))
            cv2.fillConvexPoly(coverage, outline, (255,), cv2.LINE_AA, _SUBPIXEL_BITS)
        return coverage

    def silhouettes(
        self, take: int = 0, frames: int = 60, height_px: int = 100, facing: int = 1
    ) -> Bools:
        """The (t, y, x) masks of one pass across an image. Each `take` differs a little."""
        random = np.random.default_rng([take, round(self.leg * 1e6)])
        start, pace, vigour = random.uniform((0, 0.96, 0.96), (2 * np.pi, 1.04, 1.04))
        times_s = pace * np.arange(frames) / 25
        travel = self.speed * height_px * times_s
        shape = (round(1.3 * height_px), round(travel[-1] + 1.5 * height_px))
        places = shape[1] / 2 + facing * (travel - travel[-1] / 2)
        phases = start + 2 * np.pi * self.cadence_hz * times_s
        drawn = [
            self.draw(shape, (x, 1.15 * height_px), height_px, phase, facing, vigour)
            for x, phase in zip(places, phases, strict=True)
        ]
        return np.stack(drawn) > 127


def _step(start: Floats, angle: float, length: float) -> Floats:
    """Go `length` from `start`, at an angle forward of straight down."""
    return start + length * np.array([np.sin(angle), np.cos(angle)])  # type: ignore[no-any-return]
