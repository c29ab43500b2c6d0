"""Labelled walks, their recipe, and the cache of their descriptions."""

import json
import logging
import sqlite3
import unicodedata
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from functools import partial
from pathlib import Path

from attrs import frozen

from topogait.errors import InputError, StoreError, UsageError
from topogait.parallel.workers import Workers
from topogait.pipeline.pipeline import Pipeline
from topogait.recipes.recipe import DESCRIBING, Recipe
from topogait.storage import database, packing
from topogait.storage.database import get_meta, set_meta
from topogait.values.signatures import Features, State
from topogait.values.walks import Walk

MAX_LABEL_LENGTH = 200
_BATCH_WALKS = 2000

_log = logging.getLogger(__name__)


@frozen
class PackedWalk:
    """A walk and its description, ready to be stored."""

    digest: str
    silhouettes: bytes
    description: bytes

    @classmethod
    def of(cls, pipeline: Pipeline, walk: Walk, kind: str) -> "PackedWalk":
        return cls(
            packing.walk_digest(walk), packing.pack_walk(walk), _described(pipeline, walk, kind)
        )


def checked_label(label: str) -> str:
    """A name or label in the one form in which it is stored, however its accents were typed."""
    clean = unicodedata.normalize("NFC", label.strip())
    unprintable = any(unicodedata.category(letter) in ("Cc", "Cs") for letter in clean)
    if not 0 < len(clean) <= MAX_LABEL_LENGTH or unprintable:
        raise UsageError(
            f"a name or label is 1 to {MAX_LABEL_LENGTH} printable characters, not {label[:40]!r}"
        )
    return clean


@frozen
class Store:
    """A gallery's or a model's file. `kind` says which."""

    path: Path
    kind: str

    def create(self, recipe: Recipe) -> None:
        """Make the file, unless it is there."""
        if not self.path.exists():
            database.create(self.path, {"kind": self.kind, **_recipe_meta(recipe)})

    def transaction(self, *, write: bool = False) -> AbstractContextManager[sqlite3.Connection]:
        return database.transaction(self.path, self.kind, write=write)

    def recipe_document(self) -> dict[str, object]:
        with self.transaction() as connection, self.decoding():
            return dict(json.loads(get_meta(connection, "recipe")))

    def counts(self) -> dict[str, int]:
        """How many walks each label has."""
        with self.transaction() as connection:
            return dict(connection.execute("SELECT label, count(*) FROM walks GROUP BY label"))

    def insert(
        self,
        connection: sqlite3.Connection,
        walk: PackedWalk,
        label: str,
        subject: str | None = None,
    ) -> bool:
        """Add a walk, and say whether it was new. One that has another label is refused."""
        known = connection.execute("SELECT label FROM walks WHERE digest = ?", (walk.digest,))
        for (other,) in known:
            if other != label:
                raise InputError(f"this walk is already filed under {other!r}")
            return False
        alike = "SELECT label FROM walks WHERE label = ?1 COLLATE NOCASE AND label != ?1 LIMIT 1"
        for (other,) in connection.execute(alike, (label,)):
            raise InputError(
                f"{label!r} differs from {other!r} only in letter case; spell them alike"
            )
        row = (label, subject, walk.digest, walk.silhouettes)
        number = connection.execute("INSERT INTO walks VALUES (NULL, ?, ?, ?, ?)", row).lastrowid
        connection.execute("INSERT INTO descriptions VALUES (?, ?)", (number, walk.description))
        return True

    def descriptions(self, connection: sqlite3.Connection, label: str) -> dict[int, Features]:
        """A label's usable walks by number, in an order that does not depend on their arrival."""
        rows = connection.execute(
            "SELECT id, arrays FROM walks JOIN descriptions ON walk = id WHERE label = ? "
            "ORDER BY digest",
            (label,),
        )
        with self.decoding():
            return {number: packing.unpack_features(arrays) for number, arrays in rows}

    def fitted(self, connection: sqlite3.Connection) -> State:
        """The arrays that `set_fitted` stored."""
        with self.decoding():
            rows = connection.execute("SELECT name, array FROM fitted")
            return {name: packing.unpack(array)[0] for name, array in rows}

    def set_fitted(self, connection: sqlite3.Connection, state: State, fingerprint: str) -> None:
        """Replace all that was fitted. `fingerprint` names the stages that did it."""
        connection.execute("DELETE FROM fitted")
        connection.execute("DELETE FROM templates")
        rows = ((name, packing.pack([array])) for name, array in state.items())
        connection.executemany("INSERT INTO fitted VALUES (?, ?)", rows)
        set_meta(connection, "fitted_by", fingerprint)

    def is_current(self, connection: sqlite3.Connection, recipe: Recipe) -> bool:
        """Whether the stored descriptions were made by exactly these stages."""
        return get_meta(connection, "described_by") == recipe.fingerprint(DESCRIBING)

    def describe_again(
        self, connection: sqlite3.Connection, recipe: Recipe, workers: Workers | None = None
    ) -> None:
        """Derive every description anew from the silhouettes, and keep `recipe` from now on."""
        connection.execute("DELETE FROM descriptions")
        self.set_fitted(connection, {}, "")
        for key, value in _recipe_meta(recipe).items():
            set_meta(connection, key, value)
        work = partial(_described_again, Pipeline(recipe).portable(), self.kind)
        walks = connection.execute("SELECT id, label, silhouettes FROM walks")
        while batch := walks.fetchmany(_BATCH_WALKS):
            results = (workers or Workers()).map(work, [row[2] for row in batch], "Rebuilding")
            for result, (number, label, _) in zip(results, batch, strict=True):
                if isinstance(result, bytes):
                    connection.execute("INSERT INTO descriptions VALUES (?, ?)", (number, result))
                else:
                    _log.warning(
                        "%s: a walk of %r is kept but not used: %s", self.path, label, result
                    )

    @contextmanager
    def decoding(self) -> Iterator[None]:
        """Report damaged contents as such."""
        try:
            yield
        except (ValueError, KeyError, TypeError, MemoryError) as error:
            raise StoreError(
                f"{self.path}: is damaged ({error}); try {self.rebuild_command}"
            ) from error

    @property
    def rebuild_command(self) -> str:
        if self.kind == "model":
            return "training it again"
        return f"'topogait gallery rebuild {self.path}'"


def _recipe_meta(recipe: Recipe) -> dict[str, str]:
    experiment = ("data", "protocol", "sweep")
    document = {key: value for key, value in recipe.document.items() if key not in experiment}
    return {"recipe": json.dumps(document), "described_by": recipe.fingerprint(DESCRIBING)}


def _described(pipeline: Pipeline, walk: Walk, kind: str) -> bytes:
    # A drawn-on bag would falsify a model's labels, so only galleries get variants.
    for_model = kind == "model"
    return packing.pack_features(pipeline.features(walk, mirror=for_model, augment=not for_model))


def _described_again(pipeline: Pipeline, kind: str, silhouettes: bytes) -> bytes | str:
    try:
        return _described(pipeline, packing.unpack_walk(silhouettes), kind)
    except InputError as error:
        return str(error)
    except ValueError as error:
        return f"its silhouettes cannot be read ({error})"
