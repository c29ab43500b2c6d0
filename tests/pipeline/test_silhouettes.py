import pickle

import cv2
import numpy as np

from helpers import cosine, json_lines, run, save_walk, walk_array
from topogait import Failure, save_silhouettes


def test_pictures_are_the_masks_under_their_frame_numbers(tmp_path):
    inputs = [save_walk(tmp_path / name / "walk.npz", seed) for seed, name in enumerate("ab")]
    saved = json_lines(run("silhouettes", *inputs, "--out", tmp_path / "out", "--json"))
    assert [each["folder"] for each in saved] == [
        str(tmp_path / "out" / name / "walk/walk-01") for name in "ab"
    ]
    picture = cv2.imread(f"{saved[1]['folder']}/000030.png", cv2.IMREAD_UNCHANGED)
    np.testing.assert_array_equal(picture, 255 * walk_array(1)[30])


def test_pickles_are_as_opengait_has_them(pipeline, clip, tmp_path):
    (saved,) = save_silhouettes(tmp_path, [clip], pipeline, format="opengait")
    frames = pickle.loads((tmp_path / "ada/walk-01/000/000.pkl").read_bytes())
    assert (frames.dtype, frames.shape[1:]) == (np.uint8, (64, 64))
    again, first = (pipeline.signatures(source)[0].vector for source in (saved.folder, clip))
    assert cosine(again, first) > 0.9


def test_nothing_is_overwritten(tmp_path):
    walk = save_walk(tmp_path / "walk.npz", 0)
    assert save_silhouettes(tmp_path, [walk]) == save_silhouettes(tmp_path, [walk])
    (own := tmp_path / "walk/walk-01/000030.png").write_bytes(b"retouched")
    (outcome,) = save_silhouettes(tmp_path, [walk])
    assert isinstance(outcome, Failure)
    assert own.read_bytes() == b"retouched"
