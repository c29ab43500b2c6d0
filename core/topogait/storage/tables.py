"""The rows that are a file's data: its settings, its walks, its arrays and its cameras."""

import os
import sqlite3
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from attrs import frozen

from topogait.storage import packing
from topogait.storage.caches import Caches
from topogait.values.arrays import Array
from topogait.values.fitted import Arrays
from topogait.values.walks import Walk


class WalkRow(NamedTuple):
    """A stored walk, without its silhouettes."""

    id: int
    label: str
    subject: str | None
    digest: str


@frozen
class PackedWalk:
    """A walk that is ready to be stored, with its features unless they must wait for a fit."""

    digest: str
    silhouettes: bytes
    features: bytes | None


@frozen
class Tables:
    """A file's tables, within one transaction."""

    _connection: sqlite3.Connection

    @property
    def caches(self) -> Caches:
        return Caches(self._connection)

    def meta(self, key: str) -> str:
        """One of the file's own settings, or the empty string."""
        row = self._connection.execute("SELECT value FROM meta WHERE key = ?", (key,)).fetchone()
        return str(row[0]) if row else ""

    def set_meta(self, key: str, value: str) -> None:
        self._connection.execute("INSERT OR REPLACE INTO meta VALUES (?, ?)", (key, value))

    def touch(self) -> None:
        """Tell readers that what they have loaded is out of date."""
        self.set_meta("revision", os.urandom(8).hex())

    def counts(self) -> dict[str, int]:
        """How many walks each label has."""
        return dict(self._connection.execute("SELECT label, count(*) FROM walks GROUP BY label"))

    def walks(self, label: str | None = None) -> list[WalkRow]:
        """All walks or a label's, in an order that does not depend on their arrival."""
        where, values = ("", ()) if label is None else ("WHERE label = ?", (label,))
        query = f"SELECT id, label, subject, digest FROM walks {where} ORDER BY digest"
        return list(map(WalkRow._make, self._connection.execute(query, values)))

    def label_of(self, digest: str) -> str | None:
        """Under which label these very silhouettes are filed, if any."""
        rows = self._connection.execute("SELECT label FROM walks WHERE digest = ?", (digest,))
        return next((label for (label,) in rows), None)

    def silhouettes(self, row: WalkRow) -> bytes:
        query = "SELECT silhouettes FROM walks WHERE id = ?"
        return self._connection.execute(query, (row.id,)).fetchone()[0]  # type: ignore[no-any-return]

    def walk(self, row: WalkRow) -> Walk | None:
        """A stored walk, unless its silhouettes are damaged."""
        try:
            return packing.unpack_walk(self.silhouettes(row))
        except ValueError:
            return None

    def insert(self, walk: PackedWalk, label: str, subject: str | None = None) -> WalkRow:
        query = "INSERT INTO walks VALUES (NULL, ?, ?, ?, ?)"
        added = self._connection.execute(query, (label, subject, walk.digest, walk.silhouettes))
        row = WalkRow(added.lastrowid or 0, label, subject, walk.digest)
        if walk.features is not None:
            self.caches.set_features(row.id, walk.features)
        self.caches.drop_template(label)
        return row

    def delete(self, rows: Iterable[WalkRow]) -> None:
        for row in rows:
            self._connection.execute("DELETE FROM walks WHERE id = ?", (row.id,))
            self._connection.execute("DELETE FROM descriptions WHERE walk = ?", (row.id,))
            self._connection.execute("DELETE FROM thumbnails WHERE walk = ?", (row.id,))
            self.caches.drop_template(row.label)

    def arrays(self) -> dict[str, Arrays]:
        """The file's own copies of the arrays that its recipe's options were given."""
        rows = self._connection.execute("SELECT option, content FROM arrays")
        return {option: Arrays(content) for option, content in rows}

    def set_arrays(self, arrays: Mapping[str, Arrays]) -> None:
        self._connection.execute("DELETE FROM arrays")
        rows = [(option, each.content) for option, each in arrays.items()]
        self._connection.executemany("INSERT INTO arrays VALUES (?, ?)", rows)

    def cameras(self) -> dict[str, str]:
        """For each adapted camera, the stages whose signatures its mean is of."""
        return dict(self._connection.execute("SELECT name, made_with FROM cameras"))

    def camera(self, name: str) -> list[Array]:
        query = "SELECT arrays FROM cameras WHERE name = ?"
        return packing.unpack(self._connection.execute(query, (name,)).fetchone()[0], name)

    def set_camera(self, name: str, made_with: str, arrays: Iterable[Array]) -> None:
        row = (name, made_with, packing.pack(arrays, name))
        self._connection.execute("INSERT OR REPLACE INTO cameras VALUES (?, ?, ?)", row)
