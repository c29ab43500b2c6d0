"""What a sweep writes for a paper: probes, comparisons, tables, seeds and a fair selection."""

import csv
import json

import attrs
import numpy as np
import pytest
from scipy import stats

from helpers import run, save_people
from topogait import Recipe, RecipeError, Record, Registry, run_experiment
from topogait.experiments.comparisons import compare, holm
from topogait.experiments.metrics import identification_scores
from topogait.experiments.outcomes import Outcome
from topogait.parallel.workers import Workers
from topogait_plugins.backends.incremental.backend import Incremental

SPLITS = {"data": "people", "augmenters": [], "protocol": {"use": "all-splits", "enrolled": 2}}


@pytest.fixture(scope="module")
def people(tmp_path_factory):
    return save_people(tmp_path_factory.mktemp("data") / "people", people=6)


@pytest.fixture(scope="module")
def cache(tmp_path_factory):
    return tmp_path_factory.mktemp("cache")


def sheet(path):
    with path.open() as file:
        return list(csv.DictReader(file))


def one_each(rights):
    return [
        Outcome(Record(f"w{k}", {"subject": f"{k:03d}"}), 0, "", "a", "a", 1 if right else 2)
        for k, right in enumerate(rights)
    ]


@pytest.mark.parametrize(("right", "count"), [(6, 6), (0, 6), (45, 50)])
def test_with_one_probe_each_the_interval_is_the_exact_binomial_one(right, count):
    figure = identification_scores(one_each(np.arange(count) < right), 0).figures["rank-1"]
    exact = stats.binomtest(right, count).proportion_ci()
    assert (figure.low, figure.high) == pytest.approx((100 * exact.low, 100 * exact.high), abs=2.5)


@pytest.mark.parametrize(("gained", "lost"), [(7, 1), (22, 10), (0, 0)])
def test_with_one_probe_each_the_p_value_is_mcnemars(gained, lost):
    first = [False] * gained + [True] * lost + [True] * 30
    second = [True] * gained + [False] * lost + [True] * 30
    variants = {"a": {"p": one_each(first)}, "b": {"p": one_each(second)}}
    (found,) = compare(variants, 0, labelled=False)
    exact = stats.binomtest(gained, gained + lost).pvalue if gained else 1
    assert found.p_value == pytest.approx(exact, abs=0.005)
    assert found.difference == pytest.approx(100 * (gained - lost) / len(first), abs=0.001)
    assert found.low < found.difference < found.high
    # More walks of the same people are no further evidence, and more comparisons cost some.
    repeated = {label: {"p": groups["p"] * 9} for label, groups in variants.items()}
    again, _ = compare({**repeated, "c": repeated["a"]}, 0, labelled=False)
    assert (again.low, again.p_uncorrected) == pytest.approx((found.low, found.p_uncorrected))
    assert again.p_value == pytest.approx(min(1, 2 * found.p_value), rel=0.01)


def test_holm_by_hand():
    assert holm([0.04, 0.01, 0.03, 0.9]) == [0.09, 0.04, 0.09, 0.9]


def test_a_sweep_writes_each_probe_each_recipe_and_tables(people, cache, tmp_path):
    recipe = {**SPLITS, "description": "50% a_b", "sweep": {"matcher": ["whitened", "cosine"]}}
    results = run_experiment(recipe, people, tmp_path, cache=cache, save_scores=True)
    figures, probes = sheet(tmp_path / "results.csv"), sheet(tmp_path / "probes.csv")
    recipes = {line["variant"]: json.loads(line["recipe"]) for line in figures}
    assert recipes["matcher=cosine"]["matcher"]["use"] == "cosine"
    assert recipes["matcher=whitened"]["matcher"]["shrinkage"] > 0
    assert "(1,1,-1)+" in results.rows[0].sweeps
    assert "(1,1,-1)+" in (tmp_path / "resolved.yaml").read_text()

    matrices = np.load(tmp_path / "scores.npz")
    assert (len(probes), len(matrices.files)) == (2 * 18, 2 * 3 * 7)
    for line, path, scores in zip(
        probes[:6], matrices["0/probes"], matrices["0/scores"], strict=True
    ):
        assert (line["source"], line["answer"]) == (path, matrices["0/entries"][scores.argmax()])
        assert (line["decision"] == "named") == (line["identity"] == line["subject"])
    for row in results.rows:
        firsts = [line["rank"] == "1" for line in probes if line["variant"] == row.variant]
        assert row.scores.figures["rank-1"].value == pytest.approx(100 * np.mean(firsts), abs=0.01)
    (comparison,) = sheet(tmp_path / "comparisons.csv")
    assert (comparison["baseline"], comparison["people"]) == ("matcher=whitened", "6")
    assert r"50\% a\_b" in (tmp_path / "results.tex").read_text()
    assert str(results.rows[1].scores.figures["mAP"]) in (tmp_path / "results.md").read_text()

    run_experiment(SPLITS, people, tmp_path, cache=cache)
    assert not {"comparisons.csv", "scores.npz"} & {path.name for path in tmp_path.iterdir()}


def test_seeds_are_averaged_and_not_compared(people, cache, tmp_path):
    protocol = {"use": "people-apart", "label": "number", "folds": 3, "blocked_folds": [2]}
    recipe = {**SPLITS, "protocol": protocol, "sweep": {"seed": [0, 1, 2]}}
    results = run_experiment(recipe, people, tmp_path, cache=cache)
    *singles, mean = [row for row in results.rows if row.group == "number"]
    values = [row.scores.figures["accuracy"].value for row in singles]
    assert (mean.variant, mean.seeds, results.comparisons) == ("seed=mean", [0, 1, 2], [])
    assert mean.scores.figures["accuracy"].value == pytest.approx(np.mean(values), abs=0.01)
    assert mean.deviations["accuracy"] == pytest.approx(np.std(values, ddof=1), abs=0.01)
    assert [line[1] for line in results.table()[1]] == ["number", "number, 2 blocked folds"]
    blocked = [p for p in sheet(tmp_path / "probes.csv") if p["trial"] == "3" and p["seed"] == "2"]
    assert {line["subject"] for line in blocked} == {"p0", "p1", "p2"}


def test_only_the_best_variant_meets_the_test_people(people, cache, tmp_path):
    (tmp_path / "r.yaml").write_text(
        "data: {layout: people, validation: {subject: p0..p2}}\n"
        "augmenters: []\nmatcher: cosine-sum\n"
        "protocol: {use: all-splits, enrolled: 2}\n"
        "sweep: {vectoriser: [{use: cut-counts, cuts: 1}, located]}"
    )
    done = run("run", tmp_path / "r.yaml", "--data", people, "--out", tmp_path, "--cache", cache)
    results = json.loads((tmp_path / "results.json").read_text())
    poor, good = (row["scores"]["figures"]["rank-1"]["value"] for row in results["validation"])
    assert poor < good, done.stderr
    assert (
        [row["variant"] for row in results["rows"]] == [results["chosen"]] == ["vectoriser=located"]
    )
    met = {
        (p["split"], p["variant"], p[k])
        for p in sheet(tmp_path / "probes.csv")
        for k in ("subject", "answer")
    }
    assert {who for split, _, who in met if split == "validation"} == {"p0", "p1", "p2"}
    assert {(variant, who) for split, variant, who in met if split == "test"} == {
        ("vectoriser=located", who) for who in ("p3", "p4", "p5")
    }


def test_validation_people_may_not_be_trained_on(people, tmp_path):
    protocol = {"use": "fixed", "gallery": {"number": 1}, "probes": {"p": {"number": 2}}}
    recipe = {
        "extends": "trained",
        "data": {"layout": "people", "validation": {"subject": "p1..p3"}},
        "protocol": protocol | {"train": {"subject": "p0..p1"}},
    }
    with pytest.raises(RecipeError, match="also trains on subject p1"):
        run_experiment(recipe, people, tmp_path)


@pytest.mark.parametrize("base", ["default", "paper-barcode"])
def test_a_new_vectoriser_computes_no_topology(base, people, tmp_path):
    calls = []

    @attrs.frozen
    class Counting(Incremental):
        def compute(self, complex_, sweeps):
            calls.append(complex_)
            return Incremental.compute(self, complex_, sweeps)

    def scores(vectoriser, cache):
        data = {"layout": "people", "only": {"subject": "p0..p1"}}
        recipe = {
            **SPLITS,
            "extends": base,
            "data": data,
            "backend": "counting",
            "augmenters": ["bag"],
        }
        registry = Registry.installed().with_stage("backend", "counting", Counting)
        loaded = Recipe.load(recipe, {"vectoriser": vectoriser}, registry)
        results = run_experiment(loaded, people, tmp_path, cache=tmp_path / cache, save_scores=True)
        return results.barcodes_computed, np.load(tmp_path / "scores.npz")["0/scores"].tolist()

    deaths = {"use": "located", "places": "deaths"}
    assert scores("landscape", "shared")[0] == 6
    before = len(calls)
    from_cache = [scores(each, "shared") for each in (deaths, "atol")]
    assert (len(calls), [count for count, _ in from_cache]) == (before, [0, 0])
    assert scores(deaths, "fresh") == (6, from_cache[0][1])


def test_trials_on_workers_give_the_same_rows(people, cache, tmp_path):
    here = run_experiment(SPLITS, people, tmp_path, Workers(1), cache)
    there = run_experiment(SPLITS, people, tmp_path, Workers(2), cache)
    assert [row.scores for row in there.rows] == [row.scores for row in here.rows]


def test_variants_that_the_embedder_does_not_suit_are_told_apart(people, cache, tmp_path):
    recipe = SPLITS | {"sweep": {"vectoriser.power": [0.7, 0.5]}}
    rows = run_experiment(recipe, people, tmp_path, cache=cache).rows
    assert [row.recipe["embedder"] for row in rows] == [{"use": "any-angle"}, None]
    assert "Only vectoriser.power=0.7 ran with" in (tmp_path / "results.md").read_text()


@pytest.mark.parametrize(("room", "kept"), [(2, 12), (0.7, 9), (0.4, 1)])
def test_barcodes_are_kept_while_they_fit_unless_most_would_not(
    people, tmp_path, monkeypatch, room, kept
):
    def sizes(name):
        recipe = {**SPLITS, "data": {"layout": "people", "only": {"subject": "p0..p3"}}}
        run_experiment(recipe, people, tmp_path / name, Workers(1))
        files = (tmp_path / name / "cache/barcodes").iterdir()
        return [file.stat().st_size for file in files if len(file.name) == 40]

    whole = sizes("whole")
    monkeypatch.setattr("topogait.experiments.cache._WALKS_TO_JUDGE", 1)
    monkeypatch.setattr("topogait.experiments.cache._MOST_BARCODE_BYTES", room * sum(whole))
    assert (len(whole), len(sizes("capped"))) == (12, kept)
