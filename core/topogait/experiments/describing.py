"""What a worker does for the cache: from an input, and what is known of it, to features."""

from collections.abc import Sequence
from typing import Literal, TypeAlias

from attrs import frozen

from topogait.errors import InputError
from topogait.experiments.remembering import RememberingBackend
from topogait.pipeline.pipeline import Pipeline
from topogait.pipeline.records import Frames, listed_walks
from topogait.protocols import PersistenceBackend
from topogait.storage import packing
from topogait.values.walks import Walk

Use = Literal["probe", "enrolled", "labelled"]
"""Naming takes a walk's stretches, and enrolment augments them. A classifier takes it whole."""


@frozen(eq=False)
class Need:
    """A walk to describe, with its packed silhouettes and barcodes if the cache has them."""

    frames: Frames
    use: Use
    walk: bytes
    barcodes: bytes
    keeps_barcodes: bool


Job: TypeAlias = tuple[str, Sequence[Need]]
"""An input's path, and the walks that are needed of it."""


@frozen(eq=False)
class Made:
    """Packed features, or the reason why there are none. The others are empty unless new."""

    features: bytes | str
    walk: bytes = b""
    barcodes: bytes = b""
    computed_barcodes: bool = False


def describe_input(pipeline: Pipeline, job: Job) -> list[Made]:
    """Meet each need of one input, which is read only if a walk of it is not in the cache."""
    path, needs = job
    walks, are_new = walks_of(pipeline, path, needs)
    made = []
    for need, walk in zip(needs, walks, strict=True):
        if isinstance(walk, str):
            made.append(Made(walk))
            continue
        backend = RememberingBackend(pipeline.recipe.backend, need.barcodes)
        remembers = need.keeps_barcodes or bool(need.barcodes)
        chosen = with_backend(pipeline, backend) if remembers else pipeline
        features = _features(chosen, walk, need.use)
        packed_walk = packing.pack_walk(walk) if are_new else b""
        barcodes = backend.packed() if backend.new and need.keeps_barcodes else b""
        made.append(Made(features, packed_walk, barcodes, bool(backend.new) or not remembers))
    return made


def walks_of(
    pipeline: Pipeline, path: str, needs: Sequence[Need]
) -> tuple[Sequence[Walk | str], bool]:
    """Each need's walk or the reason why there is none, and whether the input was read."""
    try:
        return [packing.unpack_walk(need.walk) for need in needs], False
    except ValueError:
        return listed_walks(pipeline, path, [need.frames for need in needs]), True


def with_backend(pipeline: Pipeline, backend: PersistenceBackend) -> Pipeline:
    """A copy that takes its barcodes from `backend`."""
    return pipeline.with_recipe(pipeline.recipe.with_plugin("backend", backend))


def _features(pipeline: Pipeline, walk: Walk, use: Use) -> bytes | str:
    try:
        if use == "labelled":
            return packing.pack_features([pipeline.features(walk)], "")
        return packing.pack_features(pipeline.stretches(walk, augment=use == "enrolled"), "")
    except InputError as error:
        return str(error)
