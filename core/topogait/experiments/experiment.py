"""Runs an experiment's recipe on a data folder."""

import platform
from collections.abc import Iterator, Sequence
from importlib.metadata import distributions
from pathlib import Path

from topogait.errors import InputError, RecipeError
from topogait.experiments.cache import FeatureCache
from topogait.experiments.datasets import Dataset, load_dataset
from topogait.experiments.evaluation import Evaluation, Outcome, check_trial
from topogait.experiments.metrics import classification_scores, identification_scores
from topogait.experiments.report import check_outputs, write_outputs
from topogait.experiments.results import Mistake, Results, Row, Skipped
from topogait.io.discovery import PathLike
from topogait.parallel.progress import with_progress
from topogait.parallel.workers import Workers
from topogait.pipeline.pipeline import Pipeline, RecipeLike
from topogait.pipeline.teaching import teachable
from topogait.recipes.recipe import Recipe
from topogait.values.trials import Record, Trial

_MISTAKES_LISTED = 15
_LIBRARIES = ("topogait", "numpy", "scipy", "numba", "scikit-learn", "gudhi", "ripser", "av")


def run_experiment(
    recipe: RecipeLike,
    data: PathLike,
    out: PathLike,
    workers: Workers | None = None,
    cache: PathLike | None = None,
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
        descriptions = FeatureCache(Path(cache or Path(out, "cache")), Pipeline(variant))
        used = {
            r for t in trials for part in (t.enrolled, t.training, *t.probes.values()) for r in part
        }
        galleries = {record for trial in trials if not trial.label for record in trial.enrolled}
        present = [record for record in dataset.records if record.path and record in used]
        descriptions.prepare(present, galleries, workers or Workers())
        if len(descriptions.unusable) == len(present):
            raise InputError(
                f"no walk is usable; {present[0].path}: {descriptions.unusable[present[0]]}"
            )
        evaluation = Evaluation(variant, descriptions)
        for number, trial in enumerate(with_progress(trials, len(trials), "Running trials")):
            evaluation.run(number, trial)
        measure = classification_scores if trials[0].label else identification_scores
        rows += [
            Row(label, group, measure(outcomes, variant.seed), _worst(outcomes))
            for group, outcomes in evaluation.outcomes.items()
            if outcomes
        ]
        skipped += _skipped(label, dataset, used, evaluation)
        computed += descriptions.computed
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
        if trial.training:
            teachable(recipe)
    return dataset, trials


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
    label: str, dataset: Dataset, used: set[Record], evaluation: Evaluation
) -> Iterator[Skipped]:
    for record in dataset.records:
        if not record.path and record in used:
            yield Skipped(label, _named(record), "missing", "most other people have this walk")
        elif record in evaluation.cache.unusable:
            yield Skipped(label, _named(record), "unusable", evaluation.cache.unusable[record])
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
