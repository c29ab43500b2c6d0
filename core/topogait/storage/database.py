"""The SQLite file: its format, its creation, and transactions on it."""

import os
import sqlite3
from collections.abc import Iterator, Mapping
from contextlib import closing, contextmanager, suppress
from pathlib import Path

from topogait.errors import StoreError
from topogait.io.files import draft_beside

FORMAT_VERSION = 1
APPLICATION_ID = int.from_bytes(b"TGAI", "big")

_LOCK_PATIENCE_S = 900

# `meta` and `walks` are the data. The other tables are caches that can be made again from them.
_SCHEMA = f"""
PRAGMA page_size = 16384;
PRAGMA application_id = {APPLICATION_ID};
PRAGMA user_version = {FORMAT_VERSION};
CREATE TABLE meta (key TEXT PRIMARY KEY, value TEXT NOT NULL);
CREATE TABLE walks (
    id INTEGER PRIMARY KEY,
    label TEXT NOT NULL,
    subject TEXT,
    digest TEXT NOT NULL UNIQUE,
    silhouettes BLOB NOT NULL
);
CREATE INDEX walks_by_label ON walks (label);
CREATE TABLE descriptions (walk INTEGER PRIMARY KEY, arrays BLOB NOT NULL);
CREATE TABLE fitted (name TEXT PRIMARY KEY, array BLOB NOT NULL);
CREATE TABLE templates (label TEXT PRIMARY KEY, numbers BLOB NOT NULL);
"""


def create(path: Path, meta: Mapping[str, str]) -> None:
    """Make the file, whole or not at all. If someone else just made it, theirs stays."""
    try:
        with draft_beside(path) as draft:
            with closing(sqlite3.connect(draft)) as connection, connection:
                connection.executescript(_SCHEMA)
                connection.executemany("INSERT INTO meta VALUES (?, ?)", meta.items())
            with suppress(FileExistsError):
                _publish(draft, path)
    except (OSError, sqlite3.Error) as error:
        cause = error.strerror if isinstance(error, OSError) else error
        raise StoreError(f"{path}: cannot be created: {cause}") from error


def _publish(draft: Path, path: Path) -> None:
    try:
        os.link(draft, path)  # unlike a rename, never replaces a file
    except OSError:
        if path.exists():
            raise
        draft.rename(path)  # a file system without links, as on a memory stick


@contextmanager
def connect(path: Path, kind: str) -> Iterator[sqlite3.Connection]:
    """Open an existing gallery or model, and turn SQLite's errors into `StoreError`."""
    _check_header(path, kind)
    address = f"{path.absolute().as_uri()}?mode=rw"
    try:
        opened = sqlite3.connect(address, _LOCK_PATIENCE_S, isolation_level=None, uri=True)
        with closing(opened) as connection:
            connection.execute("PRAGMA secure_delete = ON")
            connection.execute("PRAGMA trusted_schema = OFF")
            (version,) = connection.execute("PRAGMA user_version").fetchone()
            if version > FORMAT_VERSION:
                raise StoreError(
                    f"{path}: is in format {version}, from a newer topogait; "
                    f"this one reads up to format {FORMAT_VERSION}"
                )
            if (found := get_meta(connection, "kind")) != kind:
                raise StoreError(f"{path}: is a {found}, not a {kind}")
            yield connection
    except sqlite3.Error as error:
        raise StoreError(f"{path}: {error}") from error


@contextmanager
def transaction(path: Path, kind: str, *, write: bool = False) -> Iterator[sqlite3.Connection]:
    """One view of the file. Changes take effect together at the end, or not at all."""
    with connect(path, kind) as connection:
        connection.execute("BEGIN IMMEDIATE" if write else "BEGIN")
        yield connection
        if connection.total_changes:
            set_meta(connection, "revision", os.urandom(8).hex())
        connection.execute("COMMIT")


def get_meta(connection: sqlite3.Connection, key: str) -> str:
    """One of the file's own settings, or the empty string."""
    row = connection.execute("SELECT value FROM meta WHERE key = ?", (key,)).fetchone()
    return str(row[0]) if row else ""


def set_meta(connection: sqlite3.Connection, key: str, value: str) -> None:
    """Store one of the file's own settings."""
    connection.execute("INSERT OR REPLACE INTO meta VALUES (?, ?)", (key, value))


def _check_header(path: Path, kind: str) -> None:
    if not path.exists():
        raise StoreError(f"{path}: no such {kind}")
    # Immutable, so that SQLite neither locks someone else's database nor replays its journal.
    address = f"{path.absolute().as_uri()}?immutable=1"
    if path.is_file():
        try:
            with closing(sqlite3.connect(address, uri=True)) as connection:
                # Lets the header be read while a writer is changing the file's length.
                connection.execute("PRAGMA writable_schema = ON")
                if connection.execute("PRAGMA application_id").fetchone() == (APPLICATION_ID,):
                    return
        except sqlite3.OperationalError as error:
            raise StoreError(f"{path}: {error}") from error
        except sqlite3.DatabaseError:
            pass
    raise StoreError(f"{path}: is not a topogait {kind}")
