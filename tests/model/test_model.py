import os
import sqlite3
from contextlib import closing

import attrs
import cv2
import numpy as np
import pytest
from scipy.special import softmax

from helpers import bag_examples, json_lines, run, save_walk, walk_array
from topogait import InputError, Model, Recipe, StoreError
from topogait.recognition.classifying import fit_sharpness
from topogait.storage.packing import pack, unpack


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
    assert list(answer) == ["source", "frames", "label", "probability", "probabilities", "reason"]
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
    chances = softmax(scores * fit_sharpness(scores, classes), axis=1)
    assert chances.max(axis=1).mean() == pytest.approx(
        (chances.argmax(axis=1) == classes).mean(), abs=0.02
    )


@pytest.mark.parametrize(
    ("labels", "cause"),
    [
        ("aaaa", "two labels"),
        ("aaab", "at least two people"),
        (["1", "01", "b", "b"], "leading zeros"),
    ],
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


def test_a_planted_object_is_not_loaded(tmp_path, caplog):
    import skops.io
    from sklearn.preprocessing import FunctionTransformer

    Model(tmp_path / "m.db", overrides={"classifier": "SVC"}).train(bag_examples(range(10, 13)))
    with closing(sqlite3.connect(tmp_path / "m.db")) as connection, connection:
        (stored,) = connection.execute(
            "SELECT array FROM fitted WHERE name = 'estimator'"
        ).fetchone()
        names, *arrays = unpack(stored, "estimator")
        trap = skops.io.dumps(FunctionTransformer(os.getpid))
        arrays[names.tolist().index("skops")] = np.frombuffer(trap, np.uint8)
        connection.execute(
            "UPDATE fitted SET array = ? WHERE name = 'estimator'",
            (pack([names, *arrays], "estimator"),),
        )
    assert Model(tmp_path / "m.db").classify(walk_array(10, 1, bag=True))[0].label == "bag"
    assert "damaged" in caplog.text


def test_labels_that_differ_in_case_are_one(tmp_path):
    examples = [
        (w, label.upper() if k > 3 else label, who)
        for k, (w, label, who) in enumerate(bag_examples())
    ]
    assert Model(tmp_path / "m.db").train(examples).walks == {"bag": 6, "none": 6}


def test_a_model_abstains_on_what_is_unlike_its_walks(bag_model, tmp_path):
    cone = np.zeros((60, 120, 400), np.uint8)
    for t, mask in enumerate(cone):
        cv2.fillConvexPoly(
            mask, np.array([[40, 10], [20, 110], [60, 110]]) + np.array([4 * t, 0]), 255
        )
    np.save(tmp_path / "cone.npy", cone)
    (answer,) = json_lines(run("classify", bag_model.path, tmp_path / "cone.npy", "--json"))
    assert (answer["label"], "unlike" in answer["reason"]) == (None, True)


@pytest.mark.parametrize("labels", [2, 3])
def test_the_default_classifier_scores_alike_from_its_arrays(labels):
    classifier, rows = Recipe.load().classifier, np.random.default_rng(0).random((30, 9))
    estimator = (
        attrs.evolve(classifier, landmarks=12).estimator(0).fit(rows, np.arange(30) % labels)
    )
    restored = classifier.restore(classifier.export(estimator)).decision_function(rows)
    np.testing.assert_allclose(restored.squeeze(), estimator.decision_function(rows), atol=1e-6)


def test_train_takes_a_data_layout(tmp_path):
    for seed in range(10, 13):
        for take in ("nm-01", "bg-01", "cl-01"):
            save_walk(
                tmp_path / f"data/{seed}/{take}/090.npz",
                seed,
                len(take) + ord(take[0]),
                bag=take == "bg-01",
            )
    call = [
        "train",
        tmp_path / "m.db",
        tmp_path / "data",
        "--layout",
        "casia-b",
        "--label",
        "condition",
    ]
    (training,) = json_lines(run(*call, "--set", "data.only={condition: [nm, bg]}", "--json"))
    assert (training["walks"], training["kept_apart"]) == ({"bg": 3, "nm": 3}, "people")
