import numpy as np
import pytest

from helpers import cosine
from topogait.synthetic.camera import Camera, draw
from topogait.synthetic.filming import Crossing, scene_frames
from topogait.synthetic.population import any_camera, observed, on_any_day
from topogait.synthetic.walker import Walker


def extent(masks, axis):
    """Each frame's height (axis 2) or width (axis 1)."""
    return np.array([np.ptp(np.nonzero(line)[0]) + 1 for line in masks.any(axis=axis)])


def test_two_spheres_are_drawn_as_a_capsule():
    centres, axes = (
        np.array([[[-0.2, 0, 0.4], [0.2, 0, 0.7]]]),
        np.tile(0.1 * np.eye(3), (1, 2, 1, 1)),
    )
    outlines = Camera(distance=1e6).project(centres, axes)
    corner, scale = np.array([[-0.5, -0.5]]), np.array([200.0])
    rows, columns = np.nonzero(draw(outlines, np.array([[0, 1]]), corner, scale, (200, 200))[0])
    assert len(rows) == pytest.approx(np.pi * 20**2 + 40 * 100, rel=0.015)
    assert (columns.mean(), rows.mean()) == pytest.approx((99.5, 89.5), abs=0.2)


def test_what_lies_outside_the_picture_is_cut_off():
    walker = Walker.from_seed(0)
    outlines = walker.outlines(np.zeros(1), np.zeros(1), Camera())
    whole, part = (
        draw(outlines, walker.figure.links, np.array([corner]), np.array([128.0]), shape)[0]
        for corner, shape in (((-0.5, -0.5), (128, 128)), ((-0.0625, -0.25), (80, 12)))
    )
    assert part.any()
    assert np.array_equal(part, whole[32:112, 56:68])


def test_a_seed_and_take_give_the_same_masks():
    first, again, other = (Walker.from_seed(2).silhouettes(take) for take in (0, 0, 1))
    assert np.array_equal(first, again)
    assert not np.array_equal(first, other)
    assert extent(first, 2).max() == pytest.approx(100, abs=4)


def test_the_camera_sees_in_perspective():
    walker = Walker.from_seed(0)
    coming = walker.silhouettes(camera=Camera(heading_deg=0, distance=3))
    heights = extent(coming, 2)
    assert heights[-1] > 1.5 * heights[0]
    assert (extent(coming, 1) / heights).max() < 0.75 * extent(walker.silhouettes(), 1).max() / 100


def test_runners_are_faster_and_those_who_stand_stay():
    for seed in range(8):
        standing, walking, running = (
            Walker.from_seed(seed, activity=name) for name in ("standing", "walking", "running")
        )
        assert standing.speed == 0 < 0.55 < walking.speed < min(running.speed, 1.15)
        assert walking.cadence_hz < running.cadence_hz


@pytest.mark.parametrize("extra", ["bag", "coat"])
def test_a_bag_or_coat_only_adds_to_the_same_person(extra):
    plain, laden = (Walker.from_seed(1, **{extra: has}).silhouettes() for has in (False, True))
    assert (plain & laden).sum() > 0.98 * plain.sum()
    assert laden.sum() > 1.05 * plain.sum()


def test_the_first_people_are_easy_to_tell_apart(pipeline):
    signatures = [
        [pipeline.signatures(Walker.from_seed(seed).silhouettes(take))[0].vector for take in (0, 1)]
        for seed in range(8)
    ]
    cosines = np.array([[cosine(one, other) for _, other in signatures] for one, _ in signatures])
    assert (cosines.diagonal() > np.sort(cosines)[:, -2] + 0.05).all()


def test_any_observed_walk_has_a_signature(pipeline):
    random = np.random.default_rng(0)
    for seed in range(20):
        camera = any_camera(random)
        walk = observed(on_any_day(Walker.from_seed(seed), random), camera, random)
        assert walk.frame_period_s == pytest.approx(1 / camera.rate_hz)
        assert 0.1 < pipeline.volume(walk).voxels.mean() < 0.4
        assert pipeline.signature(walk).vector.any()


@pytest.mark.parametrize("facing", [1, -1])
def test_a_crossing_has_its_height_ground_and_direction(facing):
    crossing = Crossing(Walker.from_seed(0), facing, height=0.5, ground=0.9)
    body = np.stack(list(scene_frames([crossing])))[30:60, ..., 2] < 85
    rows = np.nonzero(body.any(axis=(0, 2)))[0]
    assert (rows[0], rows[-1]) == pytest.approx((96, 216), abs=4)
    travel = np.nonzero(body[25])[1].mean() - np.nonzero(body[0])[1].mean()
    assert travel == pytest.approx(facing * 120 * crossing.walker.speed, rel=0.05)
