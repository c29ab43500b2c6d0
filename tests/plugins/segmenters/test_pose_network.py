"""The default segmenter, with the real network, on synthetic scenes."""

import cv2
import numpy as np
import pytest

from topogait import Frame, InputError, Pipeline, RecipeError
from topogait.synthetic.filming import Crossing, scene_frames
from topogait.synthetic.walker import Walker

NETWORK = Pipeline()
ADA = Crossing(Walker.from_seed(0))
RATE_HZ = 12.5  # half the frames, for half the time
FRAMES = np.stack(list(scene_frames([ADA], take=2, rate_hz=RATE_HZ)))
BODY = np.abs(FRAMES - np.median(FRAMES, axis=0)).max(axis=3) > 30
MIDDLE = len(FRAMES) // 2


def walks(images):
    frames = (Frame(number, number / RATE_HZ, image) for number, image in enumerate(images))
    return list(NETWORK.recipe.tracker.track(NETWORK.recipe.segmenter.segment(frames)))


def overlap(walk, truth):
    found = np.zeros_like(truth[walk.numbers])
    for frame, mask, (x, y, width, height) in zip(found, walk.masks, walk.boxes, strict=True):
        frame[y : y + height, x : x + width] = mask[:height, :width]
    return (found & truth[walk.numbers]).sum() / (found | truth[walk.numbers]).sum()


def whole_frames(truth):
    return np.count_nonzero(truth.any(axis=(1, 2)) & ~truth[:, :, [0, -1]].any(axis=(1, 2)))


def filmed_by(camera, images):
    def view(number, image):
        zoom, shift = camera(number - MIDDLE)
        transform = cv2.getRotationMatrix2D((200, 120), 0, zoom) + np.array(
            [[0, 0, shift], [0] * 3]
        )
        return cv2.warpAffine(image, transform, (400, 240), borderMode=cv2.BORDER_REPLICATE)

    return np.stack([view(number, image) for number, image in enumerate(images)])


CAMERAS = {
    "still": lambda k: (1, 0),
    "pans": lambda k: (1, 2.0 * k),
    "zooms": lambda k: (1.15 + 0.006 * k, 0),
}


@pytest.mark.parametrize("camera", CAMERAS)
def test_a_walker_is_masked_from_edge_to_edge(camera):
    truth = filmed_by(CAMERAS[camera], BODY.astype(np.uint8)).astype(bool)
    (walk,) = walks(filmed_by(CAMERAS[camera], FRAMES))
    assert overlap(walk, truth) > 0.75
    assert len(walk) >= 0.85 * whole_frames(truth)
    assert not walk.stretches.any()


def test_someone_who_stops_is_followed_and_not_walking():
    (walk,) = walks([*FRAMES[:MIDDLE], *[FRAMES[MIDDLE]] * 30, *FRAMES[MIDDLE:]])
    halt = np.arange(MIDDLE + 5, MIDDLE + 25)
    assert np.isin(halt, walk.numbers[walk.stretches < 0]).all()
    assert len(walk.split()) == 1


def test_a_turn_gives_one_walk_of_two_stretches():
    (walk,) = walks([*FRAMES[:MIDDLE], *FRAMES[MIDDLE:, :, ::-1]])
    assert [
        abs(stretch.span[end] - MIDDLE) < 5
        for stretch, end in zip(walk.split(), (1, 0), strict=True)
    ] == [True] * 2


def test_two_who_cross_keep_their_tracks():
    other = Crossing(Walker.from_seed(1), -1, colour=(30, 40, 110))
    found = walks(scene_frames([ADA, other], 2, rate_hz=RATE_HZ))
    assert sorted(np.sign(walk.boxes[-1, 0] - walk.boxes[0, 0]) for walk in found) == [-1, 1]
    for walk in found:
        assert np.ptp(walk.boxes[:, 0]) > 250
        assert np.diff(walk.numbers).max() > 1  # the overlap is left out


def test_a_sliding_door_is_nobody():
    frames = np.repeat(FRAMES[:1], 60, axis=0)
    for number, image in enumerate(frames):
        image[60:200, 20 + 4 * number : 70 + 4 * number] = (40, 60, 90)
    with pytest.raises(InputError, match="no moving person in 60 frames"):
        NETWORK.signatures(frames)


def test_the_empty_scene_shows_someone_small_who_never_moves(tmp_path):
    empty, standing = (
        np.pad(FRAMES[k], ((100, 100), (0, 500), (0, 0)), "edge") for k in (0, MIDDLE)
    )
    cv2.imwrite(str(tmp_path / "empty.png"), empty)
    found = Pipeline(background=tmp_path / "empty.png").detections(np.stack([standing] * 8))
    assert [len(frame.people) for frame in found] == [1] * 8


def test_an_option_of_the_subtractor_names_its_recipe():
    with pytest.raises(RecipeError, match="--recipe fixed-camera"):
        Pipeline(overrides={"segmenter.warm_up_s": 2})


def test_frames_with_hidden_legs_stay_out():
    frames = FRAMES.copy()
    frames[:, 150:, 140:260] = (90, 120, 100)
    centres = [x + width / 2 for walk in walks(frames) for x, _, width, _ in walk.boxes]
    assert min(centres) < 100 < 300 < max(centres)
    assert not [centre for centre in centres if 170 < centre < 230]


@pytest.mark.parametrize("cause", ["on its side", "too small"])
def test_the_true_cause_is_given(cause):
    small = [cv2.resize(image, (40, 24), interpolation=cv2.INTER_AREA) for image in FRAMES]
    with pytest.raises(InputError, match=cause):
        walks(small if cause == "too small" else np.rot90(FRAMES, axes=(1, 2)).copy())
