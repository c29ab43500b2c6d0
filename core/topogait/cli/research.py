"""The commands for looking into the method."""

import logging
from collections import Counter
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

import topogait
from topogait.cli import options
from topogait.cli.output import counted, exit_if_any_failed, report, say, say_json, show_table

_SKIPS_SHOWN = 10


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
    pipeline = topogait.Pipeline(
        recipe or "default", options.overrides(settings, background=background)
    )
    outcomes = topogait.save_signatures(out, inputs, pipeline, topogait.Workers(jobs, scheduler))
    report(outcomes, None, as_json)
    if not as_json and (saved := sum(isinstance(o, topogait.Exported) for o in outcomes)):
        say(f"Saved {counted(saved, 'signature')} in {out}.")
    exit_if_any_failed(outcomes)


def inspect(
    source: Annotated[
        str, Argument(metavar="INPUT", help="A video, folder of frames or array file.")
    ],
    out: Annotated[str, Option(metavar="FILE.html", help="Where to write the page.")],
    gallery: Annotated[
        str | None, Option(metavar="FILE", help="Compare with this gallery.")
    ] = None,
    walk: Annotated[
        int | None, Option(metavar="N", help="Which walk. By default the longest.")
    ] = None,
    recipe: options.RecipeName = None,
    settings: options.Settings = None,
    background: options.Background = None,
) -> None:
    """Write a page that shows each stage of one walk, and why it got its answer."""
    changes = options.overrides(settings, background=background)
    people = topogait.Gallery(gallery, recipe, changes) if gallery else None
    pipeline = None if people else topogait.Pipeline(recipe or "default", changes)
    topogait.inspect_walk(source, out, pipeline=pipeline, gallery=people, walk=walk)
    say(f"Wrote {out}.")


def run(
    recipe: Annotated[str, Argument(metavar="RECIPE", help="A bundled experiment or a YAML file.")],
    data: Annotated[str, Option(metavar="DIR", help="The data set's folder.")],
    out: Annotated[str, Option(metavar="DIR", help="Where the results go.")],
    cache: Annotated[
        str | None, Option(metavar="DIR", help="Where signatures are kept. By default in --out.")
    ] = None,
    settings: options.Settings = None,
    jobs: options.Jobs = None,
    scheduler: options.Scheduler = None,
    as_json: options.AsJson = False,
) -> None:
    """Run an experiment, and write its results as JSON, CSV and a report."""
    loaded = topogait.Recipe.load(recipe, settings or ())
    results = topogait.run_experiment(loaded, data, out, topogait.Workers(jobs, scheduler), cache)
    notice = logging.getLogger(__name__).info
    for skipped in results.skipped[:_SKIPS_SHOWN]:
        notice("%s: %s: %s", skipped.kind, skipped.source, skipped.reason)
    kinds = Counter(skipped.kind for skipped in results.skipped)
    skips = "".join(f", {count} {kind}" for kind, count in kinds.items())
    notice(
        "%d walks%s; %d signatures computed. See %s.",
        results.walks,
        skips,
        results.computed,
        Path(out, "report.html"),
    )
    if as_json:
        say_json(results)
    else:
        show_table(*results.table())


def learn(
    people: Annotated[str, Argument(metavar="PEOPLE_DIR", help="One sub-folder for each person.")],
    out: Annotated[str, Option(metavar="FILE", help="Where to save the metric.")],
    recipe: options.RecipeName = None,
    settings: options.Settings = None,
    jobs: options.Jobs = None,
) -> None:
    """Learn a metric from other people's walks, for matching across views and clothes."""
    pipeline = topogait.Pipeline(recipe or "trained", settings or ())
    failures = topogait.learn_metric(people, out, pipeline, topogait.Workers(jobs))
    report(failures, None, as_json=False)
    say(f"Saved {out}. Give a gallery: --recipe trained --set matcher.metric={out}")
    exit_if_any_failed(failures)
