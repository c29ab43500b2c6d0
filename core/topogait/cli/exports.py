"""The commands that save signatures and barcodes for other tools."""

from collections.abc import Sequence

import click

import topogait
from topogait.cli import options
from topogait.cli.output import counted, exit_if_any_failed, report, say


def _exporting(name: str, noun: str, call: str) -> click.Command:
    @click.command(name, help=f"Save the {name} of every walk.")
    @options.inputs
    @click.option(
        "--out", type=options.PATH, required=True, metavar="FILE.npz", help="Where to save them."
    )
    @options.layout
    @options.recipe
    @options.settings
    @options.reading
    @options.jobs
    @options.scheduler
    @options.as_json
    def command(
        inputs: Sequence[str],
        out: str,
        layout: str | None,
        recipe: str | None,
        settings: Sequence[str],
        reading: options.Reading,
        jobs: int | None,
        scheduler: str | None,
        as_json: bool,
    ) -> None:
        pipeline = topogait.Pipeline(
            recipe or "default", options.laid_out(layout, settings), **reading
        )
        data, workers = layout and pipeline.recipe.data, topogait.Workers(jobs, scheduler)
        outcomes = getattr(topogait, call)(out, inputs, pipeline, workers, data)
        report(outcomes, None, as_json)
        if not as_json and (saved := sum(isinstance(o, topogait.Exported) for o in outcomes)):
            say(f"Saved {counted(saved, noun)} in {out}.")
        exit_if_any_failed(outcomes)

    return command


signature = _exporting("signature", "signature", "save_signatures")
barcodes = _exporting("barcodes", "barcode", "save_barcodes")
