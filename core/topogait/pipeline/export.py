"""Signatures and barcodes as files, for use in other tools."""

from collections.abc import Iterable
from functools import partial

import numpy as np

from topogait.errors import RecipeError
from topogait.io.discovery import PathLike, Source
from topogait.io.outputs import check_output, holds_array
from topogait.parallel.workers import Workers
from topogait.pipeline.exporting import Export
from topogait.pipeline.pipeline import Pipeline
from topogait.recipes.data import DataLike
from topogait.results import Exported, Failure
from topogait.values.arrays import Array
from topogait.values.signatures import Signature
from topogait.values.walks import Walk


def save_signatures(
    path: PathLike,
    sources: Iterable[Source],
    pipeline: Pipeline | None = None,
    workers: Workers | None = None,
    layout: DataLike | None = None,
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
    layout
        A layout's name, a pattern or a ``data`` section; by default the recipe's. Each folder is
        then a data set, and each field, such as ``subject``, is saved as an (n,) array.

    Returns
    -------
    list of Exported or Failure
        One for each saved walk and each input that could not be used.

    Examples
    --------
    >>> saved = topogait.save_signatures("walks.npz", ["probes"])
    """
    pipeline = pipeline or Pipeline()
    check_output(path, [".npz"], partial(holds_array, "block_names"))
    export: Export[Signature] = Export.of(sources, pipeline, layout)
    pipeline, rows = pipeline.fit_inputs(export.inputs), []
    for signature in export.items(pipeline, Pipeline.signature, workers):
        rows.append(signature.vector)
    if rows:
        sizes = [len(block) for block in signature.blocks.values()]
        arrays = {"signatures": rows, "block_names": list(signature.blocks), "block_sizes": sizes}
        export.save(path, pipeline, arrays)
    return export.outcomes


def save_barcodes(
    path: PathLike,
    sources: Iterable[Source],
    pipeline: Pipeline | None = None,
    workers: Workers | None = None,
    layout: DataLike | None = None,
) -> list[Exported | Failure]:
    """Write the barcodes of every usable walk to an ``.npz`` file, unless there is none.

    Each of its m bars has a row in ``intervals`` (m, 2), in ``birth_places`` and ``death_places``
    (m, 3), and in ``bar_walks``, ``bar_sweeps`` and ``bar_dimensions`` (m,). The first two of those
    count into ``sources`` and ``sweep_names``. It also holds ``frames`` and the ``recipe``.

    Parameters
    ----------
    path, sources, pipeline, workers, layout
        As for `save_signatures`.

    Returns
    -------
    list of Exported or Failure
        One for each saved walk and each input that could not be used.

    Examples
    --------
    >>> saved = topogait.save_barcodes("bars.npz", ["people"], layout="people")
    >>> bars = np.load("bars.npz")
    >>> tunnels = bars["intervals"][(bars["bar_walks"] == 0) & (bars["bar_dimensions"] == 1)]
    """
    pipeline = pipeline or Pipeline()
    check_output(path, [".npz"], partial(holds_array, "birth_places"))
    if "filtration" not in pipeline.recipe.signature_stages:
        raise RecipeError(
            f"the encoder {pipeline.recipe.document['encoder']['use']} has no barcodes"
        )
    export: Export[tuple[list[str], dict[str, Array]]] = Export.of(sources, pipeline, layout)
    names: dict[str, int] = {}
    walks = []
    for row, (sweeps, bars) in enumerate(export.items(pipeline, _bars, workers)):
        numbers = np.array([names.setdefault(name, len(names)) for name in sweeps], np.int32)
        rows = np.full(len(bars["intervals"]), row, np.int32)
        walks.append(bars | {"bar_walks": rows, "bar_sweeps": numbers[bars["bar_sweeps"]]})
    if walks:
        arrays = {key: np.concatenate([bars.pop(key) for bars in walks]) for key in list(walks[0])}
        export.save(path, pipeline, {**arrays, "sweep_names": list(names)})
    return export.outcomes


def _bars(pipeline: Pipeline, walk: Walk) -> tuple[list[str], dict[str, Array]]:
    barcodes, _, sweeps = pipeline.topology(pipeline.volume(walk))
    groups = [bars for sweep in barcodes.bars for bars in sweep]
    group = np.repeat(np.arange(len(groups), dtype=np.int32), [len(g.intervals) for g in groups])
    return [sweep.name for sweep in sweeps], {
        "intervals": np.concatenate([bars.intervals for bars in groups]),
        "birth_places": np.concatenate([bars.birth_places for bars in groups], dtype=np.float32),
        "death_places": np.concatenate([bars.death_places for bars in groups], dtype=np.float32),
        "bar_sweeps": group // 2,
        "bar_dimensions": (group % 2).astype(np.int8),
    }
