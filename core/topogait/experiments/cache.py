"""The features of a data set's walks, kept on disk under a key of all that made them."""

import os
from collections.abc import Mapping
from functools import lru_cache, partial
from hashlib import file_digest, sha256
from pathlib import Path
from typing import Literal

import numpy as np
from attrs import evolve

from topogait.errors import InputError
from topogait.io import discovery
from topogait.io.files import replacing
from topogait.io.footage import Footage
from topogait.parallel.workers import Workers, anchored
from topogait.pipeline.pipeline import Pipeline
from topogait.results import Failure
from topogait.storage import code, packing
from topogait.storage.fingerprints import features_fingerprint
from topogait.values.signatures import Features
from topogait.values.trials import Record
from topogait.values.walks import Walk

_KEPT_IN_MEMORY = 1000

Use = Literal["probe", "enrolled", "labelled"]
"""Naming takes a walk's stretches, and enrolment augments them. A classifier takes it whole."""

_Need = tuple[tuple[int, int] | None, Use]


class FeatureCache:
    """Describes records once, and loads them as often as needed.

    Attributes
    ----------
    unusable : dict
        The reason for each record that `prepare` could not describe.
    computed : int
        How many were not in the cache.
    """

    def __init__(self, folder: Path, pipeline: Pipeline) -> None:
        self.unusable: dict[Record, str] = {}
        self.computed = 0
        self.load = lru_cache(_KEPT_IN_MEMORY)(self._load)
        self._folder, self._pipeline = folder, pipeline
        self._entries: dict[Record, Path] = {}
        finding = ("segmenter", "grouper", "tracker")
        reading = (code.module_digest(Footage.__module__), repr(pipeline.inputs))
        self._made_by = (features_fingerprint(pipeline.recipe, finding), *reading)

    def prepare(self, records: Mapping[Record, Use], workers: Workers) -> None:
        """Describe what is not yet cached. Each entry is saved at once, so a run can resume."""
        self._folder.mkdir(0o700, parents=True, exist_ok=True)
        pending: dict[str, list[tuple[Record, _Need]]] = {}
        paths = list(dict.fromkeys(record.path for record in records))
        digests = self._pipeline.map(_input_digest, paths, workers)
        contents = dict(zip(paths, digests, strict=True))
        for record, use in records.items():
            if isinstance(content := contents[record.path], Failure):
                self.unusable[record] = content.error
                continue
            if use == "enrolled" and not self._pipeline.recipe.augmenters:
                use = "probe"
            need = (record.frames, use)
            # An enrolled walk's entry also serves a probe.
            for kind in ("enrolled", use) if use == "probe" else (use,):
                key = sha256(repr((self._made_by, content, record.frames, kind)).encode())
                self._entries[record] = self._folder / key.hexdigest()[:40]
                if self._is_sound(record):
                    break
            else:
                pending.setdefault(record.path, []).append((record, need))

        jobs = [(anchored(path), [need for _, need in wanted]) for path, wanted in pending.items()]
        work = partial(_describe_input, self._pipeline.portable())
        results = workers.map(work, jobs, "Describing walks", [path for path, _ in jobs])
        for entries, wanted in zip(results, pending.values(), strict=True):
            for entry, (record, _) in zip(entries, wanted, strict=True):
                with replacing(self._entries[record], durable=False) as draft:
                    draft.write_bytes(
                        entry if isinstance(entry, bytes) else packing.pack([np.array(entry)])
                    )
                if isinstance(entry, str):
                    self.unusable[record] = entry
                self.computed += 1

    def _is_sound(self, record: Record) -> bool:
        try:
            first, *rest = packing.unpack(self._entries[record].read_bytes())
        except (OSError, ValueError):
            return False
        if not rest:
            self.unusable[record] = str(first)
        return True

    def _load(self, record: Record) -> list[Features]:
        stretches = packing.unpack_features(self._entries[record].read_bytes(), "")
        return [evolve(stretch, fields=record.fields) for stretch in stretches]


def _input_digest(_: Pipeline, source: discovery.Source) -> str:
    try:
        return _content_digest(str(source))
    except OSError as error:
        raise InputError(error.strerror or str(error)) from error


def _content_digest(path: str) -> str:
    digest = sha256()
    inputs = discovery.find_inputs(path)
    for each in inputs:
        is_folder = os.path.isdir(each)  # noqa: PTH112
        for name in discovery.image_files(discovery.entries(each)) if is_folder else [each]:
            with open(name, "rb", buffering=0) as file:  # noqa: PTH123 (Path is slow for many frames)
                digest.update(os.fsencode(os.path.basename(name)) if is_folder else b"")  # noqa: PTH119
                digest.update(
                    sha256(file.readall()).digest()
                    if is_folder
                    else file_digest(file, "sha256").digest()
                )
    return digest.hexdigest()


def _describe_input(pipeline: Pipeline, job: tuple[str, list[_Need]]) -> list[bytes | str]:
    """Packed features for each need, or the reason why there is none."""
    path, needs = job
    best: list[tuple[int, Walk | None]] = [(0, None)] * len(needs)
    try:
        for walk in pipeline.walks(path):
            for position, (frames, _) in enumerate(needs):
                part = (
                    walk[(walk.numbers >= frames[0]) & (walk.numbers < frames[1])]
                    if frames
                    else walk
                )
                best[position] = max(best[position], (len(part), part), key=lambda pair: pair[0])
    except InputError as error:
        return [str(error)] * len(needs)
    entries: list[bytes | str] = []
    for (_, chosen), (_, use) in zip(best, needs, strict=True):
        try:
            if chosen is None:
                raise InputError("no moving person in the listed frames")
            if use == "labelled":
                stretches = [pipeline.features(chosen)]
            else:
                stretches = pipeline.stretches(chosen, augment=use == "enrolled")
            entries.append(packing.pack_features(stretches, ""))
        except InputError as error:
            entries.append(str(error))
    return entries
