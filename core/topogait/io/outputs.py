"""Keeps a slip in an output's name from destroying a user's file."""

import os
import zipfile
from collections.abc import Callable, Sequence
from pathlib import Path

from topogait.errors import UsageError


def check_output(
    out: str | os.PathLike[str], suffixes: Sequence[str], is_earlier_output: Callable[[Path], bool]
) -> None:
    """Raise `UsageError` unless `out` has a right suffix, and is new or an earlier output."""
    path = Path(out)
    if path.suffix.lower() not in suffixes:
        raise UsageError(f"{out}: the output's name must end in {' or '.join(suffixes)}")
    if path.is_file() and path.stat().st_size and not is_earlier_output(path):
        raise UsageError(f"{out}: holds something else; choose another name for the output")


def holds_array(name: str, path: Path) -> bool:
    """Whether an ``.npz`` file has an array of that name."""
    return zipfile.is_zipfile(path) and zipfile.Path(path, f"{name}.npy").exists()
