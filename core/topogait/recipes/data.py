"""The ``data`` section of an experiment's recipe."""

from functools import cache
from pathlib import Path
from typing import Any

from attrs import Factory, frozen

from topogait.recipes import text


@frozen
class DataSection:
    """Where the walks lie under the data folder, and what is known of each.

    Parameters
    ----------
    layout
        A bundled set of values for the options below.
    pattern
        The path of a walk, with fields in braces, such as ``{subject}/{walk}``.
    manifest
        A CSV file with a ``path`` column and one for each field, in place of a pattern.
    passes
        A list of the passes in each video, in the form of KTH's ``00sequences.txt``.
    subjects
        A CSV file with a ``subject`` column, whose other columns become fields.
    partition
        OpenGait's JSON file of ``TRAIN_SET`` and ``TEST_SET``. It sets the field ``set``.
    only
        Keep the walks whose fields have these values.
    exclude
        Leave out the walks that have any of these values.
    """

    layout: str | None = None
    pattern: str | None = None
    manifest: str | None = None
    passes: str | None = None
    subjects: str | None = None
    partition: str | None = None
    only: dict[str, tuple[str, ...]] = Factory(dict)
    exclude: dict[str, tuple[str, ...]] = Factory(dict)

    def __attrs_post_init__(self) -> None:
        if self.layout is not None and self.layout not in layouts():
            raise ValueError(
                f"no layout is named {self.layout!r}; choose from {', '.join(layouts())}"
            )
        if not (self.layout or self.pattern or self.manifest):
            raise ValueError(f"give a pattern, a manifest or a layout: {', '.join(layouts())}")

    def option(self, name: str) -> str | None:
        """An option's own value, or else its layout's."""
        return getattr(self, name) or layouts().get(self.layout or "", {}).get(name)


@cache
def layouts() -> dict[str, dict[str, Any]]:
    """The bundled layouts by name."""
    path = Path(__file__).with_name("layouts.yaml")
    return dict(text.parse(path.read_bytes(), path.name))
