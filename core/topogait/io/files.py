"""Paths, and writing files so that nothing is lost to a crash, a full disk or a slip."""

import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

DRAFT_SUFFIX = ".topogait-draft"
"""Ends the name of a folder in which a file is being written."""

_LOCK = "lock"


@contextmanager
def draft_beside(path: Path) -> Iterator[Path]:
    """A new, empty file in a private folder next to `path`, which is deleted afterwards.

    The folder of a killed process is in plain sight, and the next draft beside it removes it.
    """
    from filelock import FileLock

    _remove_abandoned_drafts(path.parent)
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


@contextmanager
def replacing(path: str | os.PathLike[str]) -> Iterator[Path]:
    """A draft that takes the place of `path` once it is written without error."""
    target = Path(path).resolve()
    if target.exists() and not target.is_file():
        raise OSError(0, "is not an ordinary file", os.fspath(path))
    with draft_beside(target) as draft:
        yield draft
        with draft.open("r+b") as file:
            os.fsync(file.fileno())
        draft.replace(target)


def from_folder(folder: Path, typed: str | Path) -> Path:
    """A path as a user typed it in a file in `folder`."""
    return folder / os.path.expanduser(typed)  # noqa: PTH111 (Path raises for an unknown ~name)


def _remove_abandoned_drafts(parent: Path) -> None:
    from filelock import FileLock

    # A folder with no draft in it yet may be about to be locked.
    for folder in {draft.parent for draft in parent.glob(f"*{DRAFT_SUFFIX}/draft*")}:
        with suppress(OSError):  # still being written, or somebody else's
            with FileLock(folder / _LOCK, timeout=0):
                pass
            shutil.rmtree(folder)
