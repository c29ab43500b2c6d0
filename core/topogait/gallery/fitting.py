"""Keeps a gallery's fitted index and templates in step with its walks."""

import json
import sqlite3

import numpy as np
from attrs import frozen

from topogait.errors import StoreError
from topogait.recipes.recipe import Recipe
from topogait.recognition.matching import Lineup, sample_of
from topogait.storage.database import get_meta, set_meta
from topogait.storage.store import Store
from topogait.values.signatures import Person

# A small gallery is fitted at every change. A larger one waits until it has grown by a factor,
# so that the cost of refitting, spread over its enrolments, does not rise with its size.
_ALWAYS_REFIT_WALKS = 80
_REFIT_GROWTH = 1.25


def mark_changed(connection: sqlite3.Connection, name: str) -> None:
    """Note that someone's walks changed, so that the next update gives them a new template."""
    connection.execute("DELETE FROM templates WHERE label = ?", (name,))
    set_meta(connection, "changed", "yes")


def forget(store: Store, connection: sqlite3.Connection, name: str) -> None:
    """Drop everything that was fitted from someone."""
    mark_changed(connection, name)
    if name in json.loads(get_meta(connection, "sample") or "[]"):
        store.set_fitted(connection, {}, "")
        set_meta(connection, "sample", "[]")


@frozen
class Fitting:
    """The fitted part of a gallery, within one transaction."""

    store: Store
    connection: sqlite3.Connection
    recipe: Recipe

    def person(self, name: str) -> Person:
        return Person(name, list(self.store.descriptions(self.connection, name).values()))

    def is_current(self) -> bool:
        return (
            self.store.is_current(self.connection, self.recipe)
            and get_meta(self.connection, "fitted_by") == self.recipe.fingerprint(["matcher"])
            and not get_meta(self.connection, "changed")
        )

    def update(self) -> None:
        """Refit if that is due, and make the templates that are missing."""
        connection, matcher = self.connection, self.recipe.matcher
        fingerprint = self.recipe.fingerprint(["matcher"])
        (walk_count,) = connection.execute("SELECT count(*) FROM walks").fetchone()
        grown = walk_count >= _REFIT_GROWTH * int(get_meta(connection, "fitted_walks") or 0)
        stale = get_meta(connection, "fitted_by") != fingerprint
        if stale or grown or walk_count <= _ALWAYS_REFIT_WALKS:
            self.store.set_fitted(connection, {}, "")
            sample = sample_of(self._without_template(), self.person)
            self.store.set_fitted(
                connection, matcher.fit(sample).state if sample else {}, fingerprint
            )
            set_meta(connection, "sample", json.dumps([person.name for person in sample]))
            set_meta(connection, "fitted_walks", str(walk_count))
        if names := self._without_template():
            index = matcher.restore(self.store.fitted(connection))
            for name in names:
                template = index.template(self.person(name))
                connection.execute(
                    "INSERT INTO templates VALUES (?, ?)", (name, template.tobytes())
                )
            set_meta(connection, "template_type", template.dtype.str)
        set_meta(connection, "changed", "")

    def lineup(self) -> Lineup:
        (count,) = self.connection.execute("SELECT count(*) FROM templates").fetchone()
        if not count:
            raise StoreError(f"{self.store.path}: nobody is enrolled")
        with self.store.decoding():
            names, numbers = [], bytearray()
            for name, template in self.connection.execute("SELECT label, numbers FROM templates"):
                names.append(name)
                numbers += template
            templates = np.frombuffer(numbers, get_meta(self.connection, "template_type"))
            index = self.recipe.matcher.restore(self.store.fitted(self.connection))
            return Lineup(index, names, templates.reshape(count, -1))

    def _without_template(self) -> list[str]:
        query = """
            SELECT label FROM (SELECT label FROM walks EXCEPT SELECT label FROM templates) AS new
            WHERE EXISTS (
                SELECT 1 FROM walks JOIN descriptions ON walk = id WHERE label = new.label
            )
        """
        return [name for (name,) in self.connection.execute(query)]
