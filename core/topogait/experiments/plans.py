"""The trials that a recipe makes of a data folder, checked before any work is done."""

from collections.abc import Sequence
from pathlib import Path
from typing import Literal

from attrs import evolve, frozen

from topogait.errors import InputError, RecipeError
from topogait.experiments.describing import Use
from topogait.pipeline.datasets import Dataset, load_dataset
from topogait.pipeline.pipeline import Pipeline
from topogait.recipes.recipe import Recipe
from topogait.recognition.embedding import trainable_key
from topogait.values.trials import Record, Trial, absent_values

Split = Literal["validation", "test"]


@frozen(eq=False)
class Plan:
    """One variant of a sweep, on its validation people or on its test people."""

    label: str
    recipe: Recipe
    dataset: Dataset
    trials: Sequence[Trial]
    split: Split = "test"


def plans_of(recipe: Recipe, data: Path) -> list[Plan]:
    """A plan for each variant's test and, if the recipe names validation people, for those."""
    plans, datasets = [], {}
    for label, variant in recipe.variants():
        if variant.data is None or variant.protocol is None:
            raise RecipeError(
                "an experiment's recipe needs 'data' and 'protocol'; see 'topogait recipes'"
            )
        if variant.data.validation != (recipe.data.validation if recipe.data else {}):
            raise RecipeError("sweep: all variants must have the same data.validation")
        if (key := repr(variant.data)) not in datasets:
            datasets[key] = load_dataset(variant.data, data)
        whole = Plan(label, variant, datasets[key], _trials(variant, datasets[key].records))
        plans += _divided(whole, variant.data.validation) if variant.data.validation else [whole]
    return plans


def uses_of(trials: Sequence[Trial]) -> dict[Record, Use]:
    """What each record's features are needed for."""
    if trials[0].label:
        return {record: "labelled" for t in trials for record in (*t.enrolled, *t.tested)}
    uses: dict[Record, Use] = {r: "probe" for t in trials for r in (*t.training, *t.tested)}
    return uses | {record: "enrolled" for trial in trials for record in trial.enrolled}


def _divided(whole: Plan, selection: dict[str, tuple[str, ...]]) -> list[Plan]:
    """The same protocol on the validation people and on the rest. Both keep the training people."""
    records = whole.dataset.records
    absent_values(records, selection)
    validation = {record["subject"] for record in records if record.matches(selection)}
    training = {record["subject"] for trial in whole.trials for record in trial.training}
    if both := sorted(validation & training):
        raise RecipeError(f"data.validation: the protocol also trains on subject {both[0]}")
    test = {record["subject"] for record in records} - validation - training
    if not (validation and test):
        raise InputError(f"data.validation selects {'everybody' if validation else 'nobody'}")
    plans = []
    sides: dict[Split, set[str]] = {"validation": validation, "test": test}
    for split, people in sides.items():
        own = [r for r in records if r["subject"] in people or r["subject"] in training]
        try:
            plans.append(evolve(whole, trials=_trials(whole.recipe, own), split=split))
        except InputError as error:
            raise InputError(f"among the {split} people, {error}") from error
    return plans


def _trials(recipe: Recipe, records: Sequence[Record]) -> list[Trial]:
    trials = list(recipe.protocol.split(records, recipe.seed)) if recipe.protocol else []
    if not trials:
        raise InputError("the protocol makes no trial of this data")
    for trial in trials:
        check_trial(trial)
    if any(trial.training for trial in trials) and not Pipeline(recipe).needs_fit:
        trainable_key(recipe)
    return trials


def check_trial(trial: Trial) -> None:
    """Refuse a protocol that would let a fit see what it is tested on."""
    tested = trial.tested
    enrolled = {(record.path, record.frames) for record in trial.enrolled if record.path}
    for record in (record for record in tested if (record.path, record.frames) in enrolled):
        raise RecipeError(f"protocol: {record.path} is both enrolled and a probe")
    members = {record["subject"] for record in trial.enrolled}
    learned = members if trial.label else {record["subject"] for record in trial.training}
    for record in (record for record in tested if record["subject"] in learned):
        raise RecipeError(f"protocol: subject {record['subject']} is both learned from and tested")
    for record in (r for group in trial.strangers.values() for r in group):
        if record["subject"] in members:
            raise RecipeError(f"protocol: subject {record['subject']} is enrolled, so no stranger")
