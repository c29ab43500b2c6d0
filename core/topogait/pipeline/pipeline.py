"""Runs a recipe's stages in order, from an input to signatures."""

import logging
import os
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from copy import copy
from functools import partial
from pathlib import Path
from typing import Any, TypeAlias, TypeVar

from attrs import evolve

from topogait.errors import InputError, RecipeError, UsageError
from topogait.io.bursts import in_bursts
from topogait.io.discovery import PathLike, Source
from topogait.io.footage import Footage, open_source, source_name
from topogait.io.options import InputOptions
from topogait.parallel.workers import Workers, anchored
from topogait.pipeline.features import features_of
from topogait.pipeline.tracking import TrackingLog
from topogait.protocols import BackgroundSegmenter, Encoder, FittedVectoriser, Segmenter
from topogait.recipes.layers import Overrides
from topogait.recipes.recipe import Recipe
from topogait.recipes.suiting import check_arrays
from topogait.registry.registry import Registry
from topogait.results import Failure
from topogait.values.barcodes import Barcodes
from topogait.values.complexes import Complex, Sweep
from topogait.values.detections import Detections
from topogait.values.signatures import Features, Signature
from topogait.values.walks import Volume, Walk

Result = TypeVar("Result")
RecipeLike: TypeAlias = str | os.PathLike[str] | Mapping[str, Any] | Recipe

FITTING_WALKS = 200
_AFTER_SIGNATURES = ("embedder.", "matcher.", "decider.")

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
    background
        A picture or clip of the empty scene.
    inputs
        How to read inputs that do not speak for themselves.

    Examples
    --------
    >>> (signature,) = topogait.Pipeline("paper-barcode").signatures("bags/10-bag.npz")
    """

    def __init__(
        self,
        recipe: RecipeLike = "default",
        overrides: Overrides = (),
        registry: Registry | None = None,
        background: PathLike | None = None,
        inputs: InputOptions | None = None,
    ) -> None:
        self.recipe = Recipe.load(recipe, overrides, registry)
        self.inputs = inputs or InputOptions()
        self._background = Path(background).expanduser().absolute() if background else None
        check_arrays(self.recipe)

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
        >>> masks = [found.pixels for found in topogait.Pipeline().detections("bags/10-bag.npz")]
        """
        footage = source if isinstance(source, Footage) else open_source(source, self.inputs)
        if footage.masks:
            return map(self.recipe.grouper.group, footage.masks)
        return self._segmenter.segment(footage.frames or ())

    def walks(self, source: Source) -> Iterator[Walk]:
        """One walk for each person and pass, as each ends. Raises `InputError` if there is none.

        Parameters
        ----------
        source

        Returns
        -------
        iterator of Walk

        Examples
        --------
        >>> (walk,) = topogait.Pipeline().walks("bags/10-bag.npz")
        """
        footage = open_source(source, self.inputs)
        frames = in_bursts(self.detections(footage), _bytes_of)
        yield from TrackingLog().walks(self.recipe.tracker, frames, footage.faults)

    def volume(self, walk: Walk) -> Volume:
        """The chosen frames of a walk, aligned. Raises `InputError` if short or broken.

        Parameters
        ----------
        walk

        Returns
        -------
        Volume

        Examples
        --------
        >>> walk = next((pipeline := topogait.Pipeline()).walks("bags/10-bag.npz"))
        >>> pipeline.volume(walk).voxels.shape[1:]
        (64, 64)
        """
        return self.recipe.aligner.align(self.recipe.cycle.detect(walk))

    def topology(self, volume: Volume) -> tuple[Barcodes, Complex, Sequence[Sweep]]:
        """A volume's barcodes, with the complex and the sweeps that they came from.

        Parameters
        ----------
        volume

        Returns
        -------
        barcodes : Barcodes
        complex : Complex
        sweeps : sequence of Sweep

        Examples
        --------
        >>> walk = next((pipeline := topogait.Pipeline()).walks("bags/10-bag.npz"))
        >>> barcodes, complex_, sweeps = pipeline.topology(pipeline.volume(walk))
        """
        complex_ = self.recipe.complex.build(volume)
        sweeps = self.recipe.filtration.sweeps(complex_)
        return self.recipe.backend.compute(complex_, sweeps), complex_, sweeps

    @property
    def needs_fit(self) -> bool:
        """Whether the vectoriser has to see some walks before it gives signatures."""
        is_used = "vectoriser" in self.recipe.signature_stages
        return is_used and self.recipe.lacks_arrays("vectoriser")

    def fit(self, walks: Iterable[Walk | Volume]) -> "Pipeline":
        """Fit a vectoriser that needs it, such as ``atol``.

        Parameters
        ----------
        walks
            Training walks, or their volumes. The first 200 usable ones are taken.

        Returns
        -------
        Pipeline
            A fitted copy, or this one if there is nothing to fit.

        Examples
        --------
        >>> walks = topogait.Pipeline().walks("bags/10-bag.npz")
        >>> fitted = topogait.Pipeline("default", {"vectoriser": "atol"}).fit(walks)
        """
        vectoriser, barcodes = self.recipe.vectoriser, []
        if not (self.needs_fit and isinstance(vectoriser, FittedVectoriser)):
            return self
        for walk in walks:
            with suppress(InputError):
                barcodes.append(self.topology(self._as_volume(walk))[0])
            if len(barcodes) == FITTING_WALKS:
                break
        if not barcodes:
            raise InputError("no walk is usable, so the vectoriser cannot be fitted")
        fitted = vectoriser.fit(barcodes, self.recipe.seed)
        return self.with_recipe(self.recipe.with_plugin("vectoriser", fitted))

    def fit_inputs(self, sources: Sequence[Source]) -> "Pipeline":
        """`fit` on the walks of an even sample of inputs, passing over those that fail.

        Parameters
        ----------
        sources

        Returns
        -------
        Pipeline

        Examples
        --------
        >>> fitted = topogait.Pipeline().fit_inputs(["bags/10-bag.npz"])
        """

        def walks() -> Iterator[Walk]:
            for source in sources[:: 1 + len(sources) // FITTING_WALKS]:
                with suppress(InputError):
                    yield from self.walks(source)

        return self.fit(walks())

    def signature(self, walk: Walk | Volume) -> Signature:
        """The signature of a walk, or of a volume as it is.

        Parameters
        ----------
        walk

        Returns
        -------
        Signature

        Examples
        --------
        >>> walk = next((pipeline := topogait.Pipeline()).walks("bags/10-bag.npz"))
        >>> pipeline.signature(walk).vector.shape
        (9216,)
        """
        return self._encoder.encode(self._as_volume(walk))

    def features(self, walk: Walk, *, augment: bool = False) -> Features:
        """Every signature of a walk: in each orientation and, for enrolment, augmented.

        Parameters
        ----------
        walk
        augment

        Returns
        -------
        Features

        Examples
        --------
        >>> walk = next((pipeline := topogait.Pipeline()).walks("bags/10-bag.npz"))
        >>> len(pipeline.features(walk, augment=True).augmented)
        8
        """
        augmenters = self.recipe.augmenters if augment else ()
        return features_of(self.volume(walk), self._encoder, augmenters, self.recipe.seed)

    def stretches(self, walk: Walk, *, augment: bool = False) -> list[Features]:
        """The `features` of each usable stretch of one heading, by which walkers are named.

        Parameters
        ----------
        walk
        augment

        Returns
        -------
        list of Features

        Examples
        --------
        >>> walk = next((pipeline := topogait.Pipeline()).walks("bags/10-bag.npz"))
        >>> (stretch,) = pipeline.stretches(walk)
        """
        found, problem = [], InputError("they stand or stay in place, and only a walk is named")
        for stretch in walk.split():
            try:
                found.append(self.features(stretch, augment=augment))
            except InputError as error:
                problem = error
        if not found:
            raise problem
        return found

    def signatures(self, source: Source) -> list[Signature]:
        """The signature of each usable walk in an input.

        Parameters
        ----------
        source

        Returns
        -------
        list of Signature

        Examples
        --------
        >>> (signature,) = topogait.Pipeline().signatures("bags/10-bag.npz")
        """
        return [signature for _, signature in self.each_walk(source, self.signature)]

    def each_walk(
        self, source: Source, work: Callable[[Walk], Result]
    ) -> list[tuple[tuple[int, int], Result]]:
        """Apply `work` to an input's walks, and return their spans and results by first frame.

        A walk for which `work` raises `InputError` is skipped, unless that leaves none.

        Parameters
        ----------
        source
        work

        Returns
        -------
        list of (span, result)

        Examples
        --------
        >>> ((span, length),) = topogait.Pipeline().each_walk("bags/10-bag.npz", len)
        """
        done, skipped = [], []
        for walk in self.walks(source):
            try:
                done.append((walk.span, work(walk)))
            except InputError as error:
                skipped.append((len(walk), walk.span, error))
        if not done:
            raise max(skipped, key=lambda each: each[0])[2]
        for _, (first, end), reason in skipped:
            _log.warning("%s: skipped frames %d-%d: %s", source_name(source), first, end, reason)
        return sorted(done, key=lambda item: item[0])

    def map(
        self,
        task: Callable[["Pipeline", Source], Result],
        sources: Sequence[Source],
        workers: Workers | None = None,
    ) -> Iterator[Result | Failure]:
        """Run ``task(pipeline, source)`` on each input, in order. A bad one gives a `Failure`.

        Parameters
        ----------
        task
        sources
        workers

        Returns
        -------
        iterator of results or Failure

        Examples
        --------
        >>> (found,) = topogait.Pipeline().map(topogait.Pipeline.signatures, ["bags/10-bag.npz"])
        """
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
        unused = [name for name in self.recipe.arrays if name.startswith(_AFTER_SIGNATURES)]
        recipe = self.recipe.with_arrays(dict.fromkeys(unused))
        return self.with_recipe(evolve(recipe, registry=Registry()))

    def with_recipe(self, recipe: Recipe) -> "Pipeline":
        """A copy that reads inputs as this does, with a recipe that is already checked."""
        other = copy(self)
        other.recipe = recipe
        return other

    @property
    def _segmenter(self) -> Segmenter:
        segmenter = self.recipe.segmenter
        if self._background is None:
            return segmenter
        if not isinstance(segmenter, BackgroundSegmenter):
            name = self.recipe.document["segmenter"]["use"]
            raise RecipeError(f"the segmenter {name} cannot use a picture of the empty scene")
        return segmenter.with_background(self._background)

    @property
    def _encoder(self) -> Encoder:
        if self.needs_fit:
            raise UsageError("this vectoriser has to be fitted first; see Pipeline.fit")
        return self.recipe.encoder

    def _as_volume(self, walk: Walk | Volume) -> Volume:
        return walk if isinstance(walk, Volume) else self.volume(walk)


def _bytes_of(found: Detections) -> int:
    return sum(person.pixels.nbytes for person in found.people)


def _attempt(
    task: Callable[[Pipeline, Source], Result], pipeline: Pipeline, source: Source
) -> Result | Failure:
    try:
        return task(pipeline, source)
    except InputError as error:
        return Failure(source_name(source), str(error))
