"""The half of a gallery that changes it: enrolling, listing, removing and rebuilding."""

import os
from collections.abc import Iterable, Sequence
from contextlib import suppress
from functools import partial
from itertools import islice

from topogait.errors import RebuiltError, TopogaitError, UsageError
from topogait.gallery import enrolment, fitting, folders
from topogait.gallery.names import Names
from topogait.io.discovery import PathLike, Source, expand
from topogait.io.footage import source_name
from topogait.parallel.workers import Workers
from topogait.pipeline.pipeline import RecipeLike
from topogait.recipes.layers import Overrides, layers_of
from topogait.recipes.recipe import Recipe
from topogait.results import EnrolledWalk, Enrolment, Failure, or_raise
from topogait.storage import stored_recipe
from topogait.storage.fingerprints import features_fingerprint
from topogait.storage.store import Store
from topogait.storage.tables import Tables, WalkRow
from topogait.values.names import checked_name

_INPUTS_PER_COMMIT = 32


class EnrolledPeople(Store[fitting.Engine]):
    """People's walks in one file. `Gallery` adds the questions that can be asked of them."""

    _kind = "gallery"
    _fitted_keys = ("embedder", "matcher")
    _rebuilding = "'topogait gallery rebuild {}'"

    _describe = staticmethod(enrolment.describe)
    _fitted_by = staticmethod(fitting.fitted_by)
    _needs_fit = staticmethod(fitting.needs_fit)
    _drop_outgrown = staticmethod(fitting.drop_outgrown)
    _fit = staticmethod(fitting.fit)
    _engine = staticmethod(fitting.Engine)

    def enroll(self, name: str, *sources: Source, walk: int | None = None) -> list[Enrolment]:
        """File every walk of the inputs under a name.

        Parameters
        ----------
        name
        *sources
            Inputs, or folders of them.
        walk
            Take only this walk of each input, counted from 1.

        Returns
        -------
        list of Enrolment

        Examples
        --------
        >>> filed = topogait.Gallery("new.db").enroll("ada", "bags/10-bag.npz")
        """
        return or_raise(self.enroll_all([(name, source) for source in sources], walk=walk))

    def enroll_folder(
        self, folder: PathLike, workers: Workers | None = None
    ) -> list[Enrolment | Failure]:
        """Enrol a folder that has one sub-folder per person, with inputs at any depth.

        Parameters
        ----------
        folder
        workers

        Returns
        -------
        list of Enrolment or Failure

        Examples
        --------
        >>> filed = topogait.Gallery("team.db").enroll_folder("people")
        """
        named, failures = folders.named_inputs(folder)
        return [*failures, *self.enroll_all(named, workers)]

    def enroll_all(
        self,
        named: Iterable[tuple[str, Source]],
        workers: Workers | None = None,
        walk: int | None = None,
    ) -> list[Enrolment | Failure]:
        """Enrol many inputs. If this is interrupted, what was filed stays filed.

        Parameters
        ----------
        named
            Pairs of name and input.
        workers
        walk
            As for `enroll`.

        Returns
        -------
        list of Enrolment or Failure

        Examples
        --------
        >>> filed = topogait.Gallery("new.db").enroll_all([("ada", "bags/10-bag.npz")])
        """
        pairs = [(checked_name(name), each) for name, source in named for each in expand([source])]
        own = self.recipe
        task = partial(enrolment.prepare, pick=walk)
        prepared = self._for_inputs(own).map(task, [source for _, source in pairs], workers)
        entries = (
            walks if isinstance(walks, Failure) else (name, source_name(source), walks)
            for walks, (name, source) in zip(prepared, pairs, strict=True)
        )
        outcomes: list[Enrolment | Failure] = []
        while batch := list(islice(entries, _INPUTS_PER_COMMIT)):
            failures = [entry for entry in batch if isinstance(entry, Failure)]
            outcomes += failures if len(failures) == len(batch) else self._file(batch, own)
        if any(isinstance(outcome, Enrolment) for outcome in outcomes):
            self._refresh()  # now, so that the first question is answered quickly
        return outcomes

    def people(self) -> dict[str, int]:
        """Who is enrolled.

        Returns
        -------
        dict
            How many walks each person has, by name.

        Examples
        --------
        >>> topogait.Gallery("gallery.db").people()["walker-1"]
        2
        """
        with self._database.transaction() as tables:
            Names(self.path, counts := tables.counts()).report_doubles()
        return counts

    def walks(self, *names: str) -> list[EnrolledWalk]:
        """List single walks.

        Parameters
        ----------
        *names
            Whose. By default everyone's.

        Returns
        -------
        list of EnrolledWalk

        Examples
        --------
        >>> len(topogait.Gallery("gallery.db").walks("walker-1"))
        2
        """
        with self._database.transaction() as tables:
            rows = self._rows(tables, names) if names else tables.walks()
            return [_listed(tables, row) for row in sorted(rows, key=lambda r: (r.label, r.id))]

    def remove(self, *names: str, walk: int | None = None) -> int:
        """Erase people or one walk, with all that was fitted from them.

        Parameters
        ----------
        *names
        walk
            Erase only this walk of theirs, by its number in `walks`.

        Returns
        -------
        int
            How many walks went.

        Examples
        --------
        >>> topogait.Gallery("gallery.db").remove("walker-4")
        2
        """
        with self._database.transaction("write") as tables:
            rows = [row for row in self._rows(tables, names) if walk in (None, row.id)]
            if walk is not None and not rows:
                raise UsageError(f"{self.path}: {' and '.join(names)} has no walk {walk}")
            tables.delete(rows)
            for name in {row.label for row in rows}:
                fitting.forget(tables, name)
        self._database.scrub()
        with suppress(TopogaitError):  # removal must work without the recipe's plugins
            self._refresh()
        return len(rows)

    def rebuild(
        self,
        recipe: RecipeLike | None = None,
        overrides: Overrides = (),
        workers: Workers | None = None,
    ) -> None:
        """Derive all signatures again from the stored silhouettes.

        Parameters
        ----------
        recipe, overrides
            The recipe to keep from now on. By default the gallery's own. The segmenter stays,
            unless they name one.
        workers

        Examples
        --------
        >>> topogait.Gallery("gallery.db").rebuild("default", {"backend": "incremental"})
        """
        self._changes = {}
        with self._database.transaction("write") as tables:
            base = recipe or stored_recipe.document(tables)
            chosen = Recipe.load(base, overrides, self._registry)
            if isinstance(base, str | os.PathLike):
                _, *said = layers_of(base, overrides, chosen.registry)
                if not any("segmenter" in layer.value for layer in said):
                    chosen = stored_recipe.with_own_segmenter(tables, chosen)
            stored_recipe.keep(tables, stored_recipe.with_own_arrays(tables, chosen))
            self._registry, self._own = chosen.registry, None
            tables.set_meta("described_by", "")
            self._drop_stale(tables)
            self._update(tables, workers)

    def _file(self, batch: Sequence[enrolment.Entry], own: Recipe) -> list[Enrolment | Failure]:
        if not self._database.exists:
            # In memory first: stages that cannot work together must leave no gallery behind.
            draft = self._draft(own)
            outcomes: list[Enrolment | Failure] = draft._file(batch, own)
            if all(isinstance(outcome, Failure) for outcome in outcomes):
                return outcomes
            draft._refresh()
            if draft._database.publish():
                return outcomes
        with self._writing() as tables:
            if features_fingerprint(self._recipe_in(tables)) != features_fingerprint(own):
                raise RebuiltError(f"{self.path}: its recipe has just changed; enrol again")
            return list(enrolment.file(tables, Names(self.path, tables.counts()), batch))

    def _rows(self, tables: Tables, typed: Iterable[str]) -> list[WalkRow]:
        names = Names(self.path, tables.counts())
        return [row for name in dict.fromkeys(map(names.find, typed)) for row in tables.walks(name)]

    def _refresh(self) -> None:
        self._read(lambda *_: None)


def _listed(tables: Tables, row: WalkRow) -> EnrolledWalk:
    if (walk := tables.walk(row)) is None:
        return EnrolledWalk(row.label, row.id, (0, 0), 0.0)
    return EnrolledWalk(row.label, row.id, walk.span, round(walk.duration_s, 2))
