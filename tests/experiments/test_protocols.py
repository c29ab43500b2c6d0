"""Strangers, walk-by-walk ranking, and the protocols of the sets that OpenGait prepares."""

import csv
import json
import pickle
from functools import cache

import numpy as np
import pytest
from sklearn.metrics import average_precision_score

from helpers import save_people, walk_array
from topogait import Gallery, Record, run_experiment
from topogait.experiments.outcomes import ranked
from topogait_plugins.protocols.fixed import Fixed

FIXED = {"use": "fixed", "gallery": {"number": [1, 2]}, "probes": {"p": {"number": 3}}}


def probes_in(folder):
    with (folder / "probes.csv").open() as file:
        return list(csv.DictReader(file))


def test_strangers_get_the_answers_that_a_gallery_gives(tmp_path):
    people = save_people(tmp_path / "people", people=6)
    recipe = {"data": "people", "protocol": FIXED | {"strangers": {"subject": "p3..p5"}}}
    (row,) = run_experiment(recipe, people, tmp_path).rows
    gallery = Gallery(tmp_path / "gallery.db")
    gallery.enroll_all((f"p{k}", people / f"p{k}/w{take}.npz") for k in range(3) for take in (0, 1))
    probes = probes_in(tmp_path)
    assert [line["role"] for line in probes] == ["member"] * 3 + ["stranger"] * 3
    names = [gallery.identify(line["source"])[0].identity for line in probes]
    assert [line["identity"] or None for line in probes] == names
    assert (row.scores.probes, row.scores.strangers) == (3, 3)
    curve = [(point["strangers_named"], point["members_named"]) for point in row.scores.curve]
    assert (curve == sorted(curve), curve[-1]) == (True, (100, 100))
    named = (row.scores.figures[f"{side} named"].value for side in ("strangers", "members"))
    assert tuple(named) in curve
    assert (tmp_path / "curves.csv").read_text().count("\n") == 1 + len(curve)
    assert "Members and strangers named" in (tmp_path / "report.html").read_text()


def test_a_decider_that_names_everyone_names_every_stranger(tmp_path):
    recipe = {"data": "people", "decider": "threshold", "protocol": FIXED | {"stranger_share": 0.5}}
    (row,) = run_experiment(recipe, save_people(tmp_path / "people"), tmp_path).rows
    assert (row.scores.strangers, row.scores.figures["strangers named"].value) == (4, 100)


@pytest.mark.parametrize(
    ("option", "size", "turns"),
    [({"stranger_share": 0.5}, 5, 2), ({"stranger_share": 0.2}, 8, 5), ({"gallery_size": 3}, 3, 4)],
)
def test_everyone_is_a_member_and_a_stranger_in_turn(option, size, turns):
    records = [Record(f"{k}{n}", {"subject": str(k), "n": n}) for k in range(10) for n in "gp"]
    trials = list(Fixed({"n": ("g",)}, {"p": {"n": ("p",)}}, **option).split(records, 0))
    members = [{record["subject"] for record in trial.enrolled} for trial in trials]
    strangers = [{record["subject"] for record in trial.strangers["p"]} for trial in trials]
    assert [len(each) for each in members] == [size] * turns
    assert [len(a ^ b) for a, b in zip(members, strangers, strict=True)] == [10] * turns
    assert len(set.union(*members)) == len(set.union(*strangers)) == 10


def test_precision_by_hand_and_by_scikit_learn():
    found = ranked(np.array([9.0, 8, 7, 6, 5]), np.array([0, 1, 0, 0, 1], bool))
    assert (found["rank"], found["precision"], found["inverse_penalty"]) == (2, 0.45, 0.4)
    scores, is_own = np.random.default_rng(0).normal(size=50), np.arange(50) % 7 == 0
    expected = average_precision_score(is_own, scores)
    assert ranked(scores, is_own)["precision"] == pytest.approx(expected)


@cache
def pickled(person, take):
    return pickle.dumps(walk_array(person, take, frames=30).astype(np.uint8) * 255)


CCPG = [
    f"{outfit}/{view}_0"
    for outfit in ("U0_D0", "U0_D0_BG", "U0_D3", "U1_D0", "U1_D1", "U2_D2", "U3_D3")
    for view in ("01", "02")
]
SUSTECH = [
    f"{c}/{v}" for c in ("00-nm", "01-nm", "02-bg-cl-cr-ub-uf-oc-nt") for v in ("000-far", "090")
]


@pytest.mark.parametrize(
    ("recipe", "partition", "sequences", "probes", "entries"),
    [
        ("ou-mvlp", "OUMVLP", ["00/000", "00/090", "01/000", "01/090"], [4], 2),
        (
            "gait3d",
            "Gait3D",
            ["camid0_videoid2/seq0", "camid0_videoid2/seq1", "camid9_videoid1/seq0"],
            [2],
            4,
        ),
        ("grew", "GREW", ["01/4XPn5Z28", "02/79XJefi8"], [2], 2),
        ("ccpg", "CCPG", CCPG, [8, 4, 4, 4], 6),
        ("ccpg-reid", "CCPG", CCPG, [8, 4, 4, 4], 12),
        ("sustech1k", "SUSTech1K", SUSTECH, [4] * 8 + [8], 2),
    ],
)
def test_mock_folders_of_opengaits_sets(recipe, partition, sequences, probes, entries, tmp_path):
    for person in range(3):
        for take, sequence in enumerate(sequences):
            (folder := tmp_path / f"data/000{person}" / sequence).mkdir(parents=True)
            (folder / f"{folder.name}.pkl").write_bytes(pickled(person, take % 5))
    sets = {"TRAIN_SET": ["0000"], "TEST_SET": ["0001", "0002"]}
    listed = {"PROBE_SET": [f"{who}-camid0_videoid2-seq1" for who in sets["TEST_SET"]]}
    (tmp_path / f"{partition}.json").write_text(
        json.dumps(sets | (listed if recipe == "gait3d" else {}))
    )
    document = {"extends": recipe, "augmenters": [], "decider": "threshold"}
    results = run_experiment(document, tmp_path / "data", tmp_path / "out", save_scores=True)
    assert ([row.scores.probes for row in results.rows], results.skipped) == (probes, [])
    saved = np.load(tmp_path / "out/scores.npz")
    assert len(saved["0/entries"]) == entries
    if recipe in ("gait3d", "ccpg-reid"):
        people, views = (
            np.array([path.split("/")[k] for path in saved["0/entries"]]) for k in (-4, -2)
        )
        precisions = []
        for path, scores in zip(saved["0/probes"], saved["0/scores"], strict=True):
            person, _, view, _ = path.split("/")[-4:]
            kept = (people != person) | (views != view) | (recipe == "gait3d")
            precisions.append(average_precision_score(people[kept] == person, scores[kept]))
        assert results.rows[0].scores.figures["mAP"].value == pytest.approx(
            100 * np.mean(precisions), abs=0.01
        )
