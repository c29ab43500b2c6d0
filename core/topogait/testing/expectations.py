"""How checks fail."""

from typing import Any

import attrs

from topogait.registry.implementations import fitted_options
from topogait.values.fitted import Arrays


class ConformanceError(AssertionError):
    """A plugin breaks a rule of its protocol."""


def expect(condition: object, rule: str) -> None:
    """Raise with the rule unless it holds. Unlike ``assert``, this survives ``python -O``."""
    if not condition:
        raise ConformanceError(rule)


def expect_fit_in_arrays(unfitted: Any, fitted: Any) -> None:
    """Raise unless a fit has set every option of type `Arrays`, and changed nothing else."""
    expect(type(fitted) is type(unfitted), "fit must return a plugin of the same class")
    before, after = (attrs.asdict(each, recurse=False) for each in (unfitted, fitted))
    for name in fitted_options(type(fitted)):
        expect(isinstance(after.pop(name), Arrays), f"fit must set the option {name}")
    same = all(value is before[name] for name, value in after.items())
    expect(same, "fit must keep all that it learns in options of type Arrays")
