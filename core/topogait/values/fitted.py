"""What a stage has fitted, in a form that files and galleries can keep."""

import io
import json
import zipfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from functools import cached_property
from hashlib import sha256
from pathlib import Path
from typing import Any, Self

import numpy as np
from attrs import Factory, field, frozen

from topogait.errors import RecipeError
from topogait.values.arrays import Array

MADE_WITH = "made with"
"""The name under which arrays record the stages whose signatures they suit."""


@frozen(eq=False)
class Arrays:
    """Named arrays in an ``.npz`` file, each read on first use.

    A stage keeps what it has fitted in an option of this type. In a recipe that option is a
    file's path, and a gallery or model keeps its own copy.

    Parameters
    ----------
    source
        The file, or its content.

    Examples
    --------
    >>> Arrays.of({"mean": np.zeros(3)})["mean"].shape
    (3,)
    """

    source: Path | bytes = field(repr=False)
    _read: dict[str, Array] = field(init=False, default=Factory(dict), repr=False)

    @classmethod
    def of(cls, arrays: Mapping[str, Any]) -> Self:
        """Hold `arrays` in memory."""
        content = io.BytesIO()
        np.savez(content, allow_pickle=False, **arrays)
        return cls(content.getvalue())

    def __getitem__(self, name: str) -> Array:
        if name not in self._read:
            with self._opened() as file:
                self._read[name] = file[name]
        return self._read[name]

    def __reduce__(self) -> tuple[type, tuple[Path | bytes]]:
        return type(self), (self.source,)

    def keys(self) -> list[str]:
        """The arrays' names."""
        with self._opened() as file:
            return list(file.files)

    @property
    def content(self) -> bytes:
        """The file's bytes."""
        with self._opened():
            return self.source if isinstance(self.source, bytes) else self.source.read_bytes()

    @cached_property
    def digest(self) -> str:
        """Changes with any number. It is read from the archive's own checksums."""
        with self._opened() as file:
            entries = sorted((item.filename, item.CRC) for item in file.zip.infolist())
        return sha256(repr(entries).encode()).hexdigest()

    @cached_property
    def made_with(self) -> dict[str, Any]:
        """The recipe keys whose signatures these suit, or nothing if they suit any."""
        return json.loads(str(self[MADE_WITH])) if MADE_WITH in self.keys() else {}

    def stamped(self, stages: Mapping[str, Any]) -> Self:
        """A copy with `stages` as its `made_with`."""
        return self.of({**self, MADE_WITH: json.dumps(stages)})

    @contextmanager
    def _opened(self) -> Iterator[Any]:
        source = self.source
        name = "the stored arrays" if isinstance(source, bytes) else source
        try:
            stream = io.BytesIO(source) if isinstance(source, bytes) else source.open("rb")
            with stream, np.lib.npyio.NpzFile(stream) as file:
                yield file
        except OSError as error:
            raise RecipeError(f"{name}: {error.strerror}") from error
        except (ValueError, KeyError, zipfile.BadZipFile) as error:
            raise RecipeError(f"{name}: is not a whole file from 'topogait learn'") from error
