"""The commands that use a model."""

from collections.abc import Sequence

import click

import topogait
from topogait.cli import options
from topogait.cli.output import exit_if_any_failed, report, say, say_json


@click.command
@options.model_path
@click.argument("labels", type=options.PATH, metavar="LABELS.csv|DIR")
@options.layout
@click.option("--label", metavar="FIELD", help="The data set's field to learn, if not 'label'.")
@options.recipe
@options.settings
@options.reading
@options.jobs
@options.as_json
def train(
    path: str,
    labels: str,
    layout: str | None,
    label: str | None,
    recipe: str | None,
    settings: Sequence[str],
    reading: options.Reading,
    jobs: int | None,
    as_json: bool,
) -> None:
    """Train a classifier for gender, bag, action or any label.

    The table's columns are path, label and, if known, subject. A folder is read by --layout, by
    the recipe's data, or else as one sub-folder for each label. Prints a cross-validated score.
    """
    model = topogait.Model(path, recipe, options.laid_out(layout, settings), **reading)
    training = model.train(labels, topogait.Workers(jobs), label=label)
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
            say("If anyone is in several inputs this is too high; list them with a subject column.")
    exit_if_any_failed(training.failures)


@click.command
@options.model_path
@options.inputs
@options.recipe
@options.settings
@options.reading
@options.jobs
@options.as_json
def classify(
    path: str,
    inputs: Sequence[str],
    recipe: str | None,
    settings: Sequence[str],
    reading: options.Reading,
    jobs: int | None,
    as_json: bool,
) -> None:
    """Give each walk its likeliest label.

    MODEL is a file from train, or the name of a ready-made model.
    """
    model = topogait.Model(path, recipe, settings, **reading)
    answers = model.classify_all(inputs, topogait.Workers(jobs))
    exit_if_any_failed(report(answers, _label_in_words, as_json))


def _label_in_words(answer: "topogait.Classification") -> str:
    if answer.label is None:
        return f"no label: {answer.reason}"
    return f"{answer.label}  ({answer.probability:.0%})"
