"""Looks, pooling, cameras and advice."""

import cv2
import numpy as np
import pytest

from helpers import json_lines, run, walk_array
from topogait import Gallery, InputError, StoreError, UsageError
from topogait.synthetic.camera import Camera
from topogait.synthetic.walker import Walker


def seen_from(heading_deg, seed, take=0):
    return Walker.from_seed(seed).silhouettes(take, camera=Camera(heading_deg, distance=5))


def leaning(masks):
    """As a camera that is rolled would see it."""
    turn = np.array([[1, 0.1, 0], [0, 1, 0]])
    return np.stack([cv2.warpAffine(m.view(np.uint8), turn, m.shape[::-1]) for m in masks]) > 0


def test_someone_enrolled_from_several_headings_is_named_at_each(tmp_path):
    gallery = Gallery(tmp_path / "g.db")
    for seed in range(3):
        gallery.enroll(str(seed), *(seen_from(heading, seed) for heading in (0, 50, 90)))
    for heading in (0, 50, 90):
        answers = [gallery.identify(seen_from(heading, seed, 1))[0].identity for seed in range(5)]
        assert answers == ["0", "1", "2", None, None]


def test_an_unknown_is_told_what_would_help(enrolled):
    (frontal,), (stranger,), (member,) = map(
        enrolled.identify, (seen_from(0, 6), walk_array(6), walk_array(0, 2))
    )
    assert frontal.advice == "nobody is enrolled from this heading"
    assert (stranger.identity, "heading" in stranger.advice, member.advice) == (None, False, None)


def test_a_pool_gives_one_line_for_an_input(enrolled, tmp_path):
    there = walk_array(1, 2)
    np.save(tmp_path / "twice.npy", np.concatenate([there, 0 * there, there[:, :, ::-1]]) > 0)
    apart, (pooled,) = (
        json_lines(run("identify", enrolled.path, tmp_path / "twice.npy", "--json", *flag))
        for flag in ([], ["--pool"])
    )
    assert (len(apart), list(pooled)) == (2, list(apart[0]))
    assert (pooled["identity"], pooled["frames"]) == ("bo", [0, 180])


def test_a_camera_is_learned_from_passers_by_who_are_not_kept(gallery):
    probe, passers_by = leaning(walk_array(0, 2)), [leaning(walk_array(k)) for k in range(10, 18)]
    with pytest.raises(InputError, match="at least 4 walks"):
        gallery.adapt("porch", passers_by[:1])
    assert gallery.adapt("porch", passers_by).walks == 8
    plain, adapted = (gallery.identify(probe, camera=name)[0] for name in (None, "Porch"))
    assert adapted.candidates[0].name == "ada"
    assert adapted.candidates[0].score > plain.candidates[0].score
    assert gallery.verify("ada", probe, camera="porch")[0].score == adapted.candidates[0].score
    assert gallery.people() == {"ada": 2, "bo": 2, "cy": 2}
    with pytest.raises(UsageError, match="has learned porch"):
        gallery.identify(probe, camera="gate")
    gallery.rebuild()
    assert gallery.identify(probe, camera="porch") == [adapted]
    gallery.rebuild("gei")
    with pytest.raises(StoreError, match="adapt it again"):
        gallery.identify(probe, camera="porch")
