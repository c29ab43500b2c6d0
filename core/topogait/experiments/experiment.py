"""Runs an experiment's recipe on a data folder."""

import platform
from importlib.metadata import distributions
from pathlib import Path

from topogait.errors import InputError
from topogait.experiments.cache import Cache
from topogait.experiments.comparisons import compare
from topogait.experiments.outputs.folder import check_outputs, write_outputs
from topogait.experiments.outputs.matrices import saving_scores
from topogait.experiments.plans import Plan, plans_of, uses_of
from topogait.experiments.results import Results, Row
from topogait.experiments.running import Run, run_plan
from topogait.experiments.summaries import (
    best_variant,
    by_variant,
    pooled,
    rows_of,
    seedless,
    skipped_in,
)
from topogait.io.discovery import PathLike
from topogait.io.options import InputOptions
from topogait.parallel.workers import Workers
from topogait.pipeline.pipeline import RecipeLike
from topogait.recipes.recipe import Recipe

_LIBRARIES = ("topogait", "numpy", "scipy", "numba", "scikit-learn", "gudhi", "ripser", "av")


def run_experiment(
    recipe: RecipeLike,
    data: PathLike,
    out: PathLike,
    workers: Workers | None = None,
    cache: PathLike | None = None,
    inputs: InputOptions | None = None,
    *,
    save_scores: bool = False,
) -> Results:
    """Run a recipe's trials, and write its figures, tables, probes and report.

    Parameters
    ----------
    recipe
        One with ``data`` and ``protocol``: a bundled name, a YAML file, a document or a `Recipe`.
    data
        The data set's folder.
    out
        The folder for the results. Only an earlier run's files are replaced.
    workers
        Where walks are described and trials run. By default, on all cores if the work is long.
    cache
        Where walks, barcodes and signatures are kept. By default, ``cache`` in `out`.
    inputs
        How to read inputs that do not speak for themselves.
    save_scores
        Also write every trial's score matrices, as ``scores.npz``.

    Returns
    -------
    Results
        As in ``results.json``.

    Examples
    --------
    >>> recipe = {"data": "people", "protocol": {"use": "all-splits", "enrolled": 1}}
    >>> (row,) = topogait.run_experiment(recipe, "people", "results").rows
    >>> row.scores.figures["rank-1"].value
    100.0
    """
    recipe, folder = Recipe.load(recipe), Path(out)
    check_outputs(folder)
    plans = plans_of(recipe, Path(data))
    folder.mkdir(parents=True, exist_ok=True)
    kept = Cache(Path(cache or folder / "cache"), workers or Workers())

    with saving_scores(folder, wanted=save_scores) as save:

        def run(chosen: list[Plan]) -> tuple[list[Run], list[Row]]:
            runs = [run_plan(plan, kept, inputs, save) for plan in chosen]
            rows = rows_of(runs)
            if runs and not rows:
                raise InputError(
                    "no probe has a gallery entry: the people enrolled are not the people tested"
                )
            return runs, rows

        validated, validation = run([plan for plan in plans if plan.split == "validation"])
        chosen = best_variant(validation) if validation else None
        tests = [plan for plan in plans if plan.split == "test"]
        tested, rows = run([p for p in tests if chosen in (None, p.label, seedless(p.label))])

        runs = [*validated, *tested]
        variants = {label: pooled(same) for label, same in by_variant(validated or tested).items()}
        results = Results(
            recipe=recipe.document,
            versions=_versions(recipe),
            seed=recipe.seed,
            walks=len({r.name for run in runs for r in uses_of(run.plan.trials) if r.path}),
            computed=kept.computed,
            rows=rows,
            skipped=list(dict.fromkeys(each for run in runs for each in skipped_in(run))),
            barcodes_computed=kept.barcodes_computed,
            comparisons=compare(variants, recipe.seed, labelled=bool(plans[0].trials[0].label)),
            validation=validation,
            chosen=chosen,
        )
        write_outputs(results, recipe, runs, folder)
    return results


def _versions(recipe: Recipe) -> dict[str, str]:
    packages = {offer.package.rpartition(" ") for offer in recipe.registry.implementations}
    plugins = {name: number for name, _, number in sorted(packages) if number[:1].isdigit()}
    return {
        "python": platform.python_version(),
        **{name: found.version for name in _LIBRARIES for found in distributions(name=name)},
        **plugins,
    }
