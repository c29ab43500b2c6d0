"""The walk that a data set's record stands for."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import TypeAlias, TypeVar

from topogait.errors import InputError
from topogait.parallel.workers import Workers, anchored
from topogait.pipeline.pipeline import Pipeline
from topogait.results import Failure
from topogait.values.trials import Record
from topogait.values.walks import Walk

Item = TypeVar("Item")
Frames: TypeAlias = tuple[int, int] | None


def listed_walks(pipeline: Pipeline, path: str, spans: Sequence[Frames]) -> list[Walk | str]:
    """An input's longest walk within each span of frames, or the reason why there is none."""
    longest: list[Walk | None] = [None] * len(spans)
    try:
        for walk in pipeline.walks(path):
            for position, span in enumerate(spans):
                part = walk[(walk.numbers >= span[0]) & (walk.numbers < span[1])] if span else walk
                if len(part) > len(longest[position] or ()):
                    longest[position] = part
    except InputError as error:
        return [str(error)] * len(spans)
    return [walk or "no moving person in the listed frames" for walk in longest]


def by_input(records: Sequence[Record]) -> dict[str, list[Record]]:
    """Records by path, so that an input with several passes is read once."""
    groups: dict[str, list[Record]] = {}
    for record in records:
        groups.setdefault(record.path, []).append(record)
    return groups


def described_records(
    pipeline: Pipeline,
    describe: Callable[[Pipeline, Walk], Item],
    records: Sequence[Record],
    workers: Workers | None = None,
) -> Iterator[tuple[Record, Item | Failure]]:
    """Apply `describe` to the walk of each record. One that cannot be used gives a `Failure`."""
    groups = by_input(records)
    jobs = [(anchored(path), [r.frames for r in group]) for path, group in groups.items()]
    work = partial(_describe_input, describe, pipeline.portable())
    done = (workers or Workers()).map(work, jobs, "Reading walks", [path for path, _ in jobs])
    for items, group in zip(done, groups.values(), strict=True):
        for item, record in zip(items, group, strict=True):
            yield record, Failure(record.name, item.error) if isinstance(item, Failure) else item


def _describe_input(
    describe: Callable[[Pipeline, Walk], Item], pipeline: Pipeline, job: tuple[str, list[Frames]]
) -> list[Item | Failure]:
    items: list[Item | Failure] = []
    for walk in listed_walks(pipeline, *job):
        try:
            items.append(Failure("", walk) if isinstance(walk, str) else describe(pipeline, walk))
        except InputError as error:
            items.append(Failure("", str(error)))
    return items
