"""What a person looks like: their build, their clothes and what they carry.

Lengths are shares of the height. Widths and depths are radii, from side to side and front to back.
"""

from typing import Literal, Self

import numpy as np
from attrs import evolve, frozen

from topogait.synthetic.traits import drawn, trait

BagKind = Literal["backpack", "shoulder bag", "handbag"]
BAG_KINDS: tuple[BagKind, ...] = ("backpack", "shoulder bag", "handbag")


@frozen
class Build:
    """A body with its hair. Levels are heights above the ground."""

    hip_level: float = trait(0.505, 0.014)
    knee_share: float = trait(0.49, 0.015)
    shoulder_level: float = trait(0.812, 0.007)
    arm_length: float = trait(0.295, 0.012, sex=-0.004)
    foot_length: float = trait(0.155, 0.007, sex=-0.005)
    hip_width: float = trait(0.096, 0.004, girth=0.005, sex=0.004)
    hip_depth: float = trait(0.068, 0.004, girth=0.005, sex=0.001)
    waist_width: float = trait(0.083, 0.003, girth=0.008, sex=-0.003)
    waist_depth: float = trait(0.062, 0.003, girth=0.008, sex=-0.003)
    chest_width: float = trait(0.092, 0.003, girth=0.006, sex=-0.003)
    chest_depth: float = trait(0.067, 0.004, girth=0.006, sex=0.001)
    shoulder_width: float = trait(0.098, 0.005, girth=0.003, sex=-0.004)
    shoulder_drop: float = trait(0.029, 0.007)
    shoulders_forward: float = trait(0.0, 0.008)
    seat: float = trait(0.008, 0.005)
    upper_back: float = trait(0.012, 0.005)
    sway_back: float = trait(0.012, 0.008, girth=0.002)
    stoop: float = trait(0.014, 0.006, sex=-0.002)
    neck_forward: float = trait(0.017, 0.006)
    neck: float = trait(0.031, 0.002, girth=0.002, sex=-0.002)
    head_height: float = trait(0.068, 0.003, sex=0.001)
    head_width: float = trait(0.051, 0.0025, girth=0.001)
    head_depth: float = trait(0.056, 0.003, girth=0.001)
    thigh: float = trait(0.048, 0.002, girth=0.004, sex=0.001)
    calf: float = trait(0.031, 0.002, girth=0.002)
    arm: float = trait(0.026, 0.0015, girth=0.002, sex=-0.001)
    hair_volume: float = trait(0.002, 0.003, sex=0.002, least=0)
    hair_length: float = trait(-0.04, 0.06, sex=0.06, least=0)
    ponytail: float = trait(-0.025, 0.02, sex=0.025, least=0)


@frozen
class Outfit:
    """Clothes. An ease is how far cloth stands off the body."""

    ease: float = trait(0.011, 0.007, sex=-0.002, least=0)
    hem_level: float = trait(0.5, 0.028, sex=0.01)
    hem_ease: float = trait(0.005, 0.005, least=0)
    drape: float = trait(0.7, 0.3, sex=-0.15, least=0)
    collar: float = trait(0.0, 0.007, least=0)
    hood: float = trait(-0.025, 0.025, least=0)
    trouser_ease: float = trait(0.011, 0.004, sex=-0.001, least=0)
    cuff: float = trait(0.038, 0.005, least=0.019)
    shoe: float = trait(0.027, 0.0025)
    skirt_length: float = trait(-0.55, 0.2, sex=0.25, least=0)

    def under_a_coat(self, random: np.random.Generator) -> Self:
        """With anything from a jacket to a padded, knee-length coat on top."""
        return evolve(
            self,
            ease=self.ease / 2 + random.uniform(0.008, 0.03),
            hem_level=0.5 - 0.22 * random.random() ** 2,
            hem_ease=random.uniform(0.008, 0.028),
            drape=1.0,
            collar=random.uniform(0, 0.028),
            hood=max(0.0, random.uniform(-0.04, 0.055)),
        )


@frozen
class Bag:
    """Something carried, on the left `side` (0) or the right (1)."""

    kind: BagKind = "backpack"
    side: int = 0
    length: float = trait(0.085, 0.018)
    height: float = trait(0.085, 0.018)
    thickness: float = trait(0.038, 0.009)
    drop: float = trait(0.0, 0.035)
    around: float = trait(0.35, 0.55)

    @classmethod
    def drawn(cls, random: np.random.Generator) -> "Bag":
        """Any bag."""
        kind = BAG_KINDS[random.choice(3, p=(0.3, 0.5, 0.2))]
        return evolve(drawn(cls, random), kind=kind, side=int(random.integers(2)))
