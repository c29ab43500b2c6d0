"""Learning a metric from a folder of people."""

from collections.abc import Iterator
from functools import partial
from itertools import groupby

from attrs import evolve

from topogait.errors import RecipeError
from topogait.gallery import folders
from topogait.io.discovery import PathLike
from topogait.io.files import replacing
from topogait.io.outputs import check_output, holds_array
from topogait.parallel.workers import Workers
from topogait.pipeline.datasets import read_records
from topogait.pipeline.pipeline import Pipeline
from topogait.pipeline.records import described_records
from topogait.recipes.recipe import Recipe
from topogait.recognition.embedding import trainable_key, trained
from topogait.results import Failure
from topogait.values.fitted import MADE_WITH
from topogait.values.signatures import Features, Person
from topogait.values.trials import Record


def learn_metric(
    folder: PathLike,
    out: PathLike,
    pipeline: Pipeline | None = None,
    workers: Workers | None = None,
) -> list[Failure]:
    """Learn to match across the views and outfits in which some other people are seen.

    Parameters
    ----------
    folder
        With one sub-folder per person, or laid out as the recipe's ``data`` says.
    out
        The ``.npz`` file to write.
    pipeline
        Whose embedder, or trainable matcher, learns. By default the recipe ``trained``.
    workers

    Returns
    -------
    list of Failure
        The inputs that could not be used.

    Examples
    --------
    >>> topogait.learn_metric("people", "metric.npz")
    []
    """
    check_output(out, [".npz"], partial(holds_array, MADE_WITH))
    pipeline = pipeline or Pipeline("trained")
    option = metric_option(pipeline.recipe)
    if pipeline.needs_fit:
        raise RecipeError("a metric cannot be saved for a vectoriser that each gallery fits anew")
    if pipeline.recipe.data:
        records, failures = read_records(pipeline.recipe.data, folder), list[Failure]()
    else:
        named, failures = folders.named_inputs(folder)
        records = [Record(path, {"subject": name}) for name, path in named]
    records.sort(key=lambda record: record["subject"])

    def people() -> Iterator[Person]:
        outcomes = described_records(pipeline, Pipeline.stretches, records, workers)
        for name, group in groupby(outcomes, lambda pair: pair[0]["subject"]):
            walks: list[Features] = []
            for record, outcome in group:
                if isinstance(outcome, Failure):
                    failures.append(outcome)
                else:
                    walks += [evolve(stretch, fields=record.fields) for stretch in outcome]
            if walks:
                yield Person(name, walks)

    if metric := trained(pipeline.recipe, people()).arrays[option]:
        with replacing(out) as draft:
            draft.write_bytes(metric.stamped(pipeline.recipe.signature_stages).content)
    return failures


def metric_option(recipe: Recipe) -> str:
    """The ``stage.option`` that takes what `learn_metric` writes."""
    key = trainable_key(recipe)
    return next(name for name in recipe.arrays if name.startswith(f"{key}."))
