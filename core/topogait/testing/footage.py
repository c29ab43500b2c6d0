"""Checks for the stages from frames to volumes."""

from collections.abc import Callable, Iterator
from itertools import count
from typing import Any

import numpy as np
from attrs import evolve

from topogait.errors import InputError
from topogait.protocols import Aligner, Augmenter, CycleDetector, Segmenter, Tracker
from topogait.synthetic.filming import Crossing, scene_frames
from topogait.synthetic.walker import Walker
from topogait.testing import samples
from topogait.testing.expectations import expect
from topogait.values.walks import Frame, Volume

SCENE_SHAPE = (120, 200)
"""The size of the frames that segmenters are checked on."""


def _frames() -> list[Frame]:
    images = scene_frames([Crossing(Walker.from_seed(0), start_s=0.5)], shape=SCENE_SHAPE)
    return [Frame(number, number / 25, image) for number, image in enumerate(images)]


def check_gives_a_mask_per_frame(segmenter: Segmenter) -> None:
    """Masks are boolean, and keep their frames' numbers and times."""
    frames = _frames()
    masks = list(segmenter.segment(frames))
    stamps = [(frame.number, frame.time_s) for frame in frames]
    expect(
        [(m.number, m.time_s) for m in masks] == stamps, "must yield one mask per frame, in order"
    )
    expect(
        all(m.pixels.dtype == bool and m.pixels.ndim == 2 for m in masks),
        "masks must be (y, x) bool",
    )


def check_finds_the_walker(segmenter: Segmenter) -> None:
    """A dark figure before a light wall is foreground, and the wall is not."""
    frames = _frames()
    middle = len(frames) // 2
    found, truth = list(segmenter.segment(frames))[middle].pixels, frames[middle].image[..., 2] < 90
    expect((found & truth).sum() > 0.5 * (found | truth).sum(), "must find most of a plain walker")


def check_streams(segmenter: Segmenter) -> None:
    """A camera never ends, so the first mask must come before the last frame."""
    image = _frames()[0].image

    def endless() -> Iterator[Frame]:
        for number in count():
            expect(number < 2000, "must not hold back more than 2000 frames")
            yield Frame(number, number / 25, image)

    next(iter(segmenter.segment(endless())))


def check_follows_one_walker(tracker: Tracker) -> None:
    """One pass gives one walk, with most of its frames."""
    masks = samples.masks()
    walks = list(tracker.track(masks))
    expect(len(walks) == 1, f"must give one walk for one pass, not {len(walks)}")
    expect(len(walks[0]) > len(masks) / 2, "must keep most frames of a clean pass")
    expect((np.diff(walks[0].numbers) > 0).all(), "frame numbers must rise")


def check_finds_nobody_in_blank_masks(tracker: Tracker) -> None:
    """No walk comes from nothing."""
    blank = [evolve(mask, pixels=np.zeros_like(mask.pixels)) for mask in samples.masks()]
    expect(not [*tracker.track(blank), *tracker.track([])], "must give no walk for blank masks")


def check_chooses_frames_of_the_walk(detector: CycleDetector) -> None:
    """The result is part of the walk, in order."""
    walk = samples.walk()
    numbers = detector.detect(walk).numbers
    expect(
        len(numbers) > 1 and np.isin(numbers, walk.numbers).all(), "must return frames of the walk"
    )
    expect((np.diff(numbers) > 0).all(), "must keep the frames in order")


def check_refuses_a_moment(detector: CycleDetector) -> None:
    """Two frames say nothing of a gait."""
    try:
        detector.detect(samples.walk()[:2])
    except InputError:
        return
    expect(False, "must raise topogait.InputError for a walk of two frames")


def check_ignores_position(aligner: Aligner) -> None:
    """Where in the picture someone walks is not part of their gait."""
    walk = samples.walk()
    here, there = (
        aligner.align(w) for w in (walk, evolve(walk, boxes=walk.boxes + np.array([40, 7, 0, 0])))
    )
    expect(
        isinstance(here, Volume) and here.voxels.any(), "must return a Volume with the walker in it"
    )
    expect(np.array_equal(here.voxels, there.voxels), "must not depend on the walk's position")


def check_leaves_the_walk_alone(aligner: Aligner) -> None:
    """The walk is stored afterwards."""
    walk = samples.walk()
    aligner.align(walk)
    expect(np.array_equal(walk.masks, samples.walk().masks), "must not change the walk")


def check_variants_are_seeded(augmenter: Augmenter) -> None:
    """Rebuilding a gallery must give the same signatures."""
    volume = samples.volume()
    first, second = (augmenter.augment(volume, np.random.default_rng(1)) for _ in range(2))
    expect(np.array_equal(volume.voxels, samples.volume().voxels), "must not change the volume")
    same = all(np.array_equal(a.voxels, b.voxels) for a, b in zip(first, second, strict=True))
    expect(same, "must draw only on the generator that it is given")


def check_variants_keep_the_frame_size(augmenter: Augmenter) -> None:
    """Places on the body must mean the same in a variant. Its length may differ."""
    volume = samples.volume()
    variants = augmenter.augment(volume, np.random.default_rng(1))
    sizes = {variant.voxels.shape[1:] for variant in variants}
    expect(sizes <= {volume.voxels.shape[1:]}, "must keep the frames' size")


CHECKS: dict[str, list[Callable[[Any], None]]] = {
    "segmenter": [check_gives_a_mask_per_frame, check_finds_the_walker, check_streams],
    "tracker": [check_follows_one_walker, check_finds_nobody_in_blank_masks],
    "cycle": [check_chooses_frames_of_the_walk, check_refuses_a_moment],
    "aligner": [check_ignores_position, check_leaves_the_walk_alone],
    "augmenters": [check_variants_are_seeded, check_variants_keep_the_frame_size],
}
