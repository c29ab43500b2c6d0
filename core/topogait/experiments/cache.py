"""A data set's walks, barcodes and features, each on disk under a key of all that made it."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from functools import partial
from hashlib import sha256
from pathlib import Path
from tempfile import NamedTemporaryFile

import numpy as np
from attrs import Factory, define

from topogait.errors import InputError
from topogait.experiments import describing, remembering
from topogait.experiments.describing import Made, Need, Use
from topogait.experiments.digests import content_digest
from topogait.experiments.features import StoredFeatures
from topogait.experiments.remembering import RememberingBackend
from topogait.io.files import DRAFT_SUFFIX
from topogait.io.footage import Footage
from topogait.parallel.workers import Lazily, Workers, anchored
from topogait.pipeline.pipeline import FITTING_WALKS, Pipeline
from topogait.pipeline.records import by_input, listed_walks
from topogait.recipes.recipe import Recipe
from topogait.recognition.deciding import with_fitted_decider
from topogait.storage import code, packing
from topogait.storage.fingerprints import features_fingerprint, fingerprint
from topogait.values.trials import Record
from topogait.values.walks import Walk

_FINDING = ("segmenter", "grouper", "tracker")
_TOPOLOGY = ("cycle", "aligner", "complex", "filtration", "backend")
# An augmented walk has close to 1 MB of bars, so a large set would fill a disk.
_MOST_BARCODE_BYTES = 2 * 10**9
_WALKS_TO_JUDGE = 200


@define
class Cache:
    """Describes records once. Each entry is saved as it is made, so a run can resume.

    Attributes
    ----------
    computed, barcodes_computed : int
        For how many walks features, and barcodes, were not in the cache.
    """

    folder: Path
    workers: Workers
    computed: int = 0
    barcodes_computed: int = 0
    _barcode_bytes: int = 0
    _barcode_entries: int = 0
    _contents: dict[str, str | InputError] = Factory(dict)

    def features(
        self, pipeline: Pipeline, uses: Mapping[Record, Use]
    ) -> tuple[StoredFeatures, dict[Record, str]]:
        """Describe what is not yet cached. Also returns why each unusable record is so."""
        entries = self._entries(pipeline, list(uses))
        unusable = {r: str(self._contents[r.path]) for r in uses if not entries.has(r)}
        files: dict[Record, Path] = {}
        pending: dict[Record, Use] = {}
        for record, use in uses.items():
            if record in unusable:
                continue
            if use == "enrolled" and not pipeline.recipe.augmenters:
                use = "probe"
            # An enrolled walk's entry also serves a probe.
            for kind in ("enrolled", use) if use == "probe" else (use,):
                files[record] = entries.features(record, kind)
                with suppress(packing.DamageError):
                    first, *rest = packing.unpack(_read(files[record]))
                    unusable |= {} if rest else {record: str(first)}
                    break
            else:
                pending[record] = use

        for record, made in self._described(pipeline, entries, pending):
            if isinstance(packed := made.features, str):
                unusable[record], packed = packed, packing.pack([np.array(packed)])
            _write(entries.walk(record), made.walk)
            _write(entries.barcodes(record), made.barcodes)
            _write(files[record], packed)
            self.computed += 1
            self.barcodes_computed += made.computed_barcodes
            self._barcode_bytes += len(made.barcodes)
            self._barcode_entries += bool(made.barcodes)
        return StoredFeatures({r: file for r, file in files.items() if r not in unusable}), unusable

    def fitted(self, pipeline: Pipeline, records: Sequence[Record]) -> Pipeline:
        """The pipeline, with a vectoriser that needs it fitted on an even sample of `records`."""
        if not pipeline.needs_fit:
            return pipeline
        sample = records[:: 1 + len(records) // FITTING_WALKS]
        entries = self._entries(pipeline, sample)
        known = (_read(entries.barcodes(record)) for record in sample if entries.has(record))
        backend = RememberingBackend(pipeline.recipe.backend, *known)
        fitted = describing.with_backend(pipeline, backend).fit(self.walks(pipeline, sample))
        return describing.with_backend(fitted, pipeline.recipe.backend)

    def with_decider(self, recipe: Recipe) -> Recipe:
        """The recipe with its decider fitted, which takes the barcodes of walks of its own."""
        entry = self.folder / "barcodes" / _topology_key(recipe)
        backend = RememberingBackend(recipe.backend, _read(entry))
        decider = with_fitted_decider(recipe.with_plugin("backend", backend)).decider
        _write(entry, backend.packed() if backend.new else b"")
        return recipe.with_plugin("decider", decider)

    def walks(self, pipeline: Pipeline, records: Sequence[Record]) -> Iterator[Walk]:
        """The walks of those records that have one, read in this process."""
        entries = self._entries(pipeline, records)
        for path, group in by_input([r for r in records if entries.has(r)]).items():
            needs = [entries.need(record, "probe") for record in group]
            walks, are_new = describing.walks_of(pipeline, path, needs)
            for record, walk in zip(group, walks, strict=True):
                if isinstance(walk, Walk):
                    _write(entries.walk(record), packing.pack_walk(walk) if are_new else b"")
                    yield walk

    def _entries(self, pipeline: Pipeline, records: Sequence[Record]) -> "_Entries":
        for folder in (self.folder, self.folder / "walks", self.folder / "barcodes"):
            folder.mkdir(0o700, parents=True, exist_ok=True)
        new = [path for path in by_input(records) if path not in self._contents]
        paths = [anchored(path) for path in new]
        digests = self.workers.map(content_digest, paths, "Reading walks", paths)
        self._contents |= zip(new, digests, strict=True)
        return _Entries(self.folder.absolute(), pipeline, self._contents)

    def _described(
        self, pipeline: Pipeline, entries: "_Entries", uses: Mapping[Record, Use]
    ) -> Iterator[tuple[Record, Made]]:
        groups = by_input(list(uses))

        def job(path: str) -> tuple[str, list[Need]]:
            keeps = self._keeps_barcodes(len(uses))
            return anchored(path), [entries.need(r, uses[r], keeps) for r in groups[path]]

        work = partial(describing.describe_input, pipeline.portable())
        paths = [anchored(path) for path in groups]
        results = self.workers.map(work, Lazily(job, list(groups)), "Describing walks", paths)
        for made, group in zip(results, groups.values(), strict=True):
            yield from zip(group, made, strict=True)

    def _keeps_barcodes(self, walks: int) -> bool:
        """While there is room, unless under half would fit: that costs more than it saves."""
        expected = walks * self._barcode_bytes / max(self._barcode_entries, _WALKS_TO_JUDGE)
        return max(self._barcode_bytes, expected / 2) < _MOST_BARCODE_BYTES


class _Entries:
    """The files in which one pipeline's work on each record is kept."""

    def __init__(
        self, folder: Path, pipeline: Pipeline, contents: Mapping[str, str | InputError]
    ) -> None:
        self._folder, self._contents, recipe = folder, contents, pipeline.recipe
        finding = fingerprint(recipe, _FINDING, (Footage.__module__, packing.__name__))
        # Only their own files: what they import is in the stages' fingerprints, or cannot matter.
        running = [code.file_digest(each) for each in (Pipeline, listed_walks, Need)]  # type: ignore[arg-type]
        self._found_by = repr((finding, running, pipeline.inputs))
        self._computed_by = _topology_key(recipe)
        self._described_by = features_fingerprint(recipe)

    def has(self, record: Record) -> bool:
        return isinstance(self._contents[record.path], str)

    def walk(self, record: Record) -> Path:
        return self._folder / "walks" / self._key(record)

    def barcodes(self, record: Record) -> Path:
        return self._folder / "barcodes" / self._key(record, self._computed_by)

    def features(self, record: Record, use: str) -> Path:
        return self._folder / self._key(record, self._described_by, use)

    def need(self, record: Record, use: Use, keeps_barcodes: bool = False) -> Need:
        known = _read(self.walk(record)), _read(self.barcodes(record))
        return Need(record.frames, use, *known, keeps_barcodes)

    def _key(self, record: Record, *more: str) -> str:
        made_from = (self._found_by, self._contents[record.path], record.frames, *more)
        return sha256(repr(made_from).encode()).hexdigest()[:40]


def _topology_key(recipe: Recipe) -> str:
    return fingerprint(recipe, _TOPOLOGY, (remembering.__name__,))


def _read(entry: Path) -> bytes:
    try:
        return entry.read_bytes()
    except OSError:
        return b""


def _write(entry: Path, content: bytes) -> None:
    if content:
        with NamedTemporaryFile(dir=entry.parent, suffix=DRAFT_SUFFIX, delete=False) as draft:
            draft.write(content)
        Path(draft.name).replace(entry)  # one that a power cut damages fails its checksum
