from functools import cache

import numpy as np
import pytest

from topogait import Gallery, Pipeline
from topogait.recognition import embedding
from topogait.synthetic.camera import Camera
from topogait.synthetic.walker import Walker
from topogait_plugins.embedders.any_angle import AnyAngle
from topogait_plugins.shared.band_network import WEIGHTS_FILE

PEOPLE = range(20, 32)  # none was a training person
PLAIN = {"embedder": None}


@cache
def walk(seed, heading_deg, take=0):
    camera = Camera(heading_deg, elevation_deg=6, distance=5)
    return Walker.from_seed(seed).silhouettes(take, 50, 80, camera=camera)


def gallery_of(path, overrides=(), people=PEOPLE):
    gallery = Gallery(path, "default", overrides)
    for seed in people:
        gallery.enroll(str(seed), walk(seed, 90))
    return gallery


def share_first(gallery, heading_deg):
    answers = (gallery.identify(walk(seed, heading_deg, 1))[0] for seed in PEOPLE)
    return np.mean([a.candidates[0].name == str(s) for a, s in zip(answers, PEOPLE, strict=True)])


def test_a_rebuilt_gallery_knows_its_people_from_another_angle(tmp_path):
    gallery = gallery_of(tmp_path / "g.db", PLAIN)
    before = share_first(gallery, 20)
    Gallery(gallery.path).rebuild("default")
    gallery = Gallery(gallery.path)
    assert before <= 0.5
    assert share_first(gallery, 20) >= 0.8
    assert share_first(gallery, 90) == 1


@pytest.mark.parametrize("heading_deg", [35, 90, 140])
def test_it_keeps_the_signature_and_tells_the_heading(heading_deg):
    pipeline = Pipeline()
    features = pipeline.features(next(pipeline.walks(walk(20, heading_deg))))
    (embedded,) = AnyAngle().transform([features])
    assert np.array_equal(embedded.vector[: len(features.vector)], features.vector)
    assert 15 * embedded.vector[-12:].argmax() + 7.5 == pytest.approx(heading_deg, abs=15)


def test_another_signature_runs_without_it_and_says_so(tmp_path, caplog):
    embedding._say_once.cache_clear()  # an earlier test in this process may have heard it
    scores = []
    for name, overrides in (("joined", {}), ("plain", PLAIN)):
        gallery = gallery_of(tmp_path / name, {"vectoriser.power": 0.6, **overrides}, PEOPLE[:2])
        scores.append([c.score for c in gallery.identify(walk(20, 90, 1))[0].candidates])
    assert scores[0] == scores[1]
    assert "any-angle was trained with another vectoriser" in caplog.text


def test_band_weights_are_given_for_the_signature_alone(tmp_path):
    gallery = gallery_of(tmp_path / "g.db", {"matcher.weights": [1] * 8}, PEOPLE[:2])
    assert gallery.identify(walk(21, 90, 1))[0].candidates[0].name == "21"


def test_the_arrays_are_small():
    assert WEIGHTS_FILE.stat().st_size < 10e6
