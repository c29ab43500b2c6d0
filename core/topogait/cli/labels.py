"""The commands that use a model."""

from typing import Annotated

from typer import Argument

import topogait
from topogait.cli import options
from topogait.cli.output import exit_if_any_failed, report, say, say_json


def train(
    path: options.ModelPath,
    labels: Annotated[
        str, Argument(metavar="LABELS.csv", help="Columns: path, label and, if known, subject.")
    ],
    recipe: options.RecipeName = None,
    settings: options.Settings = None,
    jobs: options.Jobs = None,
    as_json: options.AsJson = False,
) -> None:
    """Train a classifier for gender, bag, action or any label, and cross-validate it."""
    training = topogait.Model(path, recipe, settings or ()).train(labels, topogait.Workers(jobs))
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


def classify(
    path: options.ModelPath,
    inputs: options.Inputs,
    recipe: options.RecipeName = None,
    settings: options.Settings = None,
    background: options.Background = None,
    jobs: options.Jobs = None,
    as_json: options.AsJson = False,
) -> None:
    """Give each walk its likeliest label."""
    model = topogait.Model(path, recipe, settings or (), background=background)
    answers = model.classify_all(inputs, topogait.Workers(jobs))
    exit_if_any_failed(report(answers, lambda a: f"{a.label}  ({a.probability:.0%})", as_json))
