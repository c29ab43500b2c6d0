"""Enrolling people, and asking who a walker is."""

import sqlite3
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import cache, partial
from itertools import islice
from typing import TypeAlias

import numpy as np

from topogait.errors import InputError, TopogaitError, UsageError
from topogait.gallery import intake
from topogait.gallery.fitting import Fitting, forget, mark_changed
from topogait.gallery.holder import Holder
from topogait.io.discovery import PathLike, Source, expand
from topogait.io.footage import source_name
from topogait.parallel.workers import Workers
from topogait.pipeline.pipeline import RecipeLike
from topogait.recipes.layers import Overrides
from topogait.recipes.recipe import Recipe
from topogait.recognition.matching import Lineup
from topogait.results import Candidate, Enrolment, Failure, Identification, Verification, or_raise
from topogait.storage import database
from topogait.storage.packing import unpack_features
from topogait.storage.store import PackedWalk, checked_label
from topogait.values.signatures import Features, Person

Match: TypeAlias = tuple[str | None, tuple[Candidate, ...]]

_INPUTS_PER_COMMIT = 32


class Gallery(Holder):
    """People's walks in one SQLite file, which the first enrolment creates.

    Parameters
    ----------
    path
    recipe, overrides
        For a new gallery, the recipe that it keeps. For an existing one they last as long as this
        object, and may change only the segmenter, tracker, backend and decider; see `rebuild`.
    registry
        The plugins to choose from. By default, all that are installed.
    background
        A picture or clip of the empty scene, for the inputs given to this object. It is not stored.

    Notes
    -----
    `enroll`, `identify` and `verify` raise `InputError` for an input that cannot be used. The
    methods for batches give a `Failure` in its place and go on.
    """

    kind = "gallery"
    fitted_stage = "matcher"
    _loaded: tuple[str, Lineup] | None = None

    def enroll(self, name: str, *sources: Source, walk: int | None = None) -> list[Enrolment]:
        """File every walk of the inputs under `name`, or only the `walk` counted from 1."""
        return or_raise(self.enroll_all([(name, source) for source in sources], walk=walk))

    def enroll_folder(
        self, folder: PathLike, workers: Workers | None = None
    ) -> list[Enrolment | Failure]:
        """Enrol a folder that has one sub-folder per person, with inputs at any depth."""
        people = intake.people_in(folder)
        reason = "lies outside the people's sub-folders, so it has no name"
        loose = [Failure(path, reason) for path in intake.loose_inputs(folder)]
        return [*loose, *self.enroll_all(people, workers)]

    def enroll_all(
        self,
        named: Iterable[tuple[str, Source]],
        workers: Workers | None = None,
        walk: int | None = None,
    ) -> list[Enrolment | Failure]:
        """Enrol pairs of name and input. If this is interrupted, what was filed stays filed."""
        pairs = [(checked_label(name), each) for name, source in named for each in expand([source])]
        task = partial(intake.walks_to_store, kind=self.kind, pick=walk)
        prepared = self.pipeline.map(task, [source for _, source in pairs], workers)
        pending = zip(prepared, pairs, strict=True)
        outcomes: list[Enrolment | Failure] = []
        while batch := list(islice(pending, _INPUTS_PER_COMMIT)):
            usable = [walks for walks, _ in batch if not isinstance(walks, Failure)]
            if not usable:
                outcomes += [walks for walks, _ in batch if isinstance(walks, Failure)]
                continue
            if not self.path.exists():
                # A matcher that cannot work with these signatures must not leave a gallery behind.
                self.recipe.matcher.fit(
                    [Person("", [unpack_features(usable[0][0][1].description)])]
                )
                self._store.create(self.recipe)
            with self._writing() as connection:
                for walks, (name, source) in batch:
                    outcomes += self._file(connection, name, source_name(source), walks)
        if any(isinstance(outcome, Enrolment) for outcome in outcomes):
            self._refresh()  # now, so that the first question is answered quickly
        return outcomes

    def identify(self, source: Source, top: int = 5) -> list[Identification]:
        """Say who made each walk of an input, with the `top` likeliest people."""
        return or_raise(self.identify_all([source], top))

    def identify_all(
        self, sources: Iterable[Source], top: int = 5, workers: Workers | None = None
    ) -> Iterator[Identification | Failure]:
        """`identify` for many inputs, or folders of them."""
        if top < 1:
            raise UsageError(f"top must be at least 1, not {top}")
        for batch in intake.in_batches(self._probes(sources, workers)):
            descriptions = [probe[2] for probe in batch if not isinstance(probe, Failure)]
            answers = iter(self._matches(descriptions, top) if descriptions else ())
            for probe in batch:
                yield (
                    probe
                    if isinstance(probe, Failure)
                    else Identification(*probe[:2], *next(answers))
                )

    def match(self, probe: Features, top: int = 5) -> Match:
        """The identity, if any, and the candidates for what ``pipeline.features`` gave."""
        return self._matches([probe], top)[0]

    def verify(self, name: str, source: Source) -> list[Verification]:
        """Say for each walk of an input whether `name` made it."""
        return or_raise(self.verify_all(name, [source]))

    def verify_all(
        self, name: str, sources: Iterable[Source], workers: Workers | None = None
    ) -> Iterator[Verification | Failure]:
        """`verify` for many inputs, or folders of them."""
        self.person(name)
        for probe in self._probes(sources, workers):
            if isinstance(probe, Failure):
                yield probe
                continue
            source, span, description = probe
            with self._lineup() as (fitting, lineup):
                person = self._enrolled(fitting, name)
            claim = lineup.claim(description, lineup.scores([description])[0], person)
            accepted = bool(self.pipeline.recipe.decider.accepts(claim))
            yield Verification(source, span, person.name, accepted, _rounded(claim.score))

    def load(self) -> None:
        """Get ready to answer, or raise `StoreError`, before any input is read."""
        with self._lineup():
            _ = self.pipeline

    def people(self) -> dict[str, int]:
        """How many walks each person has, by name."""
        return self._store.counts()

    def person(self, name: str) -> Person:
        """The signatures of someone's walks."""
        with self._reading() as connection:
            return self._enrolled(self._fitting(connection), name)

    def remove(self, *names: str) -> int:
        """Erase people, with all that was fitted from them, and say how many walks went."""
        removed = 0
        with self._store.transaction(write=True) as connection:
            for name in dict.fromkeys(map(checked_label, names)):
                theirs = "SELECT id FROM walks WHERE label = ?"
                connection.execute(f"DELETE FROM descriptions WHERE walk IN ({theirs})", (name,))
                count = connection.execute("DELETE FROM walks WHERE label = ?", (name,)).rowcount
                if not count:
                    raise self._not_enrolled(name)
                forget(self._store, connection, name)
                removed += count
        # Deleted pages are zeroed, but moving rows between pages may have left copies behind.
        with database.connect(self.path, self.kind) as connection:
            connection.execute("VACUUM")
        self._loaded = None
        with suppress(TopogaitError):  # removal must work without the recipe's plugins
            self._refresh()
        return removed

    def rebuild(
        self,
        recipe: RecipeLike | None = None,
        overrides: Overrides = (),
        workers: Workers | None = None,
    ) -> None:
        """Derive all signatures again from the stored silhouettes, and keep the given recipe."""
        chosen = Recipe.load(recipe or self._store.recipe_document(), overrides, self._registry)
        with self._store.transaction(write=True) as connection:
            self._store.describe_again(connection, chosen, workers)
            Fitting(self._store, connection, chosen).update()
        self._adopt(chosen)

    def _file(
        self,
        connection: sqlite3.Connection,
        name: str,
        source: str,
        walks: Sequence[tuple[intake.Span, PackedWalk]] | Failure,
    ) -> Iterator[Enrolment | Failure]:
        if isinstance(walks, Failure):
            yield walks
            return
        for span, walk in walks:
            try:
                added = self._store.insert(connection, walk, name)
            except InputError as error:
                yield Failure(source, str(error))
                continue
            if added:
                mark_changed(connection, name)
            yield Enrolment(source, span, name, added)

    def _matches(self, probes: Sequence[Features], top: int) -> list[Match]:
        matches = []
        with self._lineup() as (fitting, lineup):
            person = cache(fitting.person)
            for probe, scores in zip(probes, lineup.scores(probes), strict=True):
                order = np.argsort(-scores, kind="stable")[:top]
                best = person(lineup.names[order[0]])
                named = self.pipeline.recipe.decider.accepts(lineup.claim(probe, scores, best))
                candidates = tuple(Candidate(lineup.names[k], _rounded(scores[k])) for k in order)
                matches.append((best.name if named else None, candidates))
        return matches

    def _probes(
        self, sources: Iterable[Source], workers: Workers | None
    ) -> Iterator[tuple[str, intake.Span, Features] | Failure]:
        self.load()
        yield from intake.probes(self.pipeline, sources, workers)

    @contextmanager
    def _lineup(self) -> Iterator[tuple[Fitting, Lineup]]:
        with self._reading() as connection:
            fitting, revision = self._fitting(connection), database.get_meta(connection, "revision")
            if self._loaded is None or self._loaded[0] != revision or connection.total_changes:
                self._loaded = revision, fitting.lineup()
            yield fitting, self._loaded[1]

    def _enrolled(self, fitting: Fitting, name: str) -> Person:
        person = fitting.person(checked_label(name))
        if not person.walks:
            raise self._not_enrolled(name)
        return person

    def _not_enrolled(self, name: str) -> UsageError:
        return UsageError(f"{self.path}: nobody named {name!r} is enrolled")

    def _fitting(self, connection: sqlite3.Connection) -> Fitting:
        return Fitting(self._store, connection, self.recipe)

    def _is_current(self, connection: sqlite3.Connection) -> bool:
        return self._fitting(connection).is_current()

    def _fit(self, connection: sqlite3.Connection) -> None:
        self._fitting(connection).update()


def _rounded(score: float) -> float:
    return round(float(score), 4)
