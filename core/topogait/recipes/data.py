"""The ``data`` section of an experiment's recipe."""

from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import Any, Self, TypeAlias

from attrs import Factory, evolve, frozen

from topogait.errors import RecipeError
from topogait.recipes import text
from topogait.recipes.options import Setting, build
from topogait.registry.registry import Registry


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
        A text file with a line for each video: its name, then its passes, as in ``1-75, 152-225``.
    subjects
        A CSV file with a ``subject`` column, whose other columns become fields.
    partition
        OpenGait's JSON file of ``TRAIN_SET`` and ``TEST_SET``. It sets the field ``set`` and,
        if it has a ``PROBE_SET``, the field ``role``.
    only
        Keep the walks whose fields have these values. ``001..020`` is a range, and ``*`` any text.
    exclude
        Leave out the walks that have any of these values.
    validation
        The people on whom a sweep's variants are compared. Only the best is then tested, on the
        other people.
    """

    layout: str | None = None
    pattern: str | None = None
    manifest: str | None = None
    passes: str | None = None
    subjects: str | None = None
    partition: str | None = None
    only: dict[str, tuple[str, ...]] = Factory(dict)
    exclude: dict[str, tuple[str, ...]] = Factory(dict)
    validation: dict[str, tuple[str, ...]] = Factory(dict)

    def laid_out(self, registry: Registry) -> Self:
        """With its layout's values for the options that are not given."""
        known = layouts(registry)
        if self.layout is not None and self.layout not in known:
            raise ValueError(f"no layout is named {self.layout!r}; choose from {', '.join(known)}")
        if not (self.layout or self.pattern or self.manifest):
            raise ValueError(f"give a pattern, a manifest or a layout: {', '.join(known)}")
        values = known.get(self.layout or "", {})
        return evolve(self, **{k: v for k, v in values.items() if not getattr(self, k)})


DataLike: TypeAlias = str | Mapping[str, Any] | DataSection


def data_section(data: DataLike, registry: Registry) -> DataSection:
    """The checked section for a layout's name, a pattern, or options as a recipe gives them."""
    if isinstance(data, str):
        data = {"pattern" if "{" in data else "layout": data}
    if not isinstance(data, DataSection):
        settings = {name: Setting(value, "data", Path()) for name, value in data.items()}
        data = build(DataSection, "data", settings, "data")
    try:
        return data.laid_out(registry)
    except ValueError as error:
        raise RecipeError(str(error)) from error


@cache
def layouts(registry: Registry) -> dict[str, dict[str, Any]]:
    """The layouts that plugins offer, by name."""
    documents = (text.parse(path.read_bytes(), path.name) for path in registry.layouts)
    return {name: layout for document in documents for name, layout in document.items()}
