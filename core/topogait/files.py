"""Writing files so that a crash or a full disk leaves the old one whole."""

import os
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from topogait.errors import UsageError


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


def refuse_overwriting(out: str | os.PathLike[str], inputs: Iterable[object]) -> None:
    """Raise `UsageError` if an output would take the place of one of a command's own inputs."""
    for each in inputs if Path(out).exists() else ():
        if isinstance(each, str | os.PathLike) and Path(each).exists() and Path(each).samefile(out):
            raise UsageError(f"{out}: is also an input; choose another name for the output")
