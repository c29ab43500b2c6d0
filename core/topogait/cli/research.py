"""The commands for looking into the method."""

import logging
import shlex
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

import click

import topogait
from topogait.cli import options
from topogait.cli.output import exit_if_any_failed, report, say, say_json, show_table

_SKIPS_SHOWN = 10


@click.command
@click.argument("source", type=options.PATH, metavar="INPUT")
@click.option(
    "--out", type=options.PATH, required=True, metavar="FILE.html", help="Where to write the page."
)
@click.option("--gallery", type=options.PATH, metavar="FILE", help="Compare with this gallery.")
@click.option("--walk", type=int, metavar="N", help="Which walk. By default the longest.")
@options.recipe
@options.settings
@options.reading
def inspect(
    source: str,
    out: str,
    gallery: str | None,
    walk: int | None,
    recipe: str | None,
    settings: Sequence[str],
    reading: options.Reading,
) -> None:
    """Write a page that shows why one walk got its answer."""
    people = topogait.Gallery(gallery, recipe, settings, **reading) if gallery else None
    pipeline = None if people else topogait.Pipeline(recipe or "default", settings, **reading)
    topogait.inspect_walk(source, out, pipeline=pipeline, gallery=people, walk=walk)
    say(f"Wrote {out}.")


@click.command
@click.argument("recipe", shell_complete=options.complete_recipe)
@click.option(
    "--data", type=options.PATH, required=True, metavar="DIR", help="The data set's folder."
)
@click.option(
    "--out", type=options.PATH, required=True, metavar="DIR", help="Where the results go."
)
@click.option(
    "--cache",
    type=options.PATH,
    metavar="DIR",
    help="Where walks, barcodes and signatures are kept. By default in --out.",
)
@click.option("--save-scores", is_flag=True, help="Also write the score matrices, as scores.npz.")
@options.settings
@options.input_options
@options.jobs
@options.scheduler
@options.as_json
def run(
    recipe: str,
    data: str,
    out: str,
    cache: str | None,
    save_scores: bool,
    reading: options.Reading,
    settings: Sequence[str],
    jobs: int | None,
    scheduler: str | None,
    as_json: bool,
) -> None:
    """Run an experiment, and write its figures, tables, probes and report.

    RECIPE is a bundled experiment or a YAML file.
    """
    loaded = topogait.Recipe.load(recipe, settings)
    workers = topogait.Workers(jobs, scheduler)
    results = topogait.run_experiment(
        loaded, data, out, workers, cache, save_scores=save_scores, **reading
    )
    notice = logging.getLogger(__name__).info
    for skipped in results.skipped[:_SKIPS_SHOWN]:
        notice("%s: %s: %s", skipped.kind, skipped.source, skipped.reason)
    kinds = Counter(skipped.kind for skipped in results.skipped)
    skips = "".join(f", {count} {kind}" for kind, count in kinds.items())
    notice(
        "%d walks%s; %d signatures computed, %d with new barcodes. See %s.",
        results.walks,
        skips,
        results.computed,
        results.barcodes_computed,
        Path(out, "report.html"),
    )
    if as_json:
        say_json(results)
        return
    if results.validation:
        say("Validation people:")
        show_table(*results.table(validation=True, brief=True))
        say("Test people, under the best variant:")
    show_table(*results.table(brief=True))
    if results.comparisons:
        notice("comparisons.csv says which variants differ from the first beyond chance.")


@click.command
@click.argument("people", type=options.PATH, metavar="PEOPLE_DIR")
@click.option(
    "--out", type=options.PATH, required=True, metavar="FILE", help="Where to save the metric."
)
@options.layout
@options.recipe
@options.settings
@options.reading
@options.jobs
def learn(
    people: str,
    out: str,
    layout: str | None,
    recipe: str | None,
    settings: Sequence[str],
    reading: options.Reading,
    jobs: int | None,
) -> None:
    """Learn from other people to match across views and clothes.

    PEOPLE_DIR has one sub-folder for each person, unless --layout says otherwise.
    """
    from topogait.gallery.metric import metric_option

    pipeline = topogait.Pipeline(recipe or "trained", options.laid_out(layout, settings), **reading)
    failures = topogait.learn_metric(people, out, pipeline, topogait.Workers(jobs))
    report(failures, None, as_json=False)
    changes = "".join(
        f" --set {shlex.quote(line)}"
        for line in (
            *(s for s in settings if not s.startswith("data")),
            f"{metric_option(pipeline.recipe)}={out}",
        )
    )
    say(f"Saved {out}. Give a gallery: --recipe {recipe or 'trained'}{changes}")
    exit_if_any_failed(failures)
