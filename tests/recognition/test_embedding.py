import shutil

import attrs
import numpy as np
import pytest

from helpers import bag_examples, run, save_people, save_walk, walk_array
from topogait import (
    Arrays,
    Gallery,
    Model,
    Pipeline,
    Recipe,
    RecipeError,
    Registry,
    learn_metric,
    run_experiment,
)


@pytest.fixture(scope="module")
def metric(tmp_path_factory):
    folder = tmp_path_factory.mktemp("others")
    for seed in range(10, 22):
        for take in range(3):
            save_walk(folder / f"people/{seed}/{take}.npz", seed, take, bag=take == 2)
    assert run("learn", folder / "people", "--out", folder / "metric.npz").returncode == 0
    return folder / "metric.npz"


def best(gallery):
    return [gallery.identify(walk_array(seed, 2, bag=True))[0].candidates[0] for seed in range(3)]


@pytest.mark.parametrize(
    ("recipe", "option"),
    [("trained", "matcher.metric"), ({"embedder": "kernel-metric"}, "embedder.metric")],
)
def test_a_gallery_keeps_its_own_copy_of_a_metric(recipe, option, metric, gallery, tmp_path):
    moving = shutil.copy(metric, tmp_path / "moving.npz")
    gallery.rebuild(recipe, {option: moving})
    before = best(gallery)
    moving.unlink()
    assert [candidate.name for candidate in before] == ["ada", "bo", "cy"]
    assert best(Gallery(gallery.path)) == before
    assert best(Gallery(gallery.path, recipe, {option: metric})) == before
    gallery.rebuild()
    assert best(gallery) == before
    assert b"moving.npz" not in gallery.path.read_bytes()


def test_a_metric_serves_only_the_signature_that_it_was_learned_on(metric):
    for change, stage in (
        ({"vectoriser.power": 1}, "vectoriser"),
        ({"encoder": "energy-image"}, "encoder"),
    ):
        with pytest.raises(RecipeError, match=f"learned with another {stage}"):
            Pipeline("trained", {"matcher.metric": metric, **change})


def test_a_metric_needs_a_stage_that_learns(tmp_path):
    with pytest.raises(RecipeError, match="cannot learn"):
        learn_metric(save_people(tmp_path, 2, 2), tmp_path / "metric.npz", Pipeline("gei"))


def test_a_classifier_reads_embedded_walks(metric, tmp_path):
    chances = []
    for embedder in (None, {"use": "kernel-metric", "metric": metric}):
        model = Model(tmp_path / "m.db", overrides={"embedder": embedder})
        model.train(bag_examples())
        chances.append(model.classify(walk_array(10, 1, bag=True))[0].probabilities["bag"])
    assert 0.5 < min(chances) < max(chances)


def test_an_embedder_is_fitted_on_training_people_with_their_fields(tmp_path):
    seen = []

    @attrs.frozen
    class Noting:
        nothing: Arrays | None = None

        def fit(self, people):
            seen.extend((p.name, w.fields["view"]) for p in people for w in p.walks)
            return Noting(Arrays.of({"zero": np.zeros(1)}))

        def transform(self, walks):
            return list(walks)

    protocol = {"use": "fixed", "train": {"subject": "p0"}, "gallery": {"number": 1}}
    document = {
        "embedder": "noting",
        "data": {"pattern": "{subject}/{view}"},
        "protocol": protocol | {"probes": {"p": {"number": 2}}, "views": "both"},
    }
    recipe = Recipe.load(
        document, registry=Registry.installed().with_stage("embedder", "noting", Noting)
    )
    run_experiment(recipe, save_people(tmp_path / "people", 3, 2), tmp_path / "out")
    assert seen == [("p0", "w0"), ("p0", "w1")]


@pytest.mark.parametrize("recipe", ["gei", {"vectoriser": "atol", "augmenters": []}])
def test_other_signatures_identify(recipe, tmp_path):
    gallery = Gallery(tmp_path / "g.db", recipe)
    for seed in range(3):
        gallery.enroll(str(seed), walk_array(seed, 0), walk_array(seed, 1))
    answers = [Gallery(gallery.path).identify(walk_array(seed, 0))[0] for seed in range(3)]
    assert [answer.candidates[0].name for answer in answers] == ["0", "1", "2"]
