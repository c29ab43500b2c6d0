"""A synthetic person, in three dimensions."""

from functools import cached_property
from typing import Self

import numpy as np
from attrs import evolve, frozen

from topogait.synthetic.build import Bag, Build, Outfit
from topogait.synthetic.camera import Camera, bounds, draw
from topogait.synthetic.figure import QUIRKS_SHAPE, Figure
from topogait.synthetic.gait import Activity, Gait
from topogait.synthetic.traits import drawn
from topogait.values.arrays import Bools, Floats

_POPULATION = 369  # one whose first eight people are easy to tell apart
_TAKE_VARIATION = 0.25
_MARGINS = np.array([0.4, 0.15])  # around a pass, in heights
_RUNNERS_RISE, _ROLL_OVER_FOOT = 0.02, 0.03


@frozen(eq=False)
class Walker:
    """A build, its clothes and a gait.

    Examples
    --------
    >>> masks = Walker.from_seed(3).silhouettes(camera=Camera(heading_deg=30, elevation_deg=20))
    """

    seed: int
    build: Build
    outfit: Outfit
    quirks: Floats
    gait: Gait
    bag: Bag | None = None
    activity: Activity = "walking"

    @classmethod
    def from_seed(
        cls, seed: int, *, bag: bool = False, coat: bool = False, activity: Activity = "walking"
    ) -> Self:
        """A person: the same one for the same seed, whatever they wear, carry or do.

        Parameters
        ----------
        seed
        bag, coat
            Whether they have a backpack, and a coat.
        activity
            ``walking``, ``running`` or ``standing``.

        Returns
        -------
        Walker
        """
        random = np.random.default_rng([seed, _POPULATION])
        girth, sex = random.gamma(9) / 3 - 3, random.choice([-1, 1])
        for_build, for_outfit, for_gait = random.spawn(3)  # a new trait then changes no other
        build, outfit = drawn(Build, for_build, girth, sex), drawn(Outfit, for_outfit, girth, sex)
        quirks, gait = random.normal(size=QUIRKS_SHAPE), Gait.drawn(for_gait, girth, sex)
        walker = cls(seed, build, outfit, quirks, gait, Bag(thickness=0.055) if bag else None)
        coated = outfit.under_a_coat(random)
        return evolve(walker.doing(activity, random), outfit=coated if coat else outfit)

    def doing(self, activity: Activity, random: np.random.Generator) -> Self:
        """The same person, who must be walking, at another activity."""
        return evolve(self, gait=self.gait.doing(activity, random), activity=activity)

    @cached_property
    def figure(self) -> Figure:
        """Their dressed body."""
        return Figure.of(self.build, self.outfit, self.bag, self.quirks)

    @property
    def cadence_hz(self) -> float:
        """Gait cycles, of two steps, a second."""
        return self.gait.cadence_hz

    @property
    def speed(self) -> float:
        """In heights a second: about that at which a foot on the ground does not slip."""
        if self.activity == "standing":
            return 0.0
        ankles = self.figure.posed(self.gait.angles(np.array([0.3, 0.3 + np.pi])))[2][:, 0, 0]
        step = ankles[0] - ankles[1] + _ROLL_OVER_FOOT
        return float(2 * self.cadence_hz * step * (1.3 if self.activity == "running" else 1))

    def outlines(
        self, phases: Floats, places: Floats, camera: Camera, wobble: Floats | float = 0
    ) -> Floats:
        """What `Camera.project` makes of them at those phases and places along their path."""
        centres, axes, _ = self.figure.posed(self.gait.angles(phases) + wobble)
        centres[..., 0] += places[:, None]
        if self.activity == "running":
            centres[..., 2] += _RUNNERS_RISE * (1 + np.cos(2 * phases))[:, None]
        return camera.project(centres, axes)

    def on_take(self, take: int) -> tuple[Self, float]:
        """Them on one occasion, which differs a little from the others, and their first phase."""
        random = np.random.default_rng([take, self.seed, _POPULATION])
        gait = self.gait.varied(random, _TAKE_VARIATION)
        return evolve(self, gait=gait), random.uniform(0, 2 * np.pi)

    def silhouettes(
        self,
        take: int = 0,
        frames: int = 60,
        height_px: int = 100,
        facing: int = 1,
        camera: Camera = Camera(),  # noqa: B008
    ) -> Bools:
        """The clean masks of one pass across an image.

        Parameters
        ----------
        take
            Each differs a little in phase, pace and posture.
        frames
        height_px
            Their height half way.
        facing
            -1 turns them round, so that the default camera sees them walk to the left.
        camera
            By default a far one, at their side. It must be further away than the pass is long.

        Returns
        -------
        (t, y, x) bool
        """
        walker, start = self.on_take(take)
        times_s = (np.arange(frames) - (frames - 1) / 2) / camera.rate_hz
        camera = evolve(camera, heading_deg=camera.heading_deg + 90 * (1 - facing))
        phases = start + 2 * np.pi * walker.cadence_hz * (times_s - times_s[0])
        outlines = walker.outlines(phases, walker.speed * times_s, camera)
        lows, highs = bounds(outlines)
        corner = np.minimum(lows.min(axis=0), (0, -0.5)) - _MARGINS
        width, height = (np.maximum(highs.max(axis=0), (0, 0.5)) + _MARGINS - corner) * height_px
        corners, scales = np.tile(corner, (frames, 1)), np.full(frames, float(height_px))
        shape = (round(height), round(width))
        return draw(outlines, self.figure.links, corners, scales, shape).view(bool)
