"""Enrolment protects the gallery."""

import av
import cv2
import numpy as np
import pytest

from helpers import save_walk, walk_array
from topogait import Enrolment, Gallery, InputError
from topogait.io.video_writer import video_writer
from topogait.synthetic.filming import Crossing, film
from topogait.synthetic.walker import Walker


def there_and_back(path, first, second):
    there = Crossing(Walker.from_seed(first))
    back = Crossing(Walker.from_seed(second), -1, there.duration_s((240, 400)) + 1)
    film(path, [there, back])
    return path


def test_two_people_one_after_another_are_refused_and_one_is_not(tmp_path):
    gallery = Gallery(tmp_path / "g.db", "fixed-camera")
    with pytest.raises(InputError, match=r"different people.*--walk N \(1: frames.*; 2: frames"):
        gallery.enroll("ada", there_and_back(tmp_path / "two.mp4", 0, 1))
    assert len(gallery.enroll("ada", tmp_path / "two.mp4", walk=1)) == 1
    assert len(gallery.enroll("cy", there_and_back(tmp_path / "one.mp4", 2, 2))) == 2


def test_a_re_encoded_copy_counts_once_and_is_never_someone_elses(clip, tmp_path):
    with av.open(clip) as video, video_writer(tmp_path / "copy.mp4") as write:
        for frame in video.decode():
            write(cv2.resize(frame.to_ndarray(format="bgr24"), (360, 216)), frame.time)
    gallery = Gallery(tmp_path / "g.db", "fixed-camera")
    assert [each.added for each in gallery.enroll("ada", clip, tmp_path / "copy.mp4")] == [
        True,
        False,
    ]
    with pytest.raises(InputError, match="a copy, is already filed under 'ada'"):
        gallery.enroll("bo", tmp_path / "copy.mp4")
    assert gallery.people() == {"ada": 1}


def test_true_walks_of_one_person_are_not_taken_for_copies(gallery):
    assert all(each.added for each in gallery.enroll("di", *(walk_array(3, k) for k in range(6))))


def test_a_broken_walk_is_left_out_with_a_notice(gallery, tmp_path, caplog):
    masks = walk_array(3, 1).copy()
    masks[:, 50:66] = False
    np.save(broken := tmp_path / "broken.npy", masks)
    with pytest.raises(InputError, match="broken"):
        gallery.enroll("di", broken)
    outcomes = gallery.enroll("di", broken, save_walk(tmp_path / "whole.npz", 3))
    assert [type(outcome) for outcome in outcomes] == [Enrolment]
    assert "broken.npy: left out" in caplog.text
