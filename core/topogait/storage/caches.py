"""The rows that can be made again from the walks: features, fitted arrays and templates.

Each is checked against its own key as it is read, and raises `DamageError` if either has changed.
"""

import sqlite3
from collections.abc import Iterator
from contextlib import suppress

import numpy as np
from attrs import frozen

from topogait.storage import packing
from topogait.values.arrays import Array
from topogait.values.signatures import Features, State


@frozen
class Caches:
    """A file's caches, within one transaction."""

    _connection: sqlite3.Connection

    def features(self, walk: int, digest: str) -> list[Features]:
        """The features of each of a walk's stretches, and none if it is unusable."""
        rows = self._connection.execute("SELECT arrays FROM descriptions WHERE walk = ?", (walk,))
        return packing.unpack_features(next(rows, (b"",))[0], digest)

    def set_features(self, walk: int, packed: bytes) -> None:
        self._connection.execute(
            "INSERT OR REPLACE INTO descriptions VALUES (?, ?)", (walk, packed)
        )

    def without_features(self) -> set[int]:
        query = "SELECT id FROM walks EXCEPT SELECT walk FROM descriptions"
        return {walk for (walk,) in self._connection.execute(query)}

    def clear_features(self) -> None:
        self._connection.execute("DELETE FROM descriptions")

    def fitted(self, stage: str) -> State | None:
        """What `set_fitted` stored for a stage, if anything."""
        row = self._connection.execute(
            "SELECT array FROM fitted WHERE name = ?", (stage,)
        ).fetchone()
        if row is None:
            return None
        names, *arrays = packing.unpack(row[0], stage)
        return dict(zip(names.tolist(), arrays, strict=True))

    def has_fitted(self, stage: str) -> bool:
        return any(self._connection.execute("SELECT 1 FROM fitted WHERE name = ?", (stage,)))

    def set_fitted(self, stage: str, state: State) -> None:
        packed = packing.pack([np.array(list(state), str), *state.values()], stage)
        self._connection.execute("INSERT OR REPLACE INTO fitted VALUES (?, ?)", (stage, packed))

    def clear_fitted(self, *but: str) -> None:
        """Drop the templates, and what was fitted by all stages `but` these."""
        kept = ", ".join("?" * len(but))
        self._connection.execute(f"DELETE FROM fitted WHERE name NOT IN ({kept})", but)
        self._connection.execute("DELETE FROM templates")

    def templates(self) -> Iterator[tuple[str, Array]]:
        """Everyone's (looks, k) templates. Someone who has no usable walk has no looks."""
        # Read as bytes: a damaged label need not be text any more.
        query = "SELECT CAST(label AS BLOB), CAST(numbers AS BLOB) FROM templates ORDER BY label"
        for label, numbers in self._connection.execute(query):
            name = (label or b"").decode(errors="replace")
            yield name, packing.unpack(numbers, name)[0]

    def set_template(self, label: str, template: Array) -> None:
        packed = packing.pack([template], label)
        self._connection.execute("INSERT INTO templates VALUES (?, ?)", (label, packed))

    def drop_template(self, label: str) -> None:
        self._connection.execute("DELETE FROM templates WHERE label = ?", (label,))

    def without_template(self) -> list[str]:
        query = "SELECT label FROM walks EXCEPT SELECT label FROM templates"
        return [label for (label,) in self._connection.execute(query)]

    def thumbnails(self) -> dict[int, bytes]:
        """Each walk's small picture, by walk. One that is damaged is left out."""
        found, query = {}, "SELECT id, digest, picture FROM walks JOIN thumbnails ON walk = id"
        for walk, digest, picture in self._connection.execute(query):
            with suppress(packing.DamageError):
                found[walk] = packing.unpack(picture, digest)[0].tobytes()
        return found

    def set_thumbnail(self, walk: int, digest: str, picture: bytes) -> None:
        packed = packing.pack([np.frombuffer(picture, np.uint8)], digest)
        self._connection.execute("INSERT OR REPLACE INTO thumbnails VALUES (?, ?)", (walk, packed))
