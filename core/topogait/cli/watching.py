"""The monitor command."""

import signal
import threading
from typing import Annotated

from typer import Argument, Option

import topogait
from topogait.cli import options
from topogait.cli.output import say_json


def monitor(
    source: Annotated[
        str, Argument(metavar="SOURCE", help="A file, a camera's index or a stream's URL.")
    ],
    gallery: Annotated[
        str | None, Option(metavar="FILE", help="Name walkers from this gallery.")
    ] = None,
    models: Annotated[
        list[str] | None,
        Option("--model", metavar="FILE", help="Label walkers by this. May be repeated."),
    ] = None,
    render: options.Render = None,
    false_match_rate: options.FalseMatchRate = None,
    recipe: options.RecipeName = None,
    settings: options.Settings = None,
    background: options.Background = None,
    as_json: Annotated[bool, Option("--json", hidden=True)] = True,
) -> None:
    """Print a line of JSON as people enter, are named or labelled, leave a bag, and go.

    Ctrl-C ends the open tracks and finishes the output.
    """
    stop = threading.Event()

    def finish(number: int, _: object) -> None:
        stop.set()
        signal.signal(number, signal.SIG_DFL)  # a second one need not wait

    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, finish)
    changes = options.overrides(settings, false_match_rate, background)
    people = topogait.Gallery(gallery, recipe, changes) if gallery else None
    for event in topogait.monitor(
        int(source) if source.isdecimal() else source,
        people,
        [topogait.Model(path) for path in models or ()],
        pipeline=None if people else topogait.Pipeline(recipe or "default", changes),
        render=render,
        stop=stop,
    ):
        say_json(event)
