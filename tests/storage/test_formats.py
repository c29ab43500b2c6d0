"""The fixtures are never made again: every later release must open them as they are."""

import shutil
from pathlib import Path

import numpy as np
import pytest

from helpers import ROOT, sql
from topogait import Gallery, Model

FIXTURES = ROOT / "tests/fixtures"
PROBES = np.load(FIXTURES / "probes-format-1.npz")


@pytest.fixture(params=[0o600, 0o400], ids=["writable", "read-only"])
def copy(request, tmp_path):
    def copy(name):
        path = Path(shutil.copy(FIXTURES / name, tmp_path))
        path.chmod(request.param)
        return path

    yield copy
    for path in tmp_path.iterdir() if request.param == 0o400 else ():
        assert path.read_bytes() == (FIXTURES / path.name).read_bytes()


def test_a_gallery_opens_whole(copy):
    gallery = Gallery(copy("gallery-format-1.db"))
    assert gallery.people() == {"ada": 2, "bo": 2}
    assert [len(gallery.person(name).walks) for name in gallery.people()] == [2, 2]
    assert gallery.identify(PROBES["bo"])[0].identity == "bo"
    assert gallery.recipe.document["segmenter"]["use"] == "median-background"


def test_a_model_opens_whole(copy):
    model = Model(copy("model-format-1.db"))
    assert model.labels() == {"bag": 4, "none": 4}
    assert [model.classify(PROBES[label])[0].label for label in ("bag", "none")] == ["bag", "none"]


def test_a_gallery_whose_metric_has_moved_scores_as_it_did(copy):
    (answer,) = Gallery(copy("trained-format-1.db")).identify(PROBES["bo"])
    assert (answer.identity, answer.candidates[0].score) == ("bo", pytest.approx(0.9942, abs=1e-3))


def test_a_metric_still_serves(tmp_path):
    gallery = Gallery(shutil.copy(FIXTURES / "gallery-format-1.db", tmp_path))
    gallery.rebuild("trained", {"matcher.metric": FIXTURES / "metric-format-1.npz"})
    assert gallery.identify(PROBES["bo"])[0].candidates[0].name == "bo"


def test_a_gallery_of_legs_with_a_drawn_coat_still_opens(tmp_path):
    path = shutil.copy(FIXTURES / "gallery-format-1.db", tmp_path)
    legs = "json_set(value, '$.aligner.band', json('[0.5, 1]'))"
    sql(path, f"UPDATE meta SET value = {legs} WHERE key = 'recipe'")
    assert Gallery(path).identify(PROBES["bo"])[0].candidates[0].name == "bo"


def test_a_gallery_gains_the_embedder_by_a_rebuild_and_not_before(tmp_path):
    path = shutil.copy(FIXTURES / "gallery-format-1.db", tmp_path)
    usual = "json_set(value, '$.vectoriser.band_rows', 4, '$.vectoriser.columns', 18)"
    sql(path, f"UPDATE meta SET value = {usual} WHERE key = 'recipe'")
    gallery = Gallery(path, "default")
    assert gallery.identify(PROBES["bo"])[0].identity == "bo"
    assert gallery.recipe.embedder is None
    gallery.rebuild()
    assert gallery.recipe.document["embedder"] == {"use": "any-angle"}
    assert gallery.identify(PROBES["bo"])[0].identity == "bo"
