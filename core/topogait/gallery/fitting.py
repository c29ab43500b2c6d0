"""Keeps what is fitted to a gallery in step with its walks."""

import json
from functools import partial

import numpy as np

from topogait.gallery.answers import Enrolled
from topogait.recipes.recipe import Recipe
from topogait.recognition import deciding
from topogait.recognition.embedding import embed, with_fitted_embedder
from topogait.recognition.matching import Templates, sample_of
from topogait.storage import stored_recipe
from topogait.storage.fingerprints import fingerprint
from topogait.storage.packing import DamageError
from topogait.storage.tables import Tables
from topogait.values.signatures import Person

# A small gallery is fitted at every change. A larger one waits until it has grown by a factor,
# so that the cost of refitting, spread over its enrolments, does not rise with its size.
_ALWAYS_REFIT_WALKS = 80
_REFIT_GROWTH = 1.25


def fitted_by(recipe: Recipe) -> str:
    """Changes when what `fit` stored can no longer be trusted."""
    keys = ("embedder", "matcher", "decider")
    return fingerprint(recipe, keys, ("topogait.recognition.matching",))


def person(tables: Tables, name: str) -> Person:
    """The stretches of someone's usable walks."""
    rows = tables.walks(name)
    return Person(name, [s for row in rows for s in tables.caches.features(row.id, row.digest)])


def needs_fit(tables: Tables) -> bool:
    """Whether someone's walks have changed."""
    return bool(tables.caches.without_template())


def drop_outgrown(tables: Tables) -> None:
    """Drop the fit if a new one is due."""
    count, before = sum(tables.counts().values()), int(tables.meta("fitted_walks") or 0)
    if count <= _ALWAYS_REFIT_WALKS or count >= _REFIT_GROWTH * before:
        _drop(tables)


def forget(tables: Tables, name: str) -> None:
    """Drop everything that may have been fitted from someone."""
    if tables.caches.has_fitted("vectoriser") or name in json.loads(tables.meta("sample") or "[]"):
        _drop(tables)
        tables.set_meta("sample", "[]")


def fit(tables: Tables, recipe: Recipe) -> None:
    """Fit the stages that lack a fit, and make the templates that are missing."""
    caches, state = tables.caches, tables.caches.fitted("matcher")
    if state is None:
        caches.clear_fitted("vectoriser", "decider")
        sample = sample_of(tables.counts(), partial(person, tables))
        tables.set_meta("sample", json.dumps([each.name for each in sample]))
        tables.set_meta("fitted_walks", str(sum(tables.counts().values())))
        if sample:
            recipe = _fit_stages(tables, recipe, sample)
            state = caches.fitted("matcher")
    index = recipe.matcher.restore(state) if state is not None else None
    for name in caches.without_template():
        embedded = deciding.embedded_person(recipe, partial(person, tables), name)
        looks = np.atleast_2d(index.template(embedded)) if index and embedded.walks else np.empty(0)
        caches.set_template(name, looks)


class Engine:
    """What `fit` stored, with the embedded walks of the people who were last asked for."""

    def __init__(self, tables: Tables, recipe: Recipe) -> None:
        looks = {name: rows for name, rows in tables.caches.templates() if len(rows)}
        self._people: dict[str, Person] = {}
        self.enrolled = Enrolled(list(looks), np.empty(0))
        if looks:
            state, summary = (tables.caches.fitted(key) for key in ("matcher", "gallery"))
            if state is None or summary is None:
                raise DamageError("the matcher's fit is missing")
            self.enrolled, self.mean = Enrolled(list(looks), summary["swings"]), summary["mean"]
            self._templates = Templates.of(recipe.matcher.restore(state), looks)
            self._recipe = deciding.with_fitted_decider(recipe)

    def recogniser(self, tables: Tables) -> deciding.Recogniser:
        """One that reads people's walks within this transaction."""

        def embedded(name: str) -> Person:
            if (found := self._people.pop(name, None)) is None:
                found = deciding.embedded_person(self._recipe, partial(person, tables), name)
            latest = list(self._people.items())[1 - deciding.PEOPLE_KEPT :]
            self._people = dict([*latest, (name, found)])
            return found

        return deciding.Recogniser(self._recipe, self._templates, embedded)


def _drop(tables: Tables) -> None:
    # A decider's fit is of the signature, and so of the gallery only if that is fitted to it too.
    is_shared = any(tables.caches.has_fitted(key) for key in ("vectoriser", "embedder"))
    tables.caches.clear_fitted(*() if is_shared else ["decider"])


def _fit_stages(tables: Tables, recipe: Recipe, sample: list[Person]) -> Recipe:
    if (fitted := with_fitted_embedder(recipe, sample)) is not recipe:
        stored_recipe.cache_arrays(tables, recipe := fitted, "embedder")
    embedded = [Person(each.name, embed(recipe, each.walks)) for each in sample]
    tables.caches.set_fitted("matcher", recipe.matcher.fit(embedded).state)
    mean = np.mean([each.vectors.mean(axis=0) for each in sample], axis=0)
    swings = np.unique([round(walk.stride_swing, 2) for each in sample for walk in each.walks])
    tables.caches.set_fitted("gallery", {"mean": mean, "swings": swings})
    if (fitted := deciding.with_fitted_decider(recipe)) is not recipe:
        stored_recipe.cache_arrays(tables, recipe := fitted, "decider")
    return recipe
