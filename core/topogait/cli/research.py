"""The commands for looking into the method."""

from typing import Annotated

from typer import Option

import topogait
from topogait.cli import options
from topogait.cli.output import counted, exit_if_any_failed, report, say


def signature(
    inputs: options.Inputs,
    out: Annotated[str, Option(metavar="FILE.npz", help="Where to save them.")],
    recipe: options.RecipeName = None,
    settings: options.Settings = None,
    background: options.Background = None,
    jobs: options.Jobs = None,
    scheduler: options.Scheduler = None,
    as_json: options.AsJson = False,
) -> None:
    """Save the signature of every walk."""
    pipeline = topogait.Pipeline(recipe or "default", options.overrides(settings, background=background))
    outcomes = topogait.save_signatures(out, inputs, pipeline, topogait.Workers(jobs, scheduler))
    report(outcomes, None, as_json)
    if not as_json and (saved := sum(isinstance(o, topogait.Exported) for o in outcomes)):
        say(f"Saved {counted(saved, 'signature')} in {out}.")
    exit_if_any_failed(outcomes)
