"""Paths, and writing files so that nothing is lost to a crash, a full disk or a slip."""

import os
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from topogait.errors import UsageError

STORE_MARK = b"TGAI"
"""SQLite's application id in a gallery or model, at byte 68 of the file."""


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


def refuse_overwriting(out: str | os.PathLike[str], inputs: Iterable[object] = ()) -> None:
    """Raise `UsageError` if an output would replace a gallery, a model or one of the inputs."""
    if not Path(out).is_file():
        return
    with Path(out).open("rb") as file:
        if file.read(72)[68:] == STORE_MARK:
            raise UsageError(f"{out}: is a gallery or model; choose another name for the output")
    for each in inputs:
        if isinstance(each, str | os.PathLike) and Path(each).exists() and Path(each).samefile(out):
            raise UsageError(f"{out}: is also an input; choose another name for the output")


def from_folder(folder: Path, typed: str | Path) -> Path:
    """A path as a user typed it in a file in `folder`."""
    return folder / os.path.expanduser(typed)  # noqa: PTH111 (Path raises for an unknown ~name)
