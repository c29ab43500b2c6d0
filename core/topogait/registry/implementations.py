"""What is known about one plugin class: its options, its parts and its docs."""

import inspect
from functools import cache
from typing import Any, get_args

import attrs

from topogait.protocols import STAGES
from topogait.values.fitted import Arrays


@attrs.frozen
class Option:
    """One recipe option. Its `default` is `attrs.NOTHING` if it must be given."""

    owner: type
    name: str
    annotation: Any
    default: Any

    @property
    def summary(self) -> str:
        """Its entry in the numpydoc docstring of its class, or of a base."""
        return _option_summaries(self.owner).get(self.name, "")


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
    """The fields of an attrs class that a recipe may set."""
    parts = parts_of(cls)
    return {
        field.name: Option(cls, field.name, field.type, _default(field))
        for field in attrs.fields(attrs.resolve_types(cls))
        if field.init and field.name not in parts
    }


def parts_of(cls: type) -> list[str]:
    """The stages that a plugin is composed of, which are fields named and typed after them."""
    fields = attrs.fields(attrs.resolve_types(cls))
    return [field.name for field in fields if STAGES.get(field.name, ...) is field.type]


def fitted_options(cls: type) -> list[str]:
    """The options that hold `Arrays`."""
    options = options_of(cls).values()
    return [o.name for o in options if Arrays in (o.annotation, *get_args(o.annotation))]


@cache
def _option_summaries(cls: type) -> dict[str, str]:
    from docstring_parser import numpydoc

    return {
        name.strip(): " ".join((entry.description or "").split())
        for owner in reversed(cls.__mro__[:-1])
        for entry in numpydoc.parse(inspect.getdoc(owner) or "").params
        for name in entry.arg_name.split(",")
    }


def _default(field: Any) -> Any:
    return field.default.factory() if hasattr(field.default, "factory") else field.default
