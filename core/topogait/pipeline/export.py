"""Signatures as a file, for use in other tools."""

from collections.abc import Iterable
from functools import partial

import numpy as np

from topogait.io.discovery import PathLike, Source, expand
from topogait.io.files import replacing
from topogait.io.footage import source_name
from topogait.io.outputs import check_output, holds_array
from topogait.parallel.workers import Workers
from topogait.pipeline.pipeline import Pipeline
from topogait.results import Exported, Failure
from topogait.values.arrays import Floats
from topogait.values.signatures import Signature


def save_signatures(
    path: PathLike,
    sources: Iterable[Source],
    pipeline: Pipeline | None = None,
    workers: Workers | None = None,
) -> list[Exported | Failure]:
    """Write the signature of every usable walk to an ``.npz`` file, unless there is none.

    It holds ``signatures`` (n, d), ``sources`` (n,), ``frames`` (n, 2), ``block_names``,
    ``block_sizes`` and the ``recipe`` as YAML.

    Parameters
    ----------
    path
    sources
        Inputs, or folders of them.
    pipeline
        By default the default one. A vectoriser that needs a fit is fitted on `sources`.
    workers

    Returns
    -------
    list of Exported or Failure
        One for each saved walk and each input that could not be used.

    Examples
    --------
    >>> saved = topogait.save_signatures("walks.npz", ["bags"])
    """
    pipeline, inputs = pipeline or Pipeline(), expand(sources)
    check_output(path, [".npz"], partial(holds_array, "block_names"))
    pipeline = pipeline.fit_inputs(inputs)
    outcomes: list[Exported | Failure] = []
    walks: list[Exported] = []
    rows: list[Floats] = []
    for found, source in zip(pipeline.map(_signatures, inputs, workers), inputs, strict=True):
        if isinstance(found, Failure):
            outcomes.append(found)
            continue
        for span, signature in found:
            walks.append(Exported(source_name(source), span, len(rows)))
            outcomes.append(walks[-1])
            rows.append(signature.vector)
    if rows:
        with replacing(path) as draft, draft.open("wb") as file:
            np.savez(
                file,
                signatures=rows,
                sources=[walk.source for walk in walks],
                frames=[walk.frames for walk in walks],
                block_names=list(signature.blocks),
                block_sizes=[len(block) for block in signature.blocks.values()],
                recipe=pipeline.recipe.to_yaml(),
            )
    return outcomes


def _signatures(pipeline: Pipeline, source: Source) -> list[tuple[tuple[int, int], Signature]]:
    return pipeline.each_walk(source, pipeline.signature)
