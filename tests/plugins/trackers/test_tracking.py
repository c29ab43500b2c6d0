"""Tracking in ready-made masks, where the truth is known."""

import numpy as np
import pytest

from helpers import walk_array
from topogait import InputError, Mask, Pipeline
from topogait.synthetic.walker import Camera, Walker

WALK = walk_array(0)
ROWS, COLUMNS = WALK.shape[1:]


def centred(masks):
    """As data sets crop them."""
    frames = []
    for mask in masks:
        rows, columns = np.nonzero(mask)
        body = np.pad(mask[rows.min() : rows.max() + 1], ((0, 0), (200, 200)))
        middle, half = 200 + int(np.median(columns)), np.ptp(masks[0].nonzero()[0]) // 2 - 4
        frames.append(
            np.pad(body, ((0, 10), (0, 0)))[: 2 * half + 6, middle - half : middle + half]
        )
    return np.stack(frames)


def test_a_walk_that_turns_has_a_stretch_for_each_heading(pipeline):
    (walk,) = pipeline.walks(np.concatenate([WALK, WALK[::-1]]))
    there, back = walk.split()
    assert abs(there.span[1] - 60) <= 3
    assert abs(back.span[0] - 60) <= 3


def test_a_turn_out_of_sight_ends_the_pass(pipeline):
    edge = WALK[45].nonzero()[1].min() + 12
    cut_off = WALK[:48, :, :edge]
    assert len(list(pipeline.walks(np.concatenate([cut_off, cut_off[::-1]])))) == 2


def test_a_halt_is_kept_for_labelling_and_left_out_for_naming(pipeline):
    (walk,) = pipeline.walks(np.concatenate([WALK[:30], WALK[30:31].repeat(75, 0), WALK[30:]]))
    (stretch,) = walk.split()
    assert len(walk) == 135
    assert not np.isin(np.arange(37, 98), stretch.numbers).any()
    assert np.isin(np.r_[:22, 113:135], stretch.numbers).all()


def test_someone_who_stands_is_not_walking_however_the_camera_moves(pipeline):
    (walk,) = pipeline.walks(np.stack([np.roll(WALK[5], 3 * k, 1) for k in range(40)]))
    assert (len(walk), walk.split()) == (40, [])


@pytest.mark.parametrize("seed", [2, 3])
def test_a_walk_straight_at_a_far_camera_is_walking(pipeline, seed):
    (walk,) = pipeline.walks(Walker.from_seed(seed).silhouettes(camera=Camera(0)))
    assert [len(stretch) for stretch in walk.split()] == [60]


def test_a_walker_in_centred_crops_is_walking(pipeline):
    (walk,) = pipeline.walks(centred(WALK))
    assert [len(stretch) for stretch in walk.split()] == [60]


@pytest.mark.parametrize("shown", [np.s_[:], np.s_[:20], np.s_[40:70]], ids=str)
def test_a_streak_is_nobody(pipeline, shown):
    masks = np.pad(WALK, ((40, 0), (0, 0), (0, 60)))
    flicker = np.random.default_rng(0).random((100, 36, 9)) < 0.8
    masks[shown, 10:46, -30:-21] = flicker[shown]
    assert [walk.span for walk in pipeline.walks(masks)] == [(40, 100)]


def test_a_long_walk_is_cut_while_its_track_goes_on():
    pipeline = Pipeline(overrides={"tracker.max_duration_s": 1})
    scenes = list(pipeline.recipe.tracker.follow(pipeline.detections(WALK)))
    assert {sighting.track for scene in scenes for sighting in scene.sightings} == {1}
    assert [len(walk) for scene in scenes for walk in scene.walks] in (
        [27, 27, 6],
        [27, 26, 7],
        [26, 27, 7],
    )


def test_ids_are_tracks_and_hidden_frames_stay_out(pipeline):
    front, behind = WALK, walk_array(1, facing=-1)[:, :ROWS]
    ids = np.zeros((60, ROWS, max(COLUMNS, behind.shape[2])), int)
    ids[:, : behind.shape[1], : behind.shape[2]] = 7 * behind
    ids[:, :, :COLUMNS][front] = 2
    masks = [Mask(k, k / 25, each > 0, ready_made=True, ids=each) for k, each in enumerate(ids)]
    recipe = pipeline.recipe
    hidden, whole = sorted(recipe.tracker.track(map(recipe.grouper.group, masks)), key=len)
    assert whole.masks.sum() > 0.97 * front.sum()
    assert hidden.span == (0, 60)
    assert hidden.boxes[0, 0] > hidden.boxes[-1, 0]
    seen = (ids == 7).sum(axis=(1, 2)) / behind.sum(axis=(1, 2))
    assert seen.min() < 0.5
    assert seen[hidden.numbers].min() > 0.65


@pytest.mark.parametrize(
    ("masks", "cause"),
    [
        (WALK[:, ::9, ::9], "too small"),
        (WALK[:, ::6, ::6][:, :, :], "too small"),
        (np.stack([np.roll(m, -m.nonzero()[1].min() - 4, 1)[:, :-20] for m in WALK]), "cut off"),
        (WALK.transpose(0, 2, 1), "on its side"),
    ],
    ids=["tiny", "small", "cut off", "sideways"],
)
def test_the_true_cause_is_given(pipeline, masks, cause):
    with pytest.raises(InputError, match=cause):
        pipeline.signatures(masks)
