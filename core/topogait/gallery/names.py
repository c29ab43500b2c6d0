"""Which of a gallery's names is meant by one that was typed."""

import logging
import unicodedata
from collections.abc import Iterable
from pathlib import Path

from topogait.errors import UsageError
from topogait.values.names import name_key

_log = logging.getLogger(__name__)


class Names:
    """The names in a gallery. Those that differ only in case or spacing are one."""

    def __init__(self, path: Path, names: Iterable[str]) -> None:
        self._path = path
        self._alike: dict[str, list[str]] = {}
        for name in names:
            self._alike.setdefault(name_key(name), []).append(name)

    def find(self, typed: str) -> str:
        """The enrolled name. Raises `UsageError` if there is none, or if it could be either."""
        typed = unicodedata.normalize("NFC", typed.strip())
        alike = self._alike.get(name_key(typed), [])
        if not alike:
            raise UsageError(f"{self._path}: nobody named {typed!r} is enrolled")
        if len(alike) > 1 and typed not in alike:
            raise UsageError(f"{self._path}: holds {_both(alike)}; spell it as one of them")
        return typed if typed in alike else alike[0]

    def find_or_add(self, name: str) -> str:
        """The enrolled name, or else `name` itself."""
        self._alike.setdefault(name_key(name), [name])
        return self.find(name)

    def report_doubles(self) -> None:
        """Give notice of names that today's enrolment would have made one."""
        for alike in self._alike.values():
            if len(alike) > 1:
                _log.warning(
                    "%s: holds %s, which differ only in case or spacing; they stay apart.",
                    self._path,
                    _both(alike),
                )


def _both(names: list[str]) -> str:
    return " and ".join(map(repr, names))
