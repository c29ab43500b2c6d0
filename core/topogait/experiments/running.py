"""Carries out one plan: describes its walks, fits what its trials share, and spreads them."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import partial

from attrs import evolve, frozen

from topogait.errors import InputError
from topogait.experiments.cache import Cache
from topogait.experiments.evaluation import Batch, batch_spans, by_subject, person_of, run_batch
from topogait.experiments.features import StoredFeatures
from topogait.experiments.outcomes import Findings, Outcome, ScoreMatrix
from topogait.experiments.plans import Plan, uses_of
from topogait.io.options import InputOptions
from topogait.parallel.workers import Lazily, Workers
from topogait.pipeline.pipeline import Pipeline
from topogait.recipes.recipe import Recipe
from topogait.recognition.embedding import embedder_of, is_trainable, trained
from topogait.registry.registry import Registry
from topogait.values.trials import Record, Trial

Numbered = Sequence[tuple[int, Trial]]

_MATCHES_PER_DESCRIPTION = 10  # how many walks a trial handles in the time that describes one


@frozen(eq=False)
class Run:
    """What a plan gave.

    Attributes
    ----------
    outcomes : dict
        By group of probes.
    unusable : dict
        The reason for each record that could not be described.
    unmatched : set of str
        The probes whose person had no gallery entry in some trial.
    sweeps : list of str
        The names of the filtration's sweeps, if the signature has any.
    """

    plan: Plan
    outcomes: dict[str, list[Outcome]]
    unusable: dict[Record, str]
    unmatched: set[str]
    sweeps: list[str]


def run_plan(
    plan: Plan,
    cache: Cache,
    inputs: InputOptions | None,
    save_scores: Callable[[Plan, ScoreMatrix], None] | None,
) -> Run:
    """Run every trial, on the cache's workers."""
    pipeline, used = Pipeline(plan.recipe, inputs=inputs), uses_of(plan.trials)
    present = [record for record in plan.dataset.records if record.path and record in used]
    run = Run(plan, {}, {}, set(), [])
    for seen, numbered in _by_fit(plan.trials, pipeline.needs_fit).items():
        fitted = cache.fitted(pipeline, [record for record in seen if record.path])
        uses = uses_of([trial for _, trial in numbered])
        features, unusable = cache.features(fitted, {r: uses[r] for r in present if r in uses})
        run.unusable.update(unusable)
        if len(run.unusable) == len(present):
            raise InputError(f"no walk is usable; {present[0].path}: {run.unusable[present[0]]}")
        recipe = _prepared(fitted.recipe, numbered[0][1], features, cache)
        for findings in _findings(recipe, numbered, features, cache.workers, bool(save_scores)):
            for group, outcomes in findings.outcomes.items():
                run.outcomes.setdefault(group, []).extend(outcomes)
            run.unmatched.update(findings.unmatched)
            for matrix in findings.matrices:
                if save_scores:
                    save_scores(plan, matrix)
    usable = [record for record in present if record not in run.unusable]
    return evolve(run, sweeps=_sweep_names(pipeline, cache, usable[:1]))


def _by_fit(trials: Sequence[Trial], fits_vectoriser: bool) -> dict[tuple[Record, ...], Numbered]:
    """Numbered trials by the walks that a shared fit sees, which are never their probes.

    Those are the training people's or, for a vectoriser that has none, the enrolled.
    """
    groups: dict[tuple[Record, ...], list[tuple[int, Trial]]] = {}
    for number, trial in enumerate(trials):
        fallback = (trial.enrolled or trials[0].enrolled) if fits_vectoriser else ()
        groups.setdefault(tuple(trial.training or fallback), []).append((number, trial))
    return dict(groups)


def _prepared(recipe: Recipe, trial: Trial, features: StoredFeatures, cache: Cache) -> Recipe:
    """The recipe with all fitted that does not depend on who is enrolled."""
    # Whether the embedder suits these signatures is settled here, where all plugins are known.
    recipe = recipe.with_plugin("embedder", embedder_of(recipe))
    if trial.label:
        return recipe
    if trial.training and is_trainable(recipe):
        people = by_subject(features.usable(trial.training)).values()
        recipe = trained(recipe, (person_of(records, features.load) for records in people))
    return recipe if recipe.lacks_arrays("embedder") else cache.with_decider(recipe)


def _findings(
    recipe: Recipe, trials: Numbered, features: StoredFeatures, workers: Workers, keeps_scores: bool
) -> Iterator[Findings]:
    # Workers then need only the plugins that the recipe uses.
    work = partial(run_batch, evolve(recipe, registry=Registry()))

    def batch(span: slice) -> Batch:
        own = [(number, evolve(t, training=())) for number, t in trials[span]]
        needed = features.of(uses_of([t for _, t in own]), as_content=bool(workers.scheduler))
        return Batch(own, needed, keeps_scores)

    effort = sum(len(t.enrolled) + len(t.tested) for _, t in trials) / _MATCHES_PER_DESCRIPTION
    batches = Lazily(batch, batch_spans([trial for _, trial in trials], workers.count))
    return workers.map(work, batches, "Running trials", effort=effort)


def _sweep_names(pipeline: Pipeline, cache: Cache, records: Sequence[Record]) -> list[str]:
    recipe = pipeline.recipe
    for walk in cache.walks(pipeline, records) if "filtration" in recipe.signature_stages else ():
        for part in (walk, *walk.split()):
            with suppress(InputError):
                complex_ = recipe.complex.build(pipeline.volume(part))
                return [sweep.name for sweep in recipe.filtration.sweeps(complex_)]
    return []
