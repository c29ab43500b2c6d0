"""The SQLite file: its creation, its locks, and transactions on it."""

import logging
import os
import sqlite3
import threading
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path, PurePath
from typing import Any, Literal, Self

from topogait.errors import StoreError
from topogait.io.files import draft_beside, replacing
from topogait.storage import schema
from topogait.storage.tables import Tables

Access = Literal["read", "write", "cache"]
"""``cache`` writes only what can be made again, and so can do that in memory."""

_LOCK_PATIENCE_S, _LOCK_NOTICE_S, _LOCK_POLL_S = 900, 2.0, 0.2

_log = logging.getLogger(__name__)


class _Connection(sqlite3.Connection):
    """Waits for a lock in short turns, since SQLite's own wait is deaf to Ctrl-C."""

    path: Path

    def execute(self, *arguments: Any) -> sqlite3.Cursor:
        start_s, has_told = time.monotonic(), False
        while True:
            try:
                return super().execute(*arguments)
            except sqlite3.OperationalError as error:
                waited_s = time.monotonic() - start_s
                if error.sqlite_errorcode != sqlite3.SQLITE_BUSY or waited_s > _LOCK_PATIENCE_S:
                    raise
                if waited_s > _LOCK_NOTICE_S and not has_told:
                    _log.warning("%s: is locked by another process; waiting.", self.path)
                    has_told = True


class Database:
    """A gallery's or a model's file. It is open only during a transaction."""

    def __init__(self, path: Path, kind: str) -> None:
        self.path, self.kind = path, kind
        self._memory: sqlite3.Connection | None = None
        self._copied: tuple[int, int] | None = None  # the file's time and size when it was copied
        self._turn = threading.RLock()

    def __reduce__(self) -> tuple[type, tuple[Path, str]]:
        return type(self), (self.path, self.kind)

    @classmethod
    def blank(cls, path: Path, kind: str) -> Self:
        """A new one that lives in memory, until `publish` or `replace` puts it at `path`."""
        database = cls(path, kind)
        database._memory = _in_memory()
        database._memory.executescript(schema.SCHEMA)
        Tables(database._memory).set_meta("kind", kind)
        return database

    @property
    def exists(self) -> bool:
        """Whether there is anything to open."""
        return self._memory is not None or self.path.exists()

    def publish(self) -> bool:
        """Make the file, whole or not at all. If someone else just made it, theirs stays."""
        try:
            with draft_beside(self.path) as draft:
                self._copy_to(draft)
                try:
                    os.link(draft, self.path)  # unlike a rename, never replaces a file
                except OSError:
                    if self.path.exists():
                        return False
                    draft.rename(self.path)  # a file system without links, as on a memory stick
        except OSError as error:
            raise StoreError(f"{self.path}: cannot be created: {error.strerror}") from error
        return True

    def replace(self) -> None:
        """Make the file, in place of any that is there."""
        with replacing(self.path) as draft:
            self._copy_to(draft)

    @contextmanager
    def transaction(self, access: Access = "read") -> Iterator[Tables]:
        """One view of the file. Changes take effect together at the end, or not at all."""
        with self._connected(access) as connection, _transaction(connection, access != "read"):
            changes, tables = connection.total_changes, Tables(connection)
            yield tables
            if connection.total_changes > changes:
                tables.touch()

    def scrub(self) -> None:
        """Deleted pages are zeroed, but moving rows between pages may have left copies behind."""
        with self._connected("write") as connection:
            connection.execute("VACUUM")

    @contextmanager
    def _connected(self, access: Access) -> Iterator[sqlite3.Connection]:
        try:
            if self._copied and (access == "write" or self._copied != self._stamp()):
                self._memory = self._copied = None
            if self._memory is None:
                with closing(self._open()) as connection:
                    is_old = _version(connection) < schema.FORMAT_VERSION
                    if access == "write" or self._is_writable or (access == "read" and not is_old):
                        self._migrate(connection)
                        yield connection
                        return
                    with _transaction(connection, write=False):
                        _version(connection)  # takes the lock, as `backup` would wait in silence
                        connection.backup(memory := _in_memory())
                    self._migrate(memory)
                    self._memory, self._copied = memory, self._stamp()
            with self._turn:
                yield self._memory
        except sqlite3.Error as error:
            raise StoreError(f"{self.path}: {error}") from error

    def _open(self) -> sqlite3.Connection:
        self._check_header()
        address = f"{sqlite_uri(self.path.absolute())}?mode=rw"
        connection = sqlite3.connect(
            address, timeout=_LOCK_POLL_S, isolation_level=None, uri=True, factory=_Connection
        )
        connection.path = self.path
        connection.execute("PRAGMA secure_delete = ON")
        connection.execute("PRAGMA trusted_schema = OFF")
        if (version := _version(connection)) > schema.FORMAT_VERSION:
            raise StoreError(
                f"{self.path}: is in format {version}, from a newer topogait; "
                f"this one reads up to format {schema.FORMAT_VERSION}"
            )
        if (found := Tables(connection).meta("kind")) != self.kind:
            raise StoreError(f"{self.path}: is a {found}, not a {self.kind}")
        return connection

    def _migrate(self, connection: sqlite3.Connection) -> None:
        if _version(connection) < schema.FORMAT_VERSION:
            with _transaction(connection, write=True):
                if _version(connection) < schema.FORMAT_VERSION:  # unless another process was first
                    schema.migrate(connection, self.path)

    def _check_header(self) -> None:
        if not self.path.exists():
            raise StoreError(f"{self.path}: no such {self.kind}")
        # Immutable, so that SQLite neither locks someone else's database nor replays its journal.
        address = f"{sqlite_uri(self.path.absolute())}?immutable=1"
        if self.path.is_file():
            try:
                with closing(sqlite3.connect(address, uri=True)) as connection:
                    # Lets the header be read while a writer is changing the file's length.
                    connection.execute("PRAGMA writable_schema = ON")
                    (found,) = connection.execute("PRAGMA application_id").fetchone()
                if found == schema.APPLICATION_ID:
                    return
            except sqlite3.OperationalError:
                raise
            except sqlite3.DatabaseError:
                pass
        raise StoreError(f"{self.path}: is not a topogait {self.kind}")

    def _copy_to(self, draft: Path) -> None:
        try:
            with self._connected("read") as memory, closing(sqlite3.connect(draft)) as file:
                memory.backup(file)
        except sqlite3.Error as error:
            raise StoreError(f"{self.path}: cannot be written: {error}") from error

    @property
    def _is_writable(self) -> bool:
        # The journal goes beside the file. The mode is heeded too, though root need not.
        may_write = all(os.access(each, os.W_OK) for each in (self.path, self.path.parent))
        return may_write and bool(self.path.stat().st_mode & 0o222)

    def _stamp(self) -> tuple[int, int]:
        status = self.path.stat()
        return status.st_mtime_ns, status.st_size


def sqlite_uri(path: PurePath) -> str:
    """An absolute path as SQLite takes it: a network share's host goes into the path."""
    rest = path.as_uri().removeprefix("file://")
    return f"file://{rest}" if rest.startswith("/") else f"file:////{rest}"


def _in_memory() -> sqlite3.Connection:
    return sqlite3.connect(":memory:", isolation_level=None, check_same_thread=False)


def _version(connection: sqlite3.Connection) -> int:
    return int(connection.execute("PRAGMA user_version").fetchone()[0])


@contextmanager
def _transaction(connection: sqlite3.Connection, write: bool) -> Iterator[None]:
    connection.execute("BEGIN IMMEDIATE" if write else "BEGIN")
    try:
        yield
        connection.execute("COMMIT")
    finally:
        connection.rollback()
