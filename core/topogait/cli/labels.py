"""The commands that use a model."""

from collections.abc import Sequence

import click

import topogait
from topogait.cli import options
from topogait.cli.output import exit_if_any_failed, report, say, say_json


@click.command
@options.model_path
@click.argument("labels", type=options.PATH, metavar="LABELS.csv")
@options.recipe
@options.settings
@options.jobs
@options.as_json
def train(
    path: str,
    labels: str,
    recipe: str | None,
    settings: Sequence[str],
    jobs: int | None,
    as_json: bool,
) -> None:
    """Train a classifier for gender, bag, action or any label.

    The table's columns are path, label and, if known, subject. Prints a cross-validated score.
    """
    training = topogait.Model(path, recipe, settings).train(labels, topogait.Workers(jobs))
    report(training.failures, None, as_json)
    if as_json:
        say_json(training)
    else:
        counts = ", ".join(f"{label} ({count})" for label, count in training.walks.items())
        say(f"Trained {path} on walks of {counts}.")
        say(
            f"Balanced accuracy: {training.balanced_accuracy:.1%}, "
            f"cross-validated with {training.kept_apart} kept apart."
        )
        if training.kept_apart != "people":
            say("If anyone is in several inputs this is too high; add a subject column.")
    exit_if_any_failed(training.failures)


@click.command
@options.model_path
@options.inputs
@options.recipe
@options.settings
@options.background
@options.jobs
@options.as_json
def classify(
    path: str,
    inputs: Sequence[str],
    recipe: str | None,
    settings: Sequence[str],
    background: str | None,
    jobs: int | None,
    as_json: bool,
) -> None:
    """Give each walk its likeliest label."""
    model = topogait.Model(path, recipe, settings, background=background)
    answers = model.classify_all(inputs, topogait.Workers(jobs))
    exit_if_any_failed(report(answers, lambda a: f"{a.label}  ({a.probability:.0%})", as_json))
