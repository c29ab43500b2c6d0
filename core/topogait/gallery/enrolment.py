"""Files walks under names."""

from collections.abc import Iterator, Sequence
from functools import partial

from topogait.errors import UsageError
from topogait.gallery.names import Names
from topogait.io.discovery import Source
from topogait.pipeline import batches
from topogait.pipeline.batches import Span
from topogait.pipeline.pipeline import Pipeline
from topogait.results import Enrolment, Failure
from topogait.storage import describing
from topogait.storage.tables import PackedWalk, Tables
from topogait.values.signatures import Features
from topogait.values.walks import Walk

Walks = Sequence[tuple[Span, PackedWalk]]
Entry = tuple[str, str, Walks] | Failure
"""A name, an input's name and its walks."""


def describe(pipeline: Pipeline, walk: Walk) -> list[Features]:
    """What a gallery keeps of a walk."""
    return pipeline.stretches(walk, augment=True)


def prepare(pipeline: Pipeline, source: Source, *, pick: int | None) -> Walks:
    """The walks of an input that are safe to file under one name."""
    return batches.of_one_person(partial(describing.packed, describe), pipeline, source, pick)


def file(tables: Tables, names: Names, entry: Entry) -> Iterator[Enrolment | Failure]:
    """Add an input's walks, unless they are there already."""
    if isinstance(entry, Failure):
        yield entry
        return
    typed, source, walks = entry
    try:
        name = names.find_or_add(typed)
    except UsageError as error:
        yield Failure(source, str(error))
        return
    for span, walk in walks:
        owner = tables.label_of(walk.digest)
        if owner is None:
            tables.insert(walk, name)
        if owner in (None, name):
            yield Enrolment(source, span, name, added=owner is None)
        else:
            yield Failure(source, f"this walk is already filed under {owner!r}")
