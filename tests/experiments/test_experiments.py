import csv
import json
import pickle
import shutil

import attrs
import numpy as np
import pytest

from helpers import run, save_people, save_walk, walk_array
from topogait import InputError, Recipe, RecipeError, Record, Registry, Signature, run_experiment
from topogait.errors import UsageError
from topogait.experiments.metrics import classification_scores, identification_scores
from topogait.experiments.outcomes import Outcome
from topogait.pipeline.datasets import load_dataset
from topogait.recipes.data import DataSection
from topogait_plugins.protocols.paired import Paired
from topogait_plugins.vectorisers.atol import Atol

SPLITS = {"data": "people", "protocol": {"use": "all-splits", "enrolled": 2}}


@attrs.frozen
class ByWidth:
    """A direction whose angle in degrees is the width of the walker, for working out by hand."""

    def vectorise(self, barcodes, complex_, sweeps):
        angle = np.radians(complex_.voxels.mask.any(axis=(0, 1)).sum())
        return Signature({"width": np.array([np.cos(angle), np.sin(angle)])})


def by_hand(tmp_path, widths, **protocol):
    for name, width in widths.items():
        masks = np.zeros((20, 80, 200), bool)
        masks[:, 10:70, 10 : 10 + width] = True
        masks[:, 20:60, 12 : 8 + width] = False
        masks[np.arange(20) % 12 < 6, 60:70, 12 : 8 + width] = False  # as if it took steps
        masks = np.stack([np.roll(mask, 5 * t, axis=1) for t, mask in enumerate(masks)])
        (tmp_path / "data" / name).parent.mkdir(parents=True, exist_ok=True)
        np.save(tmp_path / "data" / name, masks)
    document = {
        "aligner": "gravity-centre",
        "vectoriser": "by-width",
        "augmenters": [],
        "matcher": "angle-sum",
        "data": {"pattern": "{subject}/{walk}-{view}"},
        "protocol": {
            "use": "fixed",
            "gallery": {"walk": "g"},
            "probes": {"p": {"walk": ["p", "q"]}},
            **protocol,
        },
    }
    registry = Registry.installed().with_stage("vectoriser", "by-width", ByWidth)
    return run_experiment(
        Recipe.load(document, registry=registry), tmp_path / "data", tmp_path / "out"
    )


def values(row):
    return {name: figure.value for name, figure in row.scores.figures.items()}


def test_one_view_worked_out_by_hand(tmp_path):
    galleries = {"a/g-0": 20, "b/g-0": 30, "c/g-0": 40}
    # Ranks: a 1 and 2, b 1 and 1, c 3 and 2.
    probes = {"a/p-0": 22, "a/q-0": 28, "b/p-0": 30, "b/q-0": 32, "c/p-0": 24, "c/q-0": 34}
    (row,) = by_hand(tmp_path, galleries | probes).rows
    assert row.scores.cmc[:3] == pytest.approx([50, 83.333, 100])
    assert values(row)["ALS"] == pytest.approx(66.667)
    assert (row.mistakes[0].truth, row.mistakes[0].answer, row.mistakes[0].rank) == ("c", "a", 3)


def test_several_views_worked_out_by_hand(tmp_path):
    galleries = {"a/g-0": 20, "b/g-0": 30, "a/g-90": 28, "b/g-90": 44}
    probes = {"a/p-0": 20, "a/q-0": 26, "b/p-0": 30, "b/q-0": 38, "a/p-90": 28, "b/p-90": 44}
    same, across = by_hand(tmp_path, galleries | probes, views="both").rows
    assert same.scores.views == {"0": {"0": 75}, "90": {"90": 100}}
    assert across.scores.views == {"0": {"90": 50}, "90": {"0": 75}}
    assert [values(row)["rank-1"] for row in (same, across)] == [87.5, 62.5]


def outcome(person, truth, answer, score=0.0, others=()):
    record = Record("", {"subject": person})
    return Outcome(
        record,
        0,
        "",
        truth,
        answer,
        1 + (truth != answer),
        score,
        score,
        np.array(others, np.float32),
    )


def test_equal_error_rate_by_hand():
    # At a threshold between 4 and 5, one of four members fails and one of four others passes.
    outcomes = [
        outcome(str(k), str(k), str(k), own, [other])
        for k, (own, other) in enumerate([(4, 1), (6, 2), (7, 3), (8, 5)])
    ]
    assert identification_scores(outcomes, 0).figures["EER"].value == 25


def test_balanced_accuracy_by_hand_with_intervals_over_people():
    outcomes = [
        outcome(str(k), truth, answer)
        for k, (truth, answer) in enumerate(["aa", "aa", "aa", "ab", "ba", "bb"])
    ]
    scores = classification_scores(outcomes, 0)
    assert [figure.value for figure in scores.figures.values()] == pytest.approx([62.5, 66.667])
    assert scores.confusion == {"a": {"a": 3, "b": 1}, "b": {"a": 1, "b": 1}}
    # More walks of the same people must not narrow the interval.
    assert classification_scores(outcomes * 50, 0).figures == scores.figures


@pytest.mark.parametrize(
    ("layout", "path", "fields"),
    [
        ("casia-a", "fyc/00_1/1.png", {"subject": "fyc", "view": "00", "walk": "1"}),
        (
            "casia-b",
            "001/nm-01/036/1.png",
            {"subject": "001", "condition": "nm", "take": "01", "view": "036"},
        ),
        (
            "casia-b",
            "zip/001/nm-01/036/036.pkl",
            {"subject": "001", "condition": "nm", "take": "01", "view": "036"},
        ),
        ("casia-c", "001/fq01/1.png", {"subject": "001", "condition": "fq", "take": "01"}),
        ("opengait", "001/bg-02/090/090.pkl", {"subject": "001", "walk": "bg-02", "view": "090"}),
        ("weizmann", "walk/lena_walk1.npz", {"subject": "lena", "label": "walk"}),
        (
            "kth",
            "walking/person01_walking_d1_uncomp.avi",
            {"subject": "01", "label": "walking", "pass": "1"},
        ),
    ],
)
def test_layouts(layout, path, fields, tmp_path):
    (tmp_path / path).parent.mkdir(parents=True)
    (tmp_path / path).touch()
    (tmp_path / "00sequences.txt").write_text("person01_walking_d1\t\tframes\t1-75, 152-225\n")
    records = load_dataset(DataSection(layout).laid_out(Registry.installed()), tmp_path).records
    assert records[0].fields.items() >= fields.items()
    assert [record.frames for record in records] == (
        [(0, 75), (151, 225)] if layout == "kth" else [None]
    )


def test_outputs_cache_and_resuming(tmp_path):
    people, out = save_people(tmp_path / "people"), tmp_path / "out"
    first = run_experiment(SPLITS, people, out)
    assert (first.computed, first.rows[0].scores.probes, values(first.rows[0])["rank-1"]) == (
        12,
        12,
        100,
    )
    saved = json.loads((out / "results.json").read_text())
    assert (saved["seed"], saved["recipe"]["matcher"]["use"]) == (0, "whitened")
    assert "numba" in saved["versions"]
    assert (out / "cache").stat().st_mode & 0o777 == 0o700

    assert (
        run_experiment(
            {**SPLITS, "matcher": "cosine"}, people.rename(tmp_path / "moved"), out
        ).computed
        == 0
    )
    lost, damaged, *_ = sorted((out / "cache").iterdir())
    lost.unlink()
    damaged.write_bytes(damaged.read_bytes()[:500] + bytes(100) + damaged.read_bytes()[600:])
    again = run_experiment(SPLITS, tmp_path / "moved", out)
    assert (again.computed, again.rows) == (2, first.rows)
    save_walk(tmp_path / "moved/p0/w0.npz", 0, 7)
    assert run_experiment(SPLITS, tmp_path / "moved", out).computed == 1
    assert (
        run_experiment({**SPLITS, "vectoriser": {"columns": 9}}, tmp_path / "moved", out).computed
        == 12
    )


def test_nothing_is_dropped_silently(tmp_path):
    people = save_people(tmp_path / "people", people=5)
    (people / "p1/w1.npz").unlink()
    (people / "p2/w2.npz").write_bytes(b"junk")
    for walk in ("w0", "w1"):
        (people / f"p3/{walk}.npz").write_bytes(b"")
    save_walk(people / "stray.npz", 9)
    recipe = {
        "data": {"pattern": "{subject}/{walk}"},
        "protocol": {
            "use": "fixed",
            "gallery": {"walk": ["w0", "w1"]},
            "probes": {"=1+1": {"walk": "w2"}},
        },
    }
    results = run_experiment(recipe, people, tmp_path / "out")
    assert [s.kind for s in results.skipped] == [
        "missing",
        *["unusable"] * 3,
        "no gallery entry",
        "outside the layout",
    ]
    assert (results.rows[0].scores.unusable, values(results.rows[0])["rank-1"]) == (1, 75)
    with (tmp_path / "out/results.csv").open() as file:
        assert next(csv.DictReader(file))["probes"] == "'=1+1"


def test_a_sweep_stands_side_by_side(tmp_path):
    save_people(tmp_path / "people", people=3)
    (tmp_path / "r.yaml").write_text(
        "extends: paper-betti\ndata: people\nprotocol: {use: all-splits, enrolled: 2}\n"
        "sweep: {backend: [incremental, ripser], vectoriser: [landscape, persistence-image]}"
    )
    done = run("run", tmp_path / "r.yaml", "--data", tmp_path / "people", "--out", tmp_path / "out")
    rows = [line.split() for line in done.stdout.splitlines()[2:]]
    assert [row[:2] for row in rows[:2]] == [
        ["backend=incremental", f"vectoriser={v}"] for v in ("landscape", "persistence-image")
    ]
    assert [row[1:] for row in rows[:2]] == [row[1:] for row in rows[2:]]


def test_classification_from_a_manifest(tmp_path):
    lines = ["subject,label,path"]
    for seed in range(10, 16):
        for bag in (False, True):
            lines.append(
                f"{seed},{bag},{save_walk(tmp_path / f'{seed}{bag}.npz', seed, bag=bag).name}"
            )
    (tmp_path / "manifest.csv").write_text("\n".join(lines))
    for protocol in ("people-apart", {"use": "paired", "pairs": 6}):
        (row,) = run_experiment(
            {"data": "manifest", "protocol": protocol}, tmp_path, tmp_path / "out"
        ).rows
        assert row.scores.probes == 12
        assert values(row)["balanced accuracy"] > 80


def test_pairs_hold_one_person_of_each_label():
    records = [Record(f"{k}", {"subject": str(k), "label": "mf"[k % 3 == 0]}) for k in range(12)]
    trials = list(Paired(pairs=4).split(records, 0))
    assert [sorted(r["label"] for r in trial.probes["label"]) for trial in trials] == [
        ["f", "m"]
    ] * 4
    assert {len(trial.enrolled) for trial in trials} == {6}


def test_a_metric_is_learned_on_a_partition_of_opengait_folders(tmp_path):
    for seed in range(8):
        for take in range(2):
            path = tmp_path / f"data/{seed:03d}/w{take}/090/090.pkl"
            path.parent.mkdir(parents=True)
            path.write_bytes(pickle.dumps(walk_array(seed, take).astype(np.uint8) * 255))
    sets = {"TRAIN_SET": ["000", "001", "002", "003", "004"], "TEST_SET": ["005", "006", "007"]}
    (tmp_path / "split.json").write_text(json.dumps(sets))
    recipe = {
        "extends": "trained",
        "data": {"layout": "opengait", "partition": "split.json"},
        "protocol": {
            "use": "fixed",
            "train": {"set": "train"},
            "gallery": {"walk": "w0"},
            "probes": {"p": {"walk": "w1"}},
        },
    }
    (row,) = run_experiment(recipe, tmp_path / "data", tmp_path / "out").rows
    assert (row.scores.probes, values(row)["rank-1"]) == (3, 100)
    shutil.rmtree(tmp_path / "data/007")
    results = run_experiment(recipe, tmp_path / "data", tmp_path / "out")
    assert results.rows[0].scores.probes == 2
    assert [(each.source, each.kind) for each in results.skipped] == [("subject=007", "missing")]
    (tmp_path / "split.json").write_text(json.dumps({"TRAIN_SET": [0, 1], "TEST_SET": [5]}))
    with pytest.raises(InputError, match=r"split\.json: names nobody who is in the data: 0, 1, 5"):
        run_experiment(recipe, tmp_path / "data", tmp_path / "out")


@pytest.mark.parametrize(
    ("ratios", "colours", "masks"),
    [("090-ratios", "090-rgbs", "090-sils"), ("0_pose", "1_rgb", "090"), ("a", "b", "c")],
)
def test_the_pickles_in_a_folder_are_one_sequence(ratios, colours, masks, tmp_path):
    (folder := tmp_path / "001/nm-01/090").mkdir(parents=True)
    noise = np.random.default_rng(0).integers(0, 256, (60, 3, 32, 32), np.uint8)
    for name, array in {ratios: np.ones(60), colours: noise, masks: walk_array(0)}.items():
        (folder / f"{name}.pkl").write_bytes(pickle.dumps(array))
    for layout in ("opengait", "casia-b"):
        (record,) = load_dataset(
            DataSection(layout).laid_out(Registry.installed()), tmp_path
        ).records
        assert record.path == str(folder / f"{masks}.pkl")


def test_the_pickles_in_a_persons_folder_are_walks(tmp_path):
    (tmp_path / "ada").mkdir()
    for name in ("w1-sils.pkl", "w2-sils.pkl"):
        (tmp_path / "ada" / name).write_bytes(pickle.dumps(walk_array(0)))
    assert len(load_dataset(DataSection(pattern="{subject}/**"), tmp_path).records) == 2


@pytest.mark.parametrize(
    "name",
    [
        "results.csv",
        "results.json",
        "report.html",
        "resolved.yaml",
        "probes.csv",
        "results.tex",
        "scores.npz",
    ],
)
def test_a_users_own_file_is_refused_before_any_work(name, tmp_path):
    (tmp_path / name).write_text('{"mine": 1}')
    with pytest.raises(UsageError, match=f"{name}: was not written by"):
        run_experiment(SPLITS, tmp_path / "no data", tmp_path)
    assert [path.read_text() for path in tmp_path.iterdir()] == ['{"mine": 1}']


def test_a_protocol_that_enrols_its_probes_is_refused(tmp_path):
    protocol = {"use": "fixed", "gallery": {"number": [1, 2]}, "probes": {"p": {"number": 2}}}
    with pytest.raises(RecipeError, match="both enrolled and a probe"):
        run_experiment(
            {"data": "people", "protocol": protocol},
            save_people(tmp_path / "p", 2, 2),
            tmp_path / "out",
        )
    assert not (tmp_path / "out").exists()


@pytest.mark.parametrize(
    "change",
    [
        {"data": {"layout": "people", "exclude": {"subject": "P1"}}},
        {"protocol": {"use": "fixed", "gallery": {"number": ["1", "02"]}, "probes": {}}},
    ],
)
def test_a_value_that_nearly_matches_is_an_error(change, tmp_path):
    data = save_people(tmp_path / "data", people=2)
    with pytest.raises(InputError, match="the data spells it"):
        run_experiment(SPLITS | change, data, tmp_path / "out")


def test_a_walk_that_is_not_selected_may_lack_a_field(tmp_path):
    (tmp_path / "manifest.csv").write_text("path,kind,view\na.npz,walk,090\nb.npz,empty,\n")
    section = DataSection(manifest="manifest.csv", only={"kind": ("walk",), "view": ("090",)})
    assert [r.path for r in load_dataset(section, tmp_path).records] == [str(tmp_path / "a.npz")]


def test_a_fitted_vectoriser_never_sees_a_probe(tmp_path):
    seen = []

    @attrs.frozen
    class Noting(Atol):
        def fit(self, barcodes, seed):
            seen.append(len(barcodes))
            return Atol.fit(self, barcodes, seed)

    registry = Registry.installed().with_stage("vectoriser", "noting", Noting)
    recipe = Recipe.load({**SPLITS, "vectoriser": "noting", "augmenters": []}, registry=registry)
    (row,) = run_experiment(recipe, save_people(tmp_path / "people", 2), tmp_path / "out").rows
    assert (seen, row.scores.probes) == ([4, 4, 4], 6)
