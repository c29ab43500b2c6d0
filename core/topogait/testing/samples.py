"""Small synthetic inputs for the checks, made by the default recipe's stages."""

from functools import cache

import numpy as np

from topogait.pipeline.pipeline import Pipeline
from topogait.recipes.recipe import Recipe
from topogait.synthetic.walker import Walker
from topogait.values.complexes import Complex
from topogait.values.detections import Detections
from topogait.values.signatures import Features, Person
from topogait.values.trials import Record
from topogait.values.walks import Mask, Volume, Walk


@cache
def pipeline() -> Pipeline:
    """The default pipeline."""
    return Pipeline()


def masks(seed: int = 0, take: int = 0) -> list[Mask]:
    """One walker crossing."""
    frames = Walker.from_seed(seed).silhouettes(take, frames=64, height_px=64)
    return [
        Mask(number, number / 25, pixels, ready_made=True) for number, pixels in enumerate(frames)
    ]


def detections(seed: int = 0, take: int = 0) -> list[Detections]:
    """The same, as a tracker gets it."""
    return [pipeline().recipe.grouper.group(mask) for mask in masks(seed, take)]


def walk(seed: int = 0, take: int = 0) -> Walk:
    """Their walk."""
    return next(pipeline().recipe.tracker.track(detections(seed, take)))


def volume(seed: int = 0, frames: int = 30) -> Volume:
    """The start of it, aligned."""
    return pipeline().volume(walk(seed)[:frames])


def border(voxels: Volume) -> Complex:
    """The border of the voxels as cubes."""
    return pipeline().recipe.complex.build(voxels)


def with_plugin(stage: str, plugin: object) -> Recipe:
    """The default recipe, with `plugin` for one stage."""
    return pipeline().recipe.with_plugin(stage, plugin)


def ring() -> Volume:
    """A square ring in the (y, x) plane, whose border is a torus."""
    voxels = np.ones((2, 6, 6), bool)
    voxels[:, 2:4, 2:4] = False
    return Volume(voxels)


@cache
def features(seed: int, take: int) -> Features:
    """The signatures of one take of one walker."""
    return pipeline().features(walk(seed, take), augment=True)


def people(count: int = 3) -> list[Person]:
    """People with takes 0 and 1 enrolled."""
    return [Person(str(seed), [features(seed, take) for take in (0, 1)]) for seed in range(count)]


def records() -> list[Record]:
    """Sixty people with six walks each, and a label for each person."""
    return [
        Record(
            f"{person}/{number}",
            {"subject": str(person), "number": str(number), "label": "ab"[person % 2]},
        )
        for person in range(60)
        for number in range(1, 7)
    ]
