"""A data set's walks, barcodes and features, each on disk under a key of all that made it."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path

from attrs import Factory, define

from topogait.errors import InputError
from topogait.experiments import describing
from topogait.experiments.describing import Job, Use
from topogait.experiments.digests import content_digest
from topogait.experiments.entries import (
    Entries,
    Files,
    Kept,
    keep,
    make_and_keep,
    read,
    topology_key,
    write,
)
from topogait.experiments.features import StoredFeatures
from topogait.experiments.remembering import RememberingBackend
from topogait.parallel.workers import Lazily, Workers, anchored
from topogait.pipeline.pipeline import FITTING_WALKS, Pipeline
from topogait.pipeline.records import by_input
from topogait.recipes.recipe import Recipe
from topogait.recognition.deciding import with_fitted_decider
from topogait.storage import packing
from topogait.values.trials import Record
from topogait.values.walks import Walk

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
                    first, *rest = packing.unpack(read(files[record]))
                    unusable |= {} if rest else {record: str(first)}
                    break
            else:
                pending[record] = use

        for record, kept in self._described(pipeline, entries, pending):
            if kept.problem is not None:
                unusable[record] = kept.problem
            self.computed += 1
            self.barcodes_computed += kept.computed_barcodes
            self._barcode_bytes += kept.barcode_bytes
            self._barcode_entries += bool(kept.barcode_bytes)
        return StoredFeatures({r: file for r, file in files.items() if r not in unusable}), unusable

    def fitted(self, pipeline: Pipeline, records: Sequence[Record]) -> Pipeline:
        """The pipeline, with a vectoriser that needs it fitted on an even sample of `records`."""
        if not pipeline.needs_fit:
            return pipeline
        sample = records[:: 1 + len(records) // FITTING_WALKS]
        entries = self._entries(pipeline, sample)
        known = (read(entries.barcodes(record)) for record in sample if entries.has(record))
        backend = RememberingBackend(pipeline.recipe.backend, *known)
        fitted = describing.with_backend(pipeline, backend).fit(self.walks(pipeline, sample))
        return describing.with_backend(fitted, pipeline.recipe.backend)

    def with_decider(self, recipe: Recipe) -> Recipe:
        """The recipe with its decider fitted, which takes the barcodes of walks of its own."""
        entry = self.folder / "barcodes" / topology_key(recipe)
        backend = RememberingBackend(recipe.backend, read(entry))
        decider = with_fitted_decider(recipe.with_plugin("backend", backend)).decider
        write(entry, backend.packed() if backend.new else b"")
        return recipe.with_plugin("decider", decider)

    def walks(self, pipeline: Pipeline, records: Sequence[Record]) -> Iterator[Walk]:
        """The walks of those records that have one, read in this process."""
        entries = self._entries(pipeline, records)
        for path, group in by_input([r for r in records if entries.has(r)]).items():
            needs = [entries.need(record, "probe") for record in group]
            walks, are_new = describing.walks_of(pipeline, path, needs)
            for record, walk in zip(group, walks, strict=True):
                if isinstance(walk, Walk):
                    write(entries.walk(record), packing.pack_walk(walk) if are_new else b"")
                    yield walk

    def _entries(self, pipeline: Pipeline, records: Sequence[Record]) -> Entries:
        for folder in (self.folder, self.folder / "walks", self.folder / "barcodes"):
            folder.mkdir(0o700, parents=True, exist_ok=True)
        new = [path for path in by_input(records) if path not in self._contents]
        paths = [anchored(path) for path in new]
        digests = self.workers.map(content_digest, paths, "Reading walks", paths)
        self._contents |= zip(new, digests, strict=True)
        return Entries(self.folder.absolute(), pipeline, self._contents)

    def _described(
        self, pipeline: Pipeline, entries: Entries, uses: Mapping[Record, Use]
    ) -> Iterator[tuple[Record, Kept]]:
        groups = by_input(list(uses))

        def job(path: str) -> Job:
            keeps = self._keeps_barcodes(len(uses))
            return anchored(path), [entries.need(r, uses[r], keeps) for r in groups[path]]

        def files(path: str) -> list[Files]:
            return [entries.files(record, uses[record]) for record in groups[path]]

        work = partial(describing.describe_input, pipeline.portable())
        label, paths = "Describing walks", [anchored(path) for path in groups]
        if self.workers.scheduler:  # whose workers need not see the cache
            made = self.workers.map(work, Lazily(job, list(groups)), label, paths)
            results: Iterator[list[Kept]] = map(keep, made, map(files, groups))
        else:
            jobs = Lazily(lambda path: (job(path), files(path)), list(groups))
            results = self.workers.map(partial(make_and_keep, work), jobs, label)
        for kept, group in zip(results, groups.values(), strict=True):
            yield from zip(group, kept, strict=True)

    def _keeps_barcodes(self, walks: int) -> bool:
        """While there is room, unless under half would fit: that costs more than it saves."""
        expected = walks * self._barcode_bytes / max(self._barcode_entries, _WALKS_TO_JUDGE)
        return max(self._barcode_bytes, expected / 2) < _MOST_BARCODE_BYTES
