"""The file's format, and the migrations from earlier formats."""

import json
import logging
import sqlite3
from contextlib import suppress
from pathlib import Path
from typing import Any

from topogait.errors import RecipeError
from topogait.storage import packing
from topogait.values.fitted import MADE_WITH, Arrays

FORMAT_VERSION = 2
APPLICATION_ID = int.from_bytes(b"TGAI", "big")

_FORMAT_1 = f"""
PRAGMA page_size = 16384;
PRAGMA application_id = {APPLICATION_ID};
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
_FORMAT_2 = """
CREATE TABLE arrays (option TEXT PRIMARY KEY, content BLOB NOT NULL);
CREATE TABLE cameras (name TEXT PRIMARY KEY, made_with TEXT NOT NULL, arrays BLOB NOT NULL);
CREATE TABLE thumbnails (walk INTEGER PRIMARY KEY, picture BLOB NOT NULL);
PRAGMA user_version = 2;
"""
SCHEMA = _FORMAT_1 + _FORMAT_2
"""`descriptions`, `fitted`, `templates` and `thumbnails` are caches, and the rest is the data."""

_log = logging.getLogger(__name__)


def migrate(connection: sqlite3.Connection, path: Path) -> None:
    """Bring format 1 up to date, within a transaction. Its recipes name that release's plugins."""
    for statement in _FORMAT_2.split(";"):
        connection.execute(statement)
    (text,) = connection.execute("SELECT value FROM meta WHERE key = 'recipe'").fetchone()
    recipe = json.loads(text) | {"encoder": {"use": "topological"}}
    if recipe["matcher"]["use"] == "learned" and (metric := _metric(connection, recipe)):
        connection.execute("INSERT INTO arrays VALUES ('matcher.metric', ?)", (metric,))
        recipe["matcher"]["metric"] = None
    if recipe["vectoriser"]["use"] != "located" or recipe["matcher"]["use"] == "learned":
        recipe["embedder"] = None  # any other takes the default one when it is rebuilt
    if recipe["decider"]["use"] == "calibrated" and recipe["vectoriser"]["use"] == "located":
        recipe["decider"]["margin"] = 0  # format 1 passed over it for this signature
    if list(recipe["aligner"].get("band", (0, 1))) != [0, 1]:
        kept = [each for each in recipe["augmenters"] if each["use"] not in ("coat", "bag", "pace")]
        if kept != recipe["augmenters"]:
            _log.warning("%s: keeps part of the body, so no coat, bag or pace is drawn.", path)
        recipe["augmenters"] = kept
    connection.execute("UPDATE meta SET value = ? WHERE key = 'recipe'", (json.dumps(recipe),))
    connection.execute("DELETE FROM meta WHERE key NOT IN ('kind', 'recipe')")


def _metric(connection: sqlite3.Connection, recipe: dict[str, Any]) -> bytes | None:
    """The file that the recipe names or, if that has moved, what the cache kept of it."""
    with suppress(RecipeError, TypeError):
        return Arrays(Path(recipe["matcher"]["metric"])).content
    with suppress(packing.DamageError):
        rows = connection.execute("SELECT name, array FROM fitted")
        if MADE_WITH in (cached := {name: packing.unpack(array)[0] for name, array in rows}):
            return Arrays.of(cached).content
    return None
