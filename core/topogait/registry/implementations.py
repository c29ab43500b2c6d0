"""What is known about one plugin class: its options, its docs and which code it runs."""

import inspect
import marshal
import re
import sys
from functools import cache
from hashlib import sha256
from pathlib import Path
from typing import Any

import attrs


@attrs.frozen
class Option:
    """One recipe option. Its `default` is `attrs.NOTHING` if it must be given."""

    name: str
    annotation: Any
    default: Any
    summary: str


@attrs.frozen
class Implementation:
    """A plugin class, under the name by which recipes use it."""

    stage: str
    name: str
    cls: type
    package: str

    @property
    def summary(self) -> str:
        """The first paragraph of the class's docstring."""
        return " ".join((inspect.getdoc(self.cls) or "").partition("\n\n")[0].split())

    @property
    def options(self) -> dict[str, Option]:
        return options_of(self.cls)


def options_of(cls: type) -> dict[str, Option]:
    """The fields of an attrs class, with their entries in its numpydoc docstring."""
    entries = re.findall(
        r"^(\w[\w, ]*)(?: :.*)?\n((?: {4}.*\n?)+)", inspect.getdoc(cls) or "", re.M
    )
    docs = {name: " ".join(text.split()) for names, text in entries for name in names.split(", ")}
    return {
        field.name: Option(field.name, field.type, _default(field), docs.get(field.name, ""))
        for field in attrs.fields(attrs.resolve_types(cls))
        if field.init
    }


def _default(field: Any) -> Any:
    return field.default.factory() if hasattr(field.default, "factory") else field.default


@cache
def code_digest(cls: type) -> str:
    """Changes when a class's code may have, so that stale signatures are never trusted.

    A version number would miss the edits of someone who is working on a plugin. This covers the
    source files in the class's folder or, for one from a script or notebook, its methods.
    """
    module = sys.modules.get(cls.__module__)
    digest = sha256(cls.__qualname__.encode())
    if cls.__module__ != "__main__" and (file := getattr(module, "__file__", None)):
        in_package = getattr(module, "__package__", "")
        for path in sorted(Path(file).parent.glob("*.py")) if in_package else [Path(file)]:
            digest.update(path.read_bytes())
    else:
        for name, member in vars(cls).items():
            if inspect.isfunction(member) and not name.startswith("__"):
                digest.update(marshal.dumps(member.__code__, 2))
    return digest.hexdigest()
