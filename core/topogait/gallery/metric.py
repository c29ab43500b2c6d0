"""Learning a metric from a folder of people."""

from collections.abc import Iterator
from functools import partial
from itertools import groupby

from topogait.errors import RecipeError
from topogait.gallery import folders
from topogait.io.discovery import PathLike, Source
from topogait.io.files import replacing
from topogait.io.outputs import check_output, holds_array
from topogait.parallel.workers import Workers
from topogait.pipeline.pipeline import Pipeline
from topogait.recipes.recipe import Recipe
from topogait.recognition.embedding import trainable_key, trained
from topogait.results import Failure
from topogait.values.fitted import MADE_WITH
from topogait.values.signatures import Features, Person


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
        With one sub-folder per person.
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
    named, failures = folders.named_inputs(folder)

    def people() -> Iterator[Person]:
        outcomes = pipeline.map(_longest, [path for _, path in named], workers)
        for name, group in groupby(zip(outcomes, named, strict=True), lambda pair: pair[1][0]):
            walks: list[Features] = []
            for outcome, _ in group:
                if isinstance(outcome, Failure):
                    failures.append(outcome)
                else:
                    walks += outcome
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


def _longest(pipeline: Pipeline, source: Source) -> list[Features]:
    return pipeline.stretches(max(pipeline.walks(source), key=len))
