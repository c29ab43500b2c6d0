"""Checks for the stages from frames to volumes."""

from collections.abc import Callable, Iterator
from itertools import count
from typing import Any

import numpy as np
from attrs import evolve

from topogait.errors import InputError
from topogait.protocols import Aligner, Augmenter, CycleDetector, Grouper, Segmenter, Tracker
from topogait.synthetic.filming import Crossing, scene_frames
from topogait.synthetic.walker import Walker
from topogait.testing import samples
from topogait.testing.expectations import expect
from topogait.values.detections import Detections
from topogait.values.walks import Frame, Mask, Volume

SCENE_SHAPE = (120, 200)
"""The size of the frames that segmenters are checked on."""


def _frames() -> list[Frame]:
    images = scene_frames([Crossing(Walker.from_seed(0), start_s=0.5)], shape=SCENE_SHAPE)
    return [Frame(number, number / 25, image) for number, image in enumerate(images)]


def check_keeps_two_people_apart(grouper: Grouper) -> None:
    """Two bodies with a gap between them are two people, and none of either is lost."""
    one = samples.detections()[30].people[0].pixels
    pixels = np.pad(np.hstack([one, np.zeros((len(one), 60), bool), one]), 20)
    found = grouper.group(Mask(7, 0.28, pixels, ready_made=True))
    expect((found.number, found.time_s) == (7, 0.28), "must keep the mask's number and time")
    expect(len(found.people) == 2, f"must find two people, not {len(found.people)}")
    expect(np.array_equal(found.pixels, pixels), "must keep the bodies' pixels where they are")


def check_keeps_ids(grouper: Grouper) -> None:
    """Where the input tells people apart, they stay apart even if they touch."""
    one = samples.detections()[30].people[0].pixels
    ids = np.pad(np.hstack([3 * one[:, ::-1], 8 * one]), 20)
    found = grouper.group(Mask(0, 0.0, ids > 0, ready_made=True, ids=ids))
    expect({person.id for person in found.people} == {3, 8}, "must pass on each person's id")


def check_answers_for_each_frame(segmenter: Segmenter) -> None:
    """Answers keep their frames' numbers and times, and each person lies within the frame."""
    frames = _frames()
    answers = list(segmenter.segment(frames))
    expect(all(isinstance(a, Detections) for a in answers), "must yield topogait.Detections")
    stamps = [(frame.number, frame.time_s) for frame in frames]
    expect([(a.number, a.time_s) for a in answers] == stamps, "must yield once per frame, in order")
    for person in (person for answer in answers for person in answer.people):
        expect(person.pixels.dtype == bool and person.pixels.ndim == 2, "masks must be (y, x) bool")
        left, top, width, height = person.box
        inside = 0 <= left <= SCENE_SHAPE[1] - width and 0 <= top <= SCENE_SHAPE[0] - height
        expect(inside, "boxes must lie within the frame")
        expect(0 <= person.confidence <= 1, "confidence must be from 0 to 1")


def check_finds_the_walker(segmenter: Segmenter) -> None:
    """A dark figure before a light wall is foreground, and the wall is not."""
    frames = _frames()
    middle = len(frames) // 2
    found, truth = list(segmenter.segment(frames))[middle].pixels, frames[middle].image[..., 2] < 90
    expect((found & truth).sum() > 0.5 * (found | truth).sum(), "must find most of a plain walker")


def check_streams(segmenter: Segmenter) -> None:
    """A camera never ends, so the first answer must come before the last frame."""
    image = _frames()[0].image

    def endless() -> Iterator[Frame]:
        for number in count():
            expect(number < 2000, "must not hold back more than 2000 frames")
            yield Frame(number, number / 25, image)

    next(iter(segmenter.segment(endless())))


def check_follows_one_walker(tracker: Tracker) -> None:
    """One pass gives one walk, with most of its frames."""
    frames = samples.detections()
    walks = list(tracker.track(frames))
    expect(len(walks) == 1, f"must give one walk for one pass, not {len(walks)}")
    expect(len(walks[0]) > len(frames) / 2, "must keep most frames of a clean pass")
    expect((np.diff(walks[0].numbers) > 0).all(), "frame numbers must rise")


def check_finds_nobody_in_empty_frames(tracker: Tracker) -> None:
    """No walk comes from nothing."""
    blank = [evolve(frame, people=()) for frame in samples.detections()]
    expect(not [*tracker.track(blank), *tracker.track([])], "must give no walk for empty frames")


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
    "grouper": [check_keeps_two_people_apart, check_keeps_ids],
    "segmenter": [check_answers_for_each_frame, check_finds_the_walker, check_streams],
    "tracker": [check_follows_one_walker, check_finds_nobody_in_empty_frames],
    "cycle": [check_chooses_frames_of_the_walk, check_refuses_a_moment],
    "aligner": [check_ignores_position, check_leaves_the_walk_alone],
    "augmenters": [check_variants_are_seeded, check_variants_keep_the_frame_size],
}
