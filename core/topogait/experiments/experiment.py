"""Runs an experiment's recipe on a data folder."""

import platform
from collections.abc import Collection, Iterator, Sequence
from importlib.metadata import distributions
from pathlib import Path

from attrs import evolve

from topogait.errors import InputError, RecipeError
from topogait.experiments.cache import FeatureCache, Use
from topogait.experiments.evaluation import Evaluation, Outcome, check_trial
from topogait.experiments.metrics import classification_scores, identification_scores
from topogait.experiments.report import check_outputs, write_outputs
from topogait.experiments.results import Mistake, Results, Row, Skipped
from topogait.io.discovery import PathLike
from topogait.io.options import InputOptions
from topogait.parallel.progress import with_progress
from topogait.parallel.workers import Workers
from topogait.pipeline.datasets import Dataset, load_dataset
from topogait.pipeline.pipeline import Pipeline, RecipeLike
from topogait.recipes.recipe import Recipe
from topogait.recognition.embedding import trainable_key
from topogait.values.trials import Record, Trial

_MISTAKES_LISTED = 15
_LIBRARIES = ("topogait", "numpy", "scipy", "numba", "scikit-learn", "gudhi", "ripser", "av")


def run_experiment(
    recipe: RecipeLike,
    data: PathLike,
    out: PathLike,
    workers: Workers | None = None,
    cache: PathLike | None = None,
    inputs: InputOptions | None = None,
) -> Results:
    """Run a recipe, and write ``results.json``, ``results.csv`` and ``report.html``.

    Only an earlier run's files are replaced. Signatures are kept in `cache`, by default a folder
    of that name in `out`.
    """
    recipe = Recipe.load(recipe)
    check_outputs(Path(out))
    plans = [(label, variant, *_plan(variant, Path(data))) for label, variant in recipe.variants()]
    Path(out).mkdir(parents=True, exist_ok=True)
    rows: list[Row] = []
    skipped: list[Skipped] = []
    computed = 0
    for label, variant, dataset, trials in plans:
        used = _uses(trials)
        present = [record for record in dataset.records if record.path and record in used]
        evaluation, unusable = None, dict[Record, str]()
        for pipeline, numbered in _by_fit(Pipeline(variant, inputs=inputs), trials):
            features = FeatureCache(Path(cache or Path(out, "cache")), pipeline)
            uses = _uses([trial for _, trial in numbered])
            features.prepare({r: uses[r] for r in present if r in uses}, workers or Workers())
            if len(unusable := unusable | features.unusable) == len(present):
                raise InputError(f"no walk is usable; {present[0].path}: {unusable[present[0]]}")
            fresh = Evaluation(pipeline.recipe, features)
            evaluation = (
                evolve(evaluation, recipe=fresh.recipe, cache=features) if evaluation else fresh
            )
            for number, trial in with_progress(numbered, len(numbered), "Running trials"):
                evaluation.run(number, trial)
            computed += features.computed
        assert evaluation is not None
        measure = classification_scores if trials[0].label else identification_scores
        rows += [
            Row(label, group, measure(outcomes, variant.seed), _worst(outcomes))
            for group, outcomes in evaluation.outcomes.items()
            if outcomes
        ]
        skipped += _skipped(label, dataset, used, unusable, evaluation)
    if not rows:
        raise InputError(
            "no probe has a gallery entry: the people enrolled are not the people tested"
        )
    results = Results(
        recipe.document, _versions(recipe), recipe.seed, len(present), computed, rows, skipped
    )
    write_outputs(results, recipe, Path(out))
    return results


def _plan(recipe: Recipe, data: Path) -> tuple[Dataset, list[Trial]]:
    if recipe.data is None or recipe.protocol is None:
        raise RecipeError(
            "an experiment's recipe needs 'data' and 'protocol'; see 'topogait recipes'"
        )
    dataset = load_dataset(recipe.data, data)
    trials = list(recipe.protocol.split(dataset.records, recipe.seed))
    if not trials:
        raise InputError(f"{data}: the protocol makes no trial of this data")
    for trial in trials:
        check_trial(trial)
        if trial.training and not Pipeline(recipe).needs_fit:
            trainable_key(recipe)
    return dataset, trials


def _uses(trials: Sequence[Trial]) -> dict[Record, Use]:
    if trials[0].label:
        return {
            r: "labelled" for t in trials for part in (t.enrolled, *t.probes.values()) for r in part
        }
    uses: dict[Record, Use] = {
        r: "probe" for t in trials for part in (t.training, *t.probes.values()) for r in part
    }
    return uses | {record: "enrolled" for trial in trials for record in trial.enrolled}


def _by_fit(
    pipeline: Pipeline, trials: Sequence[Trial]
) -> Iterator[tuple[Pipeline, list[tuple[int, Trial]]]]:
    """Numbered trials that share a vectoriser's fit, which never sees one of their probes."""
    groups: dict[tuple[str, ...], list[tuple[int, Trial]]] = {}
    for number, trial in enumerate(trials):
        seen = trial.training or trial.enrolled or trials[0].enrolled if pipeline.needs_fit else ()
        paths = tuple(dict.fromkeys(record.path for record in seen if record.path))
        groups.setdefault(paths, []).append((number, trial))
    for paths, numbered in groups.items():
        yield pipeline.fit_inputs(paths), numbered


def _worst(outcomes: Sequence[Outcome]) -> list[Mistake]:
    wrong = [o for o in outcomes if o.rank and o.rank > 1 and o.true_score > -float("inf")]
    worst: dict[Record, Mistake] = {}
    for o in sorted(wrong, key=lambda o: o.true_score - o.answer_score):
        margin = round(float(o.answer_score - o.true_score), 4)
        worst.setdefault(
            o.record, Mistake(_named(o.record), o.truth, o.answer, o.rank or 0, margin)
        )
    return list(worst.values())[:_MISTAKES_LISTED]


def _skipped(
    label: str,
    dataset: Dataset,
    used: Collection[Record],
    unusable: dict[Record, str],
    evaluation: Evaluation,
) -> Iterator[Skipped]:
    for record in dataset.records:
        if not record.path and record in used:
            yield Skipped(label, _named(record), "missing", "most other people have this walk")
        elif record in unusable:
            yield Skipped(label, _named(record), "unusable", unusable[record])
        elif record in evaluation.unmatched:
            reason = f"subject {record['subject']} has no usable walk in a gallery"
            yield Skipped(label, _named(record), "no gallery entry", reason)
    for subject in dataset.absent:
        yield Skipped(label, f"subject={subject}", "missing", "the partition names this person")
    for path in dataset.strays:
        yield Skipped(label, path, "outside the layout", "its path does not fit the pattern")


def _named(record: Record) -> str:
    if not record.path:
        return " ".join(
            f"{field}={value}" for field, value in record.fields.items() if field != "number"
        )
    return record.path + ("" if record.frames is None else " [{}:{}]".format(*record.frames))


def _versions(recipe: Recipe) -> dict[str, str]:
    packages = {offer.package.rpartition(" ") for offer in recipe.registry.implementations}
    plugins = {name: number for name, _, number in sorted(packages) if number[:1].isdigit()}
    return {
        "python": platform.python_version(),
        **{name: found.version for name in _LIBRARIES for found in distributions(name=name)},
        **plugins,
    }
