"""The cache's files, each named by a key of all that made it."""

from collections.abc import Callable, Mapping, Sequence
from hashlib import sha256
from pathlib import Path
from tempfile import NamedTemporaryFile
from typing import NamedTuple

import numpy as np

from topogait.errors import InputError
from topogait.experiments import remembering
from topogait.experiments.describing import Job, Made, Need, Use
from topogait.io.files import DRAFT_SUFFIX
from topogait.io.footage import Footage
from topogait.pipeline.pipeline import Pipeline
from topogait.pipeline.records import listed_walks
from topogait.recipes.recipe import Recipe
from topogait.storage import code, packing
from topogait.storage.fingerprints import features_fingerprint, fingerprint
from topogait.values.trials import Record

_FINDING = ("segmenter", "grouper", "tracker")
_TOPOLOGY = ("cycle", "aligner", "complex", "filtration", "backend")


class Files(NamedTuple):
    """Where one record's walk, barcodes and features go."""

    walk: Path
    barcodes: Path
    features: Path


class Kept(NamedTuple):
    """What is left to know of a `Made` once it is in its files."""

    problem: str | None
    barcode_bytes: int
    computed_barcodes: bool


class Entries:
    """The files in which one pipeline's work on each record is kept."""

    def __init__(
        self, folder: Path, pipeline: Pipeline, contents: Mapping[str, str | InputError]
    ) -> None:
        self._folder, self._contents, recipe = folder, contents, pipeline.recipe
        finding = fingerprint(recipe, _FINDING, (Footage.__module__, packing.__name__))
        # Only their own files: what they import is in the stages' fingerprints, or cannot matter.
        running = [code.file_digest(each) for each in (Pipeline, listed_walks, Need)]  # type: ignore[arg-type]
        self._found_by = repr((finding, running, pipeline.inputs))
        self._computed_by = topology_key(recipe)
        self._described_by = features_fingerprint(recipe)

    def has(self, record: Record) -> bool:
        return isinstance(self._contents[record.path], str)

    def walk(self, record: Record) -> Path:
        return self._folder / "walks" / self._key(record)

    def barcodes(self, record: Record) -> Path:
        return self._folder / "barcodes" / self._key(record, self._computed_by)

    def features(self, record: Record, use: str) -> Path:
        return self._folder / self._key(record, self._described_by, use)

    def files(self, record: Record, use: Use) -> Files:
        return Files(self.walk(record), self.barcodes(record), self.features(record, use))

    def need(self, record: Record, use: Use, keeps_barcodes: bool = False) -> Need:
        known = read(self.walk(record)), read(self.barcodes(record))
        return Need(record.frames, use, *known, keeps_barcodes)

    def _key(self, record: Record, *more: str) -> str:
        made_from = (self._found_by, self._contents[record.path], record.frames, *more)
        return sha256(repr(made_from).encode()).hexdigest()[:40]


def make_and_keep(make: Callable[[Job], list[Made]], job: tuple[Job, list[Files]]) -> list[Kept]:
    """Do a job and write what it made, which spares sending that back."""
    return keep(make(job[0]), job[1])


def keep(made: Sequence[Made], files: Sequence[Files]) -> list[Kept]:
    """Write what was made of each record of an input."""
    kept = []
    for each, own in zip(made, files, strict=True):
        problem = None
        if isinstance(features := each.features, str):
            problem, features = features, packing.pack([np.array(features)])
        write(own.walk, each.walk)
        write(own.barcodes, each.barcodes)
        write(own.features, features)
        kept.append(Kept(problem, len(each.barcodes), each.computed_barcodes))
    return kept


def topology_key(recipe: Recipe) -> str:
    """Changes when a walk's barcodes may."""
    return fingerprint(recipe, _TOPOLOGY, (remembering.__name__,))


def read(entry: Path) -> bytes:
    """An entry's content, or nothing."""
    try:
        return entry.read_bytes()
    except OSError:
        return b""


def write(entry: Path, content: bytes) -> None:
    """Replace an entry at once, unless there is no content."""
    if content:
        with NamedTemporaryFile(dir=entry.parent, suffix=DRAFT_SUFFIX, delete=False) as draft:
            draft.write(content)
        Path(draft.name).replace(entry)  # one that a power cut damages fails its checksum
