"""Files walks under names."""

import logging
from collections.abc import Iterator, Sequence

from attrs import evolve, frozen

from topogait.errors import InputError, UsageError
from topogait.gallery import copies, screening
from topogait.gallery.names import Names
from topogait.io.discovery import Source
from topogait.pipeline import batches
from topogait.pipeline.batches import Span
from topogait.pipeline.pipeline import Pipeline
from topogait.recognition.outlines import outlines
from topogait.results import Enrolment, Failure
from topogait.storage import describing, packing
from topogait.storage.tables import PackedWalk, Tables
from topogait.values.signatures import Features
from topogait.values.walks import Walk

_log = logging.getLogger(__name__)


@frozen(eq=False)
class Screened:
    """A whole walk, ready to be stored, with what it is compared by."""

    packed: PackedWalk
    thumbnail: bytes
    build: screening.Build


Walks = Sequence[tuple[Span, Screened]]
Entry = tuple[str, str, Walks] | Failure
"""A name, an input's name and its walks, of which there are none if all were broken."""


def describe(pipeline: Pipeline, walk: Walk) -> list[Features]:
    """What a gallery keeps of a walk."""
    return pipeline.stretches(walk, augment=True)


def prepare(pipeline: Pipeline, source: Source, *, pick: int | None) -> Walks:
    """The walks of an input that are safe to file under one name."""
    try:
        walks = batches.of_one_person(_screened, pipeline, source, pick)
    except screening.BrokenWalkError:
        return []
    if screening.division([walk.build for _, walk in walks]) > 1:
        remarks = [(span, f"{w.build.heights.mean():.0f} pixels tall") for span, w in walks]
        raise InputError(
            "seems to show different people one after another; enrol one walk at a time with "
            f"--walk N ({batches.listed(remarks)})"
        )
    return walks


def file(tables: Tables, names: Names, entries: Sequence[Entry]) -> Iterator[Enrolment | Failure]:
    """Add the inputs' walks, unless they are there already."""
    originals = copies.Originals(tables)
    whole = {entry[0] for entry in entries if not isinstance(entry, Failure) and entry[2]}
    for entry in entries:
        if isinstance(entry, Failure):
            yield entry
            continue
        typed, source, walks = entry
        try:
            name = names.find_or_add(typed)
        except UsageError as error:
            yield Failure(source, str(error))
            continue
        if not walks and (typed in whole or tables.walks(name)):
            _log.warning("%s: left out: %s.", source, screening.BROKEN)
        elif not walks:
            yield Failure(source, screening.BROKEN)
        for span, walk in walks:
            yield _file_walk(tables, originals, Enrolment(source, span, name, added=False), walk)


def _file_walk(
    tables: Tables, originals: copies.Originals, asked: Enrolment, walk: Screened
) -> Enrolment | Failure:
    owner = tables.label_of(walk.packed.digest) or originals.owner(
        packing.unpack_walk(walk.packed.silhouettes), walk.thumbnail, asked.name
    )
    if owner is None:
        originals.add(tables.insert(walk.packed, asked.name), walk.thumbnail)
    elif owner != asked.name:
        return Failure(asked.source, f"this walk, or a copy, is already filed under {owner!r}")
    return evolve(asked, added=owner is None)


def _screened(pipeline: Pipeline, walk: Walk) -> Screened:
    packed = describing.packed(describe, pipeline, walk)
    longest = max(walk.split(), key=len, default=walk)
    frames = outlines(longest)
    screening.check_whole(longest, frames)
    return Screened(packed, copies.thumbnail(frames), screening.Build.of(longest, frames))
