"""Paths, and writing files so that nothing is lost to a crash, a full disk or a slip."""

import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path

DRAFT_SUFFIX = ".topogait-draft"
"""Ends the name of a folder in which a file is being written."""

_LOCK = "lock"


@contextmanager
def draft_beside(path: Path) -> Iterator[Path]:
    """A new, empty file in a private folder next to `path`, which is deleted afterwards.

    The folder of a killed process is in plain sight, and the next draft beside it removes it.
    """
    _remove_abandoned_drafts(path.parent)
    with _draft(path) as draft:
        yield draft


@contextmanager
def replacing(path: str | os.PathLike[str], *, durable: bool = True) -> Iterator[Path]:
    """A draft that takes the place of `path` once it is written without error.

    Unless `durable`, a power cut may leave the file damaged, which a cache can afford.
    """
    target = Path(path).resolve()
    if target.exists() and not target.is_file():
        raise OSError(0, "is not an ordinary file", os.fspath(path))
    # A cache's folder is too long to be listed again for each entry.
    (_remove_abandoned_drafts if durable else _remove_abandoned_drafts_once)(target.parent)
    with _draft(target) as draft:
        yield draft
        if durable:
            with draft.open("r+b") as file:
                os.fsync(file.fileno())
        draft.replace(target)


def from_folder(folder: Path, typed: str | Path) -> Path:
    """A path as a user typed it in a file in `folder`."""
    return folder / os.path.expanduser(typed)  # noqa: PTH111 (Path raises for an unknown ~name)


@contextmanager
def _draft(path: Path) -> Iterator[Path]:
    from filelock import FileLock

    try:
        folder = Path(tempfile.mkdtemp(DRAFT_SUFFIX, f"{path.name[:40]}.", path.parent))
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(path)) from error
    try:
        # The system lifts the lock however the process ends.
        with FileLock(folder / _LOCK, thread_local=False):
            (draft := folder / f"draft{path.suffix}").touch(0o600)
            yield draft
    finally:
        shutil.rmtree(folder, ignore_errors=True)


def _remove_abandoned_drafts(parent: Path) -> None:
    from filelock import FileLock

    # A folder with no draft in it yet may be about to be locked.
    for folder in {draft.parent for draft in parent.glob(f"*{DRAFT_SUFFIX}/draft*")}:
        with suppress(OSError):  # still being written, or somebody else's
            with FileLock(folder / _LOCK, timeout=0):
                pass
            shutil.rmtree(folder)


_remove_abandoned_drafts_once = cache(_remove_abandoned_drafts)
