"""A cache is used only if it is whole, and was made by today's code."""

import os
import subprocess
import sys

import pytest

from helpers import sql, walk_array
from topogait import Gallery, Pipeline, Recipe
from topogait.storage import code
from topogait.storage.fingerprints import features_fingerprint

PLUGIN = {
    "mine/__init__.py": "",
    "mine/helper.py": "import some_library\nTILT = 1",
    "mine/stages/__init__.py": "",
    "mine/stages/neighbour.py": "",
    "mine/stages/slant.py": "class Slant:\n  def sweeps(self):\n    from ..helper import (\nTILT)",
    "some_library.py": "",
    "some_library-1.0.dist-info/RECORD": "some_library.py,,\n",
}


def printed(script, folder):
    environment = os.environ | {"PYTHONDONTWRITEBYTECODE": "1"}
    script = f"from topogait.storage.code import class_digest\n{script}"
    return subprocess.check_output([sys.executable, "-c", script], cwd=folder, env=environment)


def test_a_digest_follows_imports_and_library_versions_and_nothing_else(tmp_path):
    for name, text in PLUGIN.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(text)

    def digest():
        return printed("from mine.stages.slant import Slant; print(class_digest(Slant))", tmp_path)

    first = digest()
    (tmp_path / "mine/stages/neighbour.py").write_text("# a comment")
    assert digest() == first
    (tmp_path / "mine/helper.py").write_text("import some_library\nTILT = 2")
    assert (second := digest()) != first
    (tmp_path / "some_library-1.0.dist-info").rename(tmp_path / "some_library-1.1.dist-info")
    assert digest() != second


def test_a_scripts_digest_follows_what_its_class_calls(tmp_path):
    script = "{}\nTILT = {}\ndef tilt(): return TILT\nclass A:\n  def f(self): return tilt()\n"
    first, moved, changed = (
        printed(script.format(*edit) + "print(class_digest(A))", tmp_path)
        for edit in (("", 1), ("other = 5\n", 1), ("", 2))
    )
    assert first == moved != changed


@pytest.mark.parametrize(
    ("module", "counts"),
    [
        ("topogait_plugins.shared.ranks", True),
        (Pipeline.__module__, True),
        ("topogait.pipeline.features", True),
        ("topogait_plugins.vectorisers.betti_cuts", False),
        ("topogait.io.video", False),
    ],
)
def test_which_of_our_own_files_features_are_tied_to(module, counts, monkeypatch):
    def fingerprint():
        code.class_digest.cache_clear()
        code.module_digest.cache_clear()
        return features_fingerprint(Recipe.load())

    def edited(name, path, read=code._read):
        digest, imports = read(name, path)
        return digest[::-1] if name == module else digest, imports

    with monkeypatch.context() as patch:
        patch.setattr(code, "_read", edited)
        after = fingerprint()
    assert (fingerprint() != after) == counts


def test_signatures_from_other_code_are_rebuilt_and_never_compared(gallery, caplog):
    caplog.set_level("INFO")
    before = gallery.identify(walk_array(0, 2))
    sql(gallery.path, "UPDATE meta SET value = 'older' WHERE key = 'described_by'")
    assert Gallery(gallery.path).identify(walk_array(0, 2)) == before
    assert "rebuilding" in caplog.text
    assert sql(gallery.path, "SELECT 1 FROM meta WHERE value = 'older'") == []


def test_a_current_gallery_is_only_read(enrolled):
    before = enrolled.path.read_bytes()
    for gallery in (enrolled, Gallery(enrolled.path), enrolled):
        gallery.identify(walk_array(0, 2))
    assert enrolled.path.read_bytes() == before


@pytest.mark.parametrize(
    ("table", "column"), [("templates", "numbers"), ("fitted", "array"), ("descriptions", "arrays")]
)
def test_one_flipped_bit_is_noticed_and_mended(table, column, gallery, caplog):
    before = gallery.identify(walk_array(0, 2))
    for row, content in sql(gallery.path, f"SELECT rowid, {column} FROM {table}"):
        flipped = content[:-9] + bytes([content[-9] ^ 64]) + content[-8:]
        sql(gallery.path, f"UPDATE {table} SET {column} = ? WHERE rowid = ?", flipped, row)
    assert Gallery(gallery.path).identify(walk_array(0, 2)) == before
    assert "damaged" in caplog.text


@pytest.mark.parametrize(
    "damage",
    [
        "DELETE FROM templates WHERE label = 'ada'",
        "UPDATE templates SET label = 'ade' WHERE label = 'ada'",
        "UPDATE templates SET numbers = (SELECT numbers FROM templates WHERE label = 'ada')",
        "DELETE FROM fitted WHERE name = 'matcher'",
        "DELETE FROM descriptions",
    ],
)
def test_rows_that_are_lost_or_misplaced_are_made_again(damage, gallery):
    before = gallery.identify(walk_array(0, 2))
    sql(gallery.path, damage)
    assert Gallery(gallery.path).identify(walk_array(0, 2)) == before
