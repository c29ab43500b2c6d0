"""A radial filtration for topogait."""

import numpy as np
from attrs import frozen

from topogait import Complex, Sweep, hookimpl


@frozen
class Radial:
    """Grow the complex outward from points on the body's axis, and inward toward them.

    Parameters
    ----------
    levels
        Where the points are, from 0 at the head to 1 at the feet.
    """

    levels: tuple[float, ...] = (0.2, 0.55)

    def sweeps(self, complex_: Complex) -> list[Sweep]:
        _, y, x = complex_.cells.vertices.T
        (_, top, left), (_, bottom, right) = complex_.bounds
        sweeps = []
        for level in self.levels:
            radius = np.hypot(y - top - level * (bottom - top), x - (left + right) / 2)
            sweeps += [Sweep(f"out {level}", values=radius), Sweep(f"in {level}", values=-radius)]
        return sweeps


@hookimpl
def topogait_stages() -> dict[str, dict[str, type]]:
    """Offer the filtration under the name ``radial``."""
    return {"filtration": {"radial": Radial}}
