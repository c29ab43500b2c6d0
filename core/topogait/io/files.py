"""Paths, and writing files so that nothing is lost to a crash, a full disk or a slip."""

import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path


@contextmanager
def draft_beside(path: Path) -> Iterator[Path]:
    """A new, empty file next to `path`, private to its owner, and deleted afterwards."""
    try:
        handle, name = tempfile.mkstemp(path.suffix, ".draft-", path.parent)
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(path)) from error
    os.close(handle)
    try:
        yield Path(name)
    finally:
        Path(name).unlink(missing_ok=True)


@contextmanager
def replacing(path: str | os.PathLike[str], *, durable: bool = True) -> Iterator[Path]:
    """A draft that takes the place of `path` once it is written without error.

    Unless `durable`, a power cut may leave the file damaged, which a cache can afford.
    """
    target = Path(path).resolve()
    if target.exists() and not target.is_file():
        raise OSError(0, "is not an ordinary file", os.fspath(path))
    with draft_beside(target) as draft:
        yield draft
        if durable:
            with draft.open("r+b") as file:
                os.fsync(file.fileno())
        draft.replace(target)


def from_folder(folder: Path, typed: str | Path) -> Path:
    """A path as a user typed it in a file in `folder`."""
    return folder / os.path.expanduser(typed)  # noqa: PTH111 (Path raises for an unknown ~name)
