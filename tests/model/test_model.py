import os
import sqlite3
from contextlib import closing

import numpy as np
import pytest

from helpers import bag_examples, json_lines, run, save_people, save_walk, walk_array
from topogait import Gallery, InputError, Model, Pipeline, RecipeError, StoreError, learn_metric
from topogait.recognition.classifying import fit_sharpness, softmax
from topogait.storage.packing import pack


def test_train_and_classify_from_a_spreadsheet(tmp_path):
    lines = ["Path;Label;Subject"]
    for seed in range(10, 16):
        for bag in (False, True):
            save_walk(tmp_path / f"set/{seed}-{bag}.npz", seed, bag=bag)
            lines.append(f"{seed}-{bag}.npz;{'=bag' if bag else 'none'};{seed}")
    (tmp_path / "set/labels.csv").write_text("\r\n".join([*lines, "lost.npz;none;10"]), "utf-8-sig")
    done = run("train", tmp_path / "m.db", tmp_path / "set/labels.csv")
    assert done.returncode == 1
    assert "lost.npz: no such file" in done.stderr
    assert "with people kept apart" in done.stdout
    (answer,) = json_lines(
        run("classify", tmp_path / "m.db", save_walk(tmp_path / "new.npz", 0, bag=True), "--json")
    )
    assert list(answer) == ["source", "frames", "label", "probability"]
    assert answer["label"] == "=bag"
    assert 0.5 < answer["probability"] < 1
    assert (tmp_path / "m.db").stat().st_mode & 0o777 == 0o600


@pytest.mark.parametrize(
    "classifier",
    [
        "standardised-svm",
        "LogisticRegression",
        {"use": "SVC", "C": "10"},
        {"use": "RandomForestClassifier", "n_estimators": 30},
    ],
)
def test_any_classifier_is_stored_and_answers(classifier, tmp_path):
    Model(tmp_path / "m.db", overrides={"classifier": classifier}).train(bag_examples())
    model = Model(tmp_path / "m.db")
    assert [model.classify(walk_array(10, 1, bag=bag))[0].label for bag in (True, False)] == [
        "bag",
        "none",
    ]


def test_labels_that_say_nothing_get_neither_a_score_nor_confidence(tmp_path):
    """Each person has one arbitrary label, so only a leak between folds could score well."""
    examples = [
        (walk_array(seed, take, frames=30), "ab"[seed // 2 % 2], str(seed))
        for seed in range(20)
        for take in range(2)
    ]
    model = Model(tmp_path / "m.db")
    assert model.train(examples).balanced_accuracy < 0.75
    assert (
        np.mean([model.classify(walk_array(seed))[0].probability for seed in range(30, 36)]) < 0.75
    )


def test_probabilities_match_how_often_they_are_right():
    random = np.random.default_rng(0)
    classes = random.integers(0, 3, 6000)
    scores = 7 * (np.eye(3)[classes] + random.normal(size=(6000, 3)))
    chances = softmax(scores * fit_sharpness(scores, classes))
    assert chances.max(axis=1).mean() == pytest.approx(
        (chances.argmax(axis=1) == classes).mean(), abs=0.02
    )


@pytest.mark.parametrize(
    ("labels", "cause"),
    [("aaaa", "two labels"), ("aaab", "at least two people"), ("aAbb", "letter case")],
)
def test_failed_training_keeps_the_old_model(labels, cause, bag_model):
    before = bag_model.path.read_bytes()
    with pytest.raises(InputError, match=cause):
        Model(bag_model.path).train(
            [(walk_array(seed), label, str(seed)) for seed, label in enumerate(labels)]
        )
    assert bag_model.path.read_bytes() == before
    assert list(bag_model.path.parent.iterdir()) == [bag_model.path]


def test_a_gallery_is_not_overwritten_by_a_model(gallery):
    with pytest.raises(StoreError, match="is a gallery, not a model"):
        Model(gallery.path).train(bag_examples())


def test_a_planted_object_is_not_loaded(tmp_path):
    import skops.io
    from sklearn.preprocessing import FunctionTransformer

    Model(tmp_path / "m.db", overrides={"classifier": "SVC"}).train(bag_examples(range(10, 13)))
    planted = pack([np.frombuffer(skops.io.dumps(FunctionTransformer(os.getpid)), np.uint8)])
    with closing(sqlite3.connect(tmp_path / "m.db")) as connection, connection:
        assert connection.execute(
            "UPDATE fitted SET array = ? WHERE name = 'skops'", (planted,)
        ).rowcount
    with pytest.raises(StoreError, match="damaged"):
        Model(tmp_path / "m.db").classify(walk_array(0))


def test_a_learned_metric_serves_any_gallery(gallery, tmp_path):
    for seed in range(10, 22):
        for take in range(3):
            save_walk(tmp_path / f"others/{seed}/{take}.npz", seed, take, bag=take == 2)
    assert run("learn", tmp_path / "others", "--out", tmp_path / "metric.npz").returncode == 0
    gallery.rebuild("trained", {"matcher.metric": tmp_path / "metric.npz"})
    assert [
        Gallery(gallery.path).identify(walk_array(seed, 2, bag=True))[0].candidates[0].name
        for seed in range(3)
    ] == ["ada", "bo", "cy"]
    with pytest.raises(RecipeError, match="learned with another vectoriser"):
        Pipeline("trained", {"matcher.metric": tmp_path / "metric.npz", "vectoriser.power": 1})


def test_a_metric_needs_a_matcher_that_learns(tmp_path):
    with pytest.raises(RecipeError, match="matcher: learned"):
        learn_metric(save_people(tmp_path, 2, 2), tmp_path / "metric.npz", Pipeline())
