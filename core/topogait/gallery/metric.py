"""Learning a metric from a folder of people."""

from collections.abc import Iterator
from itertools import groupby
from pathlib import Path

from topogait.gallery import intake
from topogait.io.discovery import PathLike, Source
from topogait.parallel.workers import Workers
from topogait.pipeline.pipeline import Pipeline
from topogait.pipeline.teaching import check_metric_output, save_metric, teachable
from topogait.results import Failure
from topogait.values.signatures import Features, Person


def learn_metric(
    folder: PathLike,
    out: PathLike,
    pipeline: Pipeline | None = None,
    workers: Workers | None = None,
) -> list[Failure]:
    """Learn from a folder with one sub-folder per person, save to `out`, and list what failed.

    It matches across the views and outfits in which these people are seen.
    """
    check_metric_output(out)
    pipeline = pipeline or Pipeline("trained")
    matcher, named = teachable(pipeline.recipe), intake.people_in(folder)
    failures: list[Failure] = []

    def people() -> Iterator[Person]:
        described = zip(
            pipeline.map(_longest, [path for _, path in named], workers), named, strict=True
        )
        for name, group in groupby(described, lambda pair: pair[1][0]):
            outcomes = [outcome for outcome, _ in group]
            failures.extend(outcome for outcome in outcomes if isinstance(outcome, Failure))
            if walks := [outcome for outcome in outcomes if isinstance(outcome, Features)]:
                yield Person(name, walks)

    save_metric(Path(out), matcher.learn(people()), pipeline.recipe)
    return failures


def _longest(pipeline: Pipeline, source: Source) -> Features:
    return pipeline.features(max(pipeline.walks(source), key=len), mirror=False)
