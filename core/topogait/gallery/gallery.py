"""Asking who a walker is."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from typing import TypeVar

from topogait.errors import StoreError, UsageError
from topogait.gallery import answers, cameras, fitting
from topogait.gallery.enrolling import EnrolledPeople
from topogait.gallery.names import Names
from topogait.io.discovery import Source
from topogait.parallel.workers import Workers
from topogait.pipeline import batches
from topogait.pipeline.batches import Described, Span
from topogait.pipeline.pipeline import Pipeline
from topogait.recognition.deciding import Decision
from topogait.results import Adaptation, Failure, Identification, Verification, or_raise
from topogait.storage.store import Loaded
from topogait.storage.tables import Tables
from topogait.values.names import checked_name
from topogait.values.signatures import Features, Person, Probe
from topogait.values.walks import Walk

Answer = TypeVar("Answer")


class Gallery(EnrolledPeople):
    """People's walks in one SQLite file, which the first enrolment creates.

    `enroll`, `identify` and `verify` raise `InputError` for an input that cannot be used. The
    methods for batches give a `Failure` in its place and go on.

    Parameters
    ----------
    path
    recipe, overrides
        For a new gallery, the recipe that it keeps. For an existing one they last as long as this
        object, and may change how people are found, the backend and the decider; see `rebuild`.
    registry
        The plugins to choose from. By default, all that are installed.
    background
        A picture or clip of the empty scene, for the inputs given to this object. It is not stored.
    inputs
        How to read inputs that do not speak for themselves.

    Examples
    --------
    >>> topogait.Gallery("gallery.db").identify("probes/walker-1.mp4")[0].identity
    'walker-1'
    """

    def identify(
        self, source: Source, top: int = 5, *, pool: bool = False, camera: str | None = None
    ) -> list[Identification]:
        """Say who made each walk of an input.

        Parameters
        ----------
        source
        top
            How many candidates to list.
        pool
            Take all of the input's walks as one person's, and give one answer.
        camera
            The name under which `adapt` learned the camera that filmed it.

        Returns
        -------
        list of Identification

        Examples
        --------
        >>> (answer,) = topogait.Gallery("gallery.db").identify("probes/walker-1.mp4", pool=True)
        """
        return or_raise(self.identify_all([source], top, pool=pool, camera=camera))

    def identify_all(
        self,
        sources: Iterable[Source],
        top: int = 5,
        workers: Workers | None = None,
        *,
        pool: bool = False,
        camera: str | None = None,
    ) -> Iterator[Identification | Failure]:
        """`identify` for many inputs.

        Parameters
        ----------
        sources
            Inputs, or folders of them.
        top, pool, camera
            As for `identify`.
        workers

        Returns
        -------
        iterator of Identification or Failure

        Examples
        --------
        >>> answers = list(topogait.Gallery("gallery.db").identify_all(["bags"]))
        """
        if top < 1:
            raise UsageError(f"top must be at least 1, not {top}")
        answer = partial(answers.identification, top=top)
        yield from self._answers(answer, sources, workers, pool, camera)

    def verify(self, name: str, source: Source, *, camera: str | None = None) -> list[Verification]:
        """Say for each walk of an input whether `identify` would give it a name.

        Parameters
        ----------
        name
        source
        camera
            As for `identify`.

        Returns
        -------
        list of Verification

        Examples
        --------
        >>> topogait.Gallery("gallery.db").verify("walker-2", "probes/walker-1.mp4")[0].accepted
        False
        """
        return or_raise(self.verify_all(name, [source], camera=camera))

    def verify_all(
        self,
        name: str,
        sources: Iterable[Source],
        workers: Workers | None = None,
        *,
        camera: str | None = None,
    ) -> Iterator[Verification | Failure]:
        """`verify` for many inputs.

        Parameters
        ----------
        name, camera
            As for `verify`.
        sources
            Inputs, or folders of them.
        workers

        Returns
        -------
        iterator of Verification or Failure

        Examples
        --------
        >>> verdicts = list(topogait.Gallery("gallery.db").verify_all("walker-2", ["bags"]))
        """
        answer = partial(answers.verification, name=self.person(name).name)
        yield from self._answers(answer, sources, workers, False, camera)

    def match(self, walk: Walk, top: int = 5, *, camera: str | None = None) -> Identification:
        """Say who made a walk that is already found.

        Parameters
        ----------
        walk
        top, camera
            As for `identify`.

        Returns
        -------
        Identification
            Its `source` is empty.

        Examples
        --------
        >>> gallery = topogait.Gallery("gallery.db")
        >>> answer = gallery.match(next(gallery.pipeline.walks("probes/walker-1.mp4")))
        """

        def work(tables: Tables, loaded: Loaded[fitting.Engine]) -> Identification:
            probe = loaded.pipeline.stretches(walk)
            enrolled, (decision,) = self._decide([probe], loaded.pipeline, camera, tables, loaded)
            return answers.identification("", walk.span, enrolled, decision, top)

        return self._read(work)

    def adapt(
        self, camera: str, sources: Iterable[Source], workers: Workers | None = None
    ) -> Adaptation:
        """Learn a camera's mean from passers-by, whose walks are not kept.

        Parameters
        ----------
        camera
            A name for it. One that is known is learned anew.
        sources
            Its clips, or folders of them, with as many different people as can be had.
        workers

        Returns
        -------
        Adaptation

        Examples
        --------
        >>> topogait.Gallery("gallery.db").adapt("porch", ["bags"]).walks
        8
        """
        camera, pipeline = checked_name(camera), self.load()
        inputs = list(batches.described(pipeline, Pipeline.stretches, sources, workers))
        walks = [walk for each in inputs if isinstance(each, Described) for _, walk in each.walks]
        with self._database.transaction("write") as tables:
            cameras.adapt(tables, pipeline.recipe, camera, walks)
        return Adaptation(camera, len(walks), tuple(i for i in inputs if isinstance(i, Failure)))

    def person(self, name: str) -> Person:
        """The signatures of someone's walks.

        Parameters
        ----------
        name

        Returns
        -------
        Person

        Examples
        --------
        >>> topogait.Gallery("gallery.db").person("walker-1").vectors.shape[1]
        9216
        """

        def work(tables: Tables, _: object) -> Person:
            person = fitting.person(tables, Names(self.path, tables.counts()).find(name))
            if not person.walks:
                raise StoreError(f"{self.path}: {person.name!r} has no usable walk")
            return person

        return self._read(work)

    def load(self, camera: str | None = None) -> Pipeline:
        """Get ready to answer, or raise `StoreError`, before any input is read.

        Parameters
        ----------
        camera
            Check this one too.

        Returns
        -------
        Pipeline
            The stages for new inputs.

        Examples
        --------
        >>> pipeline = topogait.Gallery("gallery.db").load()
        """

        def work(tables: Tables, loaded: Loaded[fitting.Engine]) -> Pipeline:
            enrolled, _ = self._decide([], loaded.pipeline, camera, tables, loaded)
            Names(self.path, enrolled.names).report_doubles()
            return loaded.pipeline

        return self._read(work)

    def _answers(
        self,
        answer: Callable[[str, Span, answers.Enrolled, Decision], Answer],
        sources: Iterable[Source],
        workers: Workers | None,
        pool: bool,
        camera: str | None,
    ) -> Iterator[Answer | Failure]:
        pipeline = self.load(camera)
        inputs = batches.described(pipeline, Pipeline.stretches, sources, workers)
        for batch in batches.in_batches(map(_pooled, inputs) if pool else inputs):
            probes = [p for each in batch if isinstance(each, Described) for _, p in each.walks]
            enrolled, decisions = self._read(partial(self._decide, probes, pipeline, camera))
            for each in batch:
                if isinstance(each, Failure):
                    yield each
                else:
                    yield from (
                        answer(each.source, s, enrolled, decisions.pop(0)) for s, _ in each.walks
                    )

    def _decide(
        self,
        probes: Sequence[Probe],
        pipeline: Pipeline,
        camera: str | None,
        tables: Tables,
        loaded: Loaded[fitting.Engine],
    ) -> tuple[answers.Enrolled, list[Decision]]:
        loaded.check(pipeline)
        engine = loaded.engine
        if not engine.enrolled.names:
            raise StoreError(f"{self.path}: nobody is enrolled")
        if camera is not None:
            means = cameras.mean(tables, loaded.pipeline.recipe, camera), engine.mean
            probes = [cameras.shifted(p, *means, len(engine.enrolled.names)) for p in probes]
        return engine.enrolled, engine.recogniser(tables).decide(probes) if probes else []


def _pooled(found: Described[list[Features]] | Failure) -> Described[list[Features]] | Failure:
    if isinstance(found, Failure):
        return found
    if batches.overlap(span for span, _ in found.walks):
        return Failure(found.source, "shows several people at once, so its walks cannot be pooled")
    span = min(s[0] for s, _ in found.walks), max(s[1] for s, _ in found.walks)
    return Described(found.source, [(span, [each for _, walk in found.walks for each in walk])])
