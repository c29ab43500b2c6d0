"""The monitor command."""

import signal
import threading
from collections.abc import Sequence

import click

import topogait
from topogait.cli import options
from topogait.cli.output import say_json


@click.command
@click.argument("source", type=options.PATH)
@click.option(
    "--gallery", type=options.PATH, metavar="FILE", help="Name walkers from this gallery."
)
@click.option(
    "--model",
    "models",
    type=options.PATH,
    metavar="MODEL",
    multiple=True,
    help="Label walkers by this file, or by a ready-made model. May be repeated.",
)
@options.camera
@click.option(
    "--certificate",
    type=options.PATH,
    metavar="FILE",
    help="Trust this camera's own TLS certificate.",
)
@options.render
@options.false_match_rate
@options.recipe
@options.settings
@options.reading
@click.option("--json", is_flag=True, hidden=True, expose_value=False)
def monitor(
    source: str,
    gallery: str | None,
    models: Sequence[str],
    camera: str | None,
    render: str | None,
    false_match_rate: float | None,
    recipe: str | None,
    settings: Sequence[str],
    reading: options.Reading,
) -> None:
    """Watch a file, a camera's index or a stream's URL.

    Prints a line of JSON as people enter, are named or labelled, leave a bag, and go. Ctrl-C ends
    the open tracks and finishes the output.
    """
    stop = threading.Event()

    def finish(number: int, _: object) -> None:
        stop.set()
        signal.signal(number, signal.SIG_DFL)  # a second one need not wait

    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, finish)
    changes = options.overrides(settings, false_match_rate)
    people = topogait.Gallery(gallery, recipe, changes, **reading) if gallery else None
    for event in topogait.monitor(
        int(source) if source.isdecimal() else source,
        people,
        [topogait.Model(path) for path in models],
        pipeline=None if people else topogait.Pipeline(recipe or "default", changes, **reading),
        camera=camera,
        render=render,
        stop=stop,
    ):
        say_json(event)
