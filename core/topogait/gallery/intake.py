"""From inputs to probes, and to walks that are safe to file under one name."""

import time
from collections.abc import Iterable, Iterator
from itertools import pairwise
from pathlib import Path
from typing import TypeAlias, TypeVar

from topogait.errors import InputError
from topogait.io import discovery
from topogait.io.discovery import Source
from topogait.io.footage import source_name
from topogait.parallel.workers import Workers
from topogait.pipeline.pipeline import Pipeline
from topogait.results import Failure
from topogait.storage.store import PackedWalk
from topogait.values.signatures import Features
from topogait.values.walks import Walk

Span: TypeAlias = tuple[int, int]
Item = TypeVar("Item")

_BATCH_S = 0.25
_GLIMPSE_S = 0.3  # anything seen for less is a stray limb, and not a second person


def probes(
    pipeline: Pipeline, sources: Iterable[Source], workers: Workers | None
) -> Iterator[tuple[str, Span, Features] | Failure]:
    """Each usable walk of the inputs as a probe, with its input's name and its frames."""
    inputs = discovery.expand(sources)
    for walks, source in zip(pipeline.map(_described, inputs, workers), inputs, strict=True):
        if isinstance(walks, Failure):
            yield walks
        else:
            yield from ((source_name(source), span, probe) for span, probe in walks)


def in_batches(items: Iterable[Item]) -> Iterator[list[Item]]:
    """Group what comes in quick succession, since probes cost less when scored together."""
    batch, due_s = [], time.monotonic() + _BATCH_S
    for item in items:
        batch.append(item)
        if time.monotonic() > due_s:
            yield batch
            batch, due_s = [], time.monotonic() + _BATCH_S
    yield batch


def _described(pipeline: Pipeline, source: Source) -> list[tuple[Span, Features]]:
    return pipeline.each_walk(source, pipeline.features)


def walks_to_store(
    pipeline: Pipeline, source: Source, *, kind: str, pick: int | None = None
) -> list[tuple[Span, PackedWalk]]:
    """The walks of an input that shows one person, or else the one that `pick` counts from 1."""
    seen: list[Span] = []
    headings: dict[Span, str] = {}

    def packed(walk: Walk) -> PackedWalk:
        if walk.duration_s > _GLIMPSE_S:
            seen.append(walk.span)
        stored = PackedWalk.of(pipeline, walk, kind)
        headings[walk.span] = f"from x={walk.boxes[0, 0]} to x={walk.boxes[-1, 0]}"
        return stored

    walks = pipeline.each_walk(source, packed)
    if pick is not None:
        if not 1 <= pick <= len(walks):
            raise InputError(f"has no walk {pick}, only 1 to {len(walks)}")
        return [walks[pick - 1]]
    if any(later[0] < earlier[1] for earlier, later in pairwise(sorted(seen))):
        choices = "; ".join(
            f"{number}: frames {span[0]}-{span[1]}, {headings[span]}"
            for number, (span, _) in enumerate(walks[:9], 1)
        )
        raise InputError(f"shows several people at once; enrol one with --walk N ({choices})")
    return walks


def people_in(folder: discovery.PathLike) -> list[tuple[str, str]]:
    """The name and input of every walk in a folder that has one sub-folder per person."""
    if not Path(folder).is_dir():
        cause = "is not a folder" if Path(folder).exists() else "no such file or folder"
        raise InputError(
            f"{folder}: {cause}; give a folder of people (to enrol one person, give --name)"
        )
    listing = discovery.entries(folder)
    people = [entry for entry in listing if entry.is_dir()]
    if not people:
        raise InputError(
            f"{folder}: has no sub-folder per person (to enrol one person, give --name)"
        )
    named = [(entry.name, path) for entry in people for path in discovery.find_inputs(entry.path)]
    if len(people) == 1 and _may_hold_people(people[0].path, [path for _, path in named]):
        raise InputError(
            f"{people[0].path}: may be one person or a folder of people; "
            "give it with --name, or as the folder of people"
        )
    return named


def _may_hold_people(folder: str, inputs: list[str]) -> bool:
    """Whether several sub-folders each hold clips, and are not just one walk's frames."""
    by_folder: dict[str, list[str]] = {}
    for path in inputs:
        if len(parts := Path(path).relative_to(folder).parts) > 1:
            by_folder.setdefault(parts[0], []).append(path)
    is_video = [
        [p.lower().endswith(discovery.VIDEO_SUFFIXES) for p in each] for each in by_folder.values()
    ]
    return sum(len(each) > 1 or any(each) for each in is_video) > 1


def loose_inputs(folder: discovery.PathLike) -> list[str]:
    """The videos and arrays that lie beside the people's sub-folders, and so have no name."""
    suffixes = discovery.VIDEO_SUFFIXES + discovery.ARRAY_SUFFIXES
    listing = discovery.entries(folder)
    return [e.path for e in listing if e.name.lower().endswith(suffixes) and not e.is_dir()]
