"""Runs a recipe's stages in order, from an input to signatures."""

import logging
import os
import zlib
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import partial
from typing import Any, TypeAlias, TypeVar

import numpy as np
from attrs import evolve

from topogait.errors import InputError, PluginError
from topogait.io.discovery import Source
from topogait.io.footage import Footage, open_source, source_name
from topogait.parallel.workers import Workers, anchored
from topogait.pipeline.teaching import check_metric
from topogait.recipes.layers import Overrides
from topogait.recipes.recipe import Recipe
from topogait.registry.registry import Registry
from topogait.results import Failure
from topogait.values.barcodes import Barcodes
from topogait.values.complexes import Complex, Sweep
from topogait.values.detections import Detections
from topogait.values.signatures import Features, Signature
from topogait.values.walks import Volume, Walk

Result = TypeVar("Result")
RecipeLike: TypeAlias = str | os.PathLike[str] | Mapping[str, Any] | Recipe

_log = logging.getLogger(__name__)


class Pipeline:
    """The stages of one recipe, composed. It keeps no results, so it can be shared freely.

    Parameters
    ----------
    recipe
        A bundled name, a YAML file, a document or a `Recipe`.
    overrides
        Changes to it, such as ``{"backend": "gudhi"}``.
    registry
        The plugins to choose from. By default, all that are installed.
    """

    def __init__(
        self,
        recipe: RecipeLike = "default",
        overrides: Overrides = (),
        registry: Registry | None = None,
    ) -> None:
        self.recipe = Recipe.load(recipe, overrides, registry)
        check_metric(self.recipe)

    def detections(self, source: Source | Footage) -> Iterator[Detections]:
        """Find the people in each frame. Ready-made masks go to the grouper, not the segmenter.

        Parameters
        ----------
        source
            A video, a folder of frames or an array.

        Returns
        -------
        iterator of Detections

        Examples
        --------
        >>> masks = [found.pixels for found in Pipeline().detections("ada.mp4")]  # doctest: +SKIP
        """
        footage = source if isinstance(source, Footage) else open_source(source)
        if footage.masks:
            return map(self.recipe.grouper.group, footage.masks)
        return self.recipe.segmenter.segment(footage.frames or ())

    def walks(self, source: Source) -> Iterator[Walk]:
        """One walk for each person and pass, as each ends. Raises `InputError` if there is none."""
        frame_count, found = 0, False

        def counted(frames: Iterable[Detections]) -> Iterator[Detections]:
            nonlocal frame_count
            for frame in frames:
                frame_count = frame.number + 1
                yield frame

        for walk in self.recipe.tracker.track(counted(self.detections(source))):
            found = True
            yield walk
        if not found:
            raise InputError(f"no moving person in {frame_count} frames")

    def volume(self, walk: Walk) -> Volume:
        """The chosen frames of a walk, aligned. Raises `InputError` if short or broken."""
        return self.recipe.aligner.align(self.recipe.cycle.detect(walk))

    def topology(self, volume: Volume) -> tuple[Barcodes, Complex, Sequence[Sweep]]:
        """A volume's barcodes, with the complex and the sweeps that they came from."""
        complex_ = self.recipe.complex.build(volume)
        sweeps = self.recipe.filtration.sweeps(complex_)
        return self.recipe.backend.compute(complex_, sweeps), complex_, sweeps

    def signature(self, walk: Walk | Volume) -> Signature:
        """The signature of a walk, or of a volume as it is."""
        volume = walk if isinstance(walk, Volume) else self.volume(walk)
        barcodes, complex_, sweeps = self.topology(volume)
        if not any(len(components.intervals) for components, _ in barcodes.bars):
            raise InputError("the silhouettes are too thin or small to have a border")
        return self.recipe.vectoriser.vectorise(barcodes, complex_, sweeps)

    def features(self, walk: Walk, *, mirror: bool = True, augment: bool = False) -> Features:
        """A walk's signature, with its `mirror` image for a probe and `variants` for enrolment."""
        volume = self.volume(walk)
        signature = self.signature(volume)
        others = [volume.mirrored()] if mirror and volume.may_be_mirrored else []
        reading_count = 1 + len(others)
        if augment:
            # Seeded by the walk itself, so that order and batching change nothing.
            content = zlib.crc32(np.packbits(volume.voxels).tobytes())
            random = np.random.default_rng([self.recipe.seed, content])
            others += [v for a in self.recipe.augmenters for v in a.augment(volume, random)]
        rows = np.stack([signature.vector, *(self.signature(other).vector for other in others)])
        if not np.isfinite(rows).all():
            raise PluginError(f"{self.recipe.vectoriser} gave numbers that are not finite")
        sizes = np.array([len(block) for block in signature.blocks.values()])
        return Features(
            orientations=rows[:reading_count],
            augmented=rows[reading_count:],
            block_sizes=sizes,
            block_weights=np.array(signature.weights or [1] * len(sizes), np.float32),
            frame_count=len(volume.voxels),
            usual_spread=signature.usual_spread,
        )

    def signatures(self, source: Source) -> list[Signature]:
        """The signature of each usable walk in an input."""
        return [signature for _, signature in self.each_walk(source, self.signature)]

    def each_walk(
        self, source: Source, work: Callable[[Walk], Result]
    ) -> list[tuple[tuple[int, int], Result]]:
        """Apply `work` to an input's walks, and return their spans and results by first frame.

        A walk for which `work` raises `InputError` is skipped, unless that leaves none.
        """
        done, skipped = [], []
        for walk in self.walks(source):
            try:
                done.append((walk.span, work(walk)))
            except InputError as error:
                skipped.append((len(walk), walk.span, str(error)))
        if not done:
            raise InputError(max(skipped)[2])
        for _, (first, end), reason in skipped:
            _log.warning("%s: skipped frames %d-%d: %s", source_name(source), first, end, reason)
        return sorted(done, key=lambda item: item[0])

    def map(
        self,
        task: Callable[["Pipeline", Source], Result],
        sources: Sequence[Source],
        workers: Workers | None = None,
    ) -> Iterator[Result | Failure]:
        """Run ``task(pipeline, source)`` on each input, in order. A bad one gives a `Failure`."""
        absolute = [anchored(source) for source in sources]
        paths = [path for path in absolute if isinstance(path, str)]
        attempt = partial(_attempt, task, self.portable())
        outcomes = (workers or Workers()).map(attempt, absolute, "Reading walks", paths)
        for outcome, source in zip(outcomes, sources, strict=True):
            yield (
                Failure(source_name(source), outcome.error)
                if isinstance(outcome, Failure)
                else outcome
            )

    def portable(self) -> "Pipeline":
        """A copy to send to workers, which then need only the plugins that it uses."""
        return Pipeline(evolve(self.recipe, registry=Registry()))


def _attempt(
    task: Callable[[Pipeline, Source], Result], pipeline: Pipeline, source: Source
) -> Result | Failure:
    try:
        return task(pipeline, source)
    except InputError as error:
        return Failure(source_name(source), str(error))
