"""Numbers that differ from person to person, each declared with its spread in the population."""

from typing import Any, TypeVar

import numpy as np
from attrs import field, fields

Traits = TypeVar("Traits")


def trait(mean: float, spread: float, girth: float = 0, sex: float = 0, least: float = -9) -> Any:
    """A field whose default is the population's mean.

    Parameters
    ----------
    mean, spread
        Of the part that is the person's own, which is normal.
    girth, sex
        What it gains with each unit of those two factors, which several traits share.
    least
        Smaller draws are raised to this.
    """
    return field(default=mean, metadata={"gains": (spread, girth, sex), "least": least})


def drawn(
    kind: type[Traits], random: np.random.Generator, girth: float = 0, sex: float = 0
) -> Traits:
    """An attrs class with each `trait` drawn. `sex` runs from -1, a man, to 1, a woman."""
    values = {}
    for item in fields(kind):  # type: ignore[arg-type]
        if item.metadata:
            own, by_girth, by_sex = item.metadata["gains"]
            change = own * min(max(random.normal(), -2.5), 2.5) + by_girth * girth + by_sex * sex
            values[item.name] = float(max(item.default + change, item.metadata["least"]))
    return kind(**values)
