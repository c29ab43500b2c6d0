"""Many inputs at once: their walks as probes, or as walks that are one person's."""

import time
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import pairwise
from typing import Generic, TypeAlias, TypeVar

from attrs import frozen

from topogait.errors import InputError
from topogait.io import discovery
from topogait.io.discovery import Source
from topogait.io.footage import source_name
from topogait.parallel.workers import Workers
from topogait.pipeline.pipeline import Pipeline
from topogait.results import Failure
from topogait.values.walks import Walk

Span: TypeAlias = tuple[int, int]
Item = TypeVar("Item")

_BATCH_S = 0.25
_GLIMPSE_S = 0.3  # anything seen for less is a stray limb, and not a second person


@frozen(eq=False)
class Described(Generic[Item]):
    """An input's name, and the frames of each usable walk with what was made of it."""

    source: str
    walks: list[tuple[Span, Item]]


def described(
    pipeline: Pipeline,
    describe: Callable[[Pipeline, Walk], Item],
    sources: Iterable[Source],
    workers: Workers | None,
) -> Iterator[Described[Item] | Failure]:
    """Apply `describe` to the walks of each input, and of each input in a folder."""
    inputs = discovery.expand(sources)
    outcomes = pipeline.map(partial(_each_walk, describe), inputs, workers)
    for walks, source in zip(outcomes, inputs, strict=True):
        yield walks if isinstance(walks, Failure) else Described(source_name(source), walks)


def in_batches(items: Iterable[Item]) -> Iterator[list[Item]]:
    """Group what comes in quick succession, since probes cost less when scored together."""
    batch, due_s = [], time.monotonic() + _BATCH_S
    for item in items:
        batch.append(item)
        if time.monotonic() > due_s:
            yield batch
            batch, due_s = [], time.monotonic() + _BATCH_S
    yield batch


def of_one_person(
    describe: Callable[[Pipeline, Walk], Item],
    pipeline: Pipeline,
    source: Source,
    pick: int | None = None,
) -> list[tuple[Span, Item]]:
    """The walks of an input that shows one person at a time, or the one that `pick` counts."""
    seen: list[Span] = []

    def noted(walk: Walk) -> tuple[Item, str]:
        if walk.duration_s > _GLIMPSE_S:
            seen.append(walk.span)
        return describe(pipeline, walk), f"from x={walk.boxes[0, 0]} to x={walk.boxes[-1, 0]}"

    walks = pipeline.each_walk(source, noted)
    if pick is not None:
        if not 1 <= pick <= len(walks):
            raise InputError(f"has no walk {pick}, only 1 to {len(walks)}")
        walks = [walks[pick - 1]]
    elif overlap(seen):
        choices = listed([(span, route) for span, (_, route) in walks])
        raise InputError(f"shows several people at once; enrol one with --walk N ({choices})")
    return [(span, item) for span, (item, _) in walks]


def overlap(spans: Iterable[Span]) -> bool:
    """Whether any two walks are seen at once, and so are not one person's."""
    return any(later[0] < earlier[1] for earlier, later in pairwise(sorted(spans)))


def listed(walks: list[tuple[Span, str]]) -> str:
    """Walks by the numbers that ``--walk`` takes, each with a remark."""
    return "; ".join(
        f"{number}: frames {first}-{end}, {remark}"
        for number, ((first, end), remark) in enumerate(walks[:12], 1)
    )


def _each_walk(
    describe: Callable[[Pipeline, Walk], Item], pipeline: Pipeline, source: Source
) -> list[tuple[Span, Item]]:
    return pipeline.each_walk(source, partial(describe, pipeline))
