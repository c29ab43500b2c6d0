"""The commands that prepare for camera footage, and save what is found in it."""

from collections.abc import Sequence
from typing import Literal

import click

import topogait
from topogait.cli import options
from topogait.cli.output import exit_if_any_failed, report, say


@click.command
@options.recipe
@options.settings
def weights(recipe: str | None, settings: Sequence[str]) -> None:
    """Fetch and check the networks that a recipe needs, and print their folder.

    Other commands do so when they first meet camera footage. Set TOPOGAIT_WEIGHTS to use a folder
    of your own.
    """
    from topogait.io.weights import weights_folder
    from topogait.protocols import STAGES

    stages = topogait.Recipe.load(recipe or "default", list(settings))
    for stage in STAGES:
        needed = getattr(getattr(stages, stage), "weights", None)
        if isinstance(needed, topogait.Weights):
            needed.read()
    say(str(weights_folder()))


@click.command
@options.inputs
@click.option("--out", type=options.PATH, required=True, metavar="DIR", help="Where to save them.")
@click.option(
    "--format",
    "layout",
    type=click.Choice(["png", "opengait"]),
    default="png",
    help="A picture for each frame (the default), or OpenGait's 64 x 64 pickles.",
)
@options.recipe
@options.settings
@options.reading
@options.jobs
@options.scheduler
@options.as_json
def silhouettes(
    inputs: Sequence[str],
    out: str,
    layout: Literal["png", "opengait"],
    recipe: str | None,
    settings: Sequence[str],
    reading: options.Reading,
    jobs: int | None,
    scheduler: str | None,
    as_json: bool,
) -> None:
    """Save the masks of every walk."""
    pipeline = topogait.Pipeline(recipe or "default", list(settings), **reading)
    workers = topogait.Workers(jobs, scheduler)
    outcomes = topogait.save_silhouettes(out, inputs, pipeline, workers, format=layout)
    exit_if_any_failed(report(outcomes, lambda saved: saved.folder, as_json))
