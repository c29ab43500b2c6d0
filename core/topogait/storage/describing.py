"""Keeps the features of stored walks in step with the stages that make them."""

import logging
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

from topogait.errors import InputError
from topogait.parallel.workers import Workers
from topogait.pipeline.pipeline import Pipeline
from topogait.storage import packing
from topogait.storage.tables import PackedWalk, Tables
from topogait.values.signatures import Features
from topogait.values.walks import Walk

Describe = Callable[[Pipeline, Walk], list[Features]]

_BATCH_WALKS = 2000

_log = logging.getLogger(__name__)


def packed(describe: Describe, pipeline: Pipeline, walk: Walk) -> PackedWalk:
    """A walk as it is stored. Raises `InputError` if it is not usable."""
    digest, features = packing.walk_digest(walk), None
    if pipeline.needs_fit:
        pipeline.volume(walk)
    else:
        features = packing.pack_features(describe(pipeline, walk), digest)
    return PackedWalk(digest, packing.pack_walk(walk), features)


def stored_walks(tables: Tables) -> Iterator[Walk]:
    """Every walk that can be read."""
    return (walk for row in tables.walks() if (walk := tables.walk(row)) is not None)


def describe_missing(
    tables: Tables, describe: Describe, pipeline: Pipeline, path: Path, workers: Workers | None
) -> None:
    """Derive from their silhouettes the features of the walks that have none."""
    missing = tables.caches.without_features()
    rows = [row for row in tables.walks() if row.id in missing] if missing else []
    work = partial(_described_again, describe, pipeline.portable())
    for start in range(0, len(rows), _BATCH_WALKS):
        batch = rows[start : start + _BATCH_WALKS]
        jobs = [(row.digest, tables.silhouettes(row)) for row in batch]
        results = (workers or Workers()).map(work, jobs, "Rebuilding")
        for result, row in zip(results, batch, strict=True):
            if isinstance(result, str):
                _log.warning("%s: a walk of %r is kept but not used: %s", path, row.label, result)
                result = packing.pack_features([], row.digest)
            tables.caches.set_features(row.id, result)


def _described_again(describe: Describe, pipeline: Pipeline, job: tuple[str, bytes]) -> bytes | str:
    digest, silhouettes = job
    try:
        walk = packing.unpack_walk(silhouettes)
    except ValueError as error:
        return f"its silhouettes cannot be read ({error})"
    try:
        return packing.pack_features(describe(pipeline, walk), digest)
    except InputError as error:
        return str(error)
