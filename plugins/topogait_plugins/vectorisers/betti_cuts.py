"""The Betti paper's signature.

Lamar-León, García-Reyes and González-Díaz, "Human gait recognition using topological information".
"""

from collections.abc import Callable, Sequence

import numpy as np
from attrs import field, frozen
from attrs.validators import ge, gt, le, optional

from topogait import Barcodes, Complex, Signature, Sweep
from topogait.values.arrays import Floats
from topogait_plugins.vectorisers.blocks import block_by_block


@frozen
class BettiCuts:
    """Count components and tunnels behind even cuts, from a box to the gravity centre.

    Parameters
    ----------
    cuts
        For a sweep along one axis.
    oblique_cuts
        For any other sweep.
    side
        The box is a square of this many voxels about the centre, which keeps the walker's size in
        the signature. By default it is the complex's bounding box.
    """

    cuts: int = field(default=30, validator=[ge(1), le(10_000)])
    oblique_cuts: int = field(default=60, validator=[ge(1), le(10_000)])
    side: float | None = field(default=None, validator=optional(gt(0)))

    def vectorise(
        self, barcodes: Barcodes, complex_: Complex, sweeps: Sequence[Sweep]
    ) -> Signature:
        vertices = complex_.cells.vertices
        centre = vertices.mean(axis=0) if len(vertices) else np.zeros(3)
        low, high = complex_.bounds
        if self.side:
            reach = np.array([high[0] - low[0], self.side, self.side]) / 2
            low, high = centre - reach, centre + reach

        def for_sweep(sweep: Sweep) -> Callable[[Floats], Floats]:
            along_axis = sweep.direction is not None and np.count_nonzero(sweep.direction) == 1
            count = self.cuts if along_axis else self.oblique_cuts
            levels = np.linspace(*_entry_and_centre(sweep, vertices, centre, low, high), count + 1)[
                1:
            ]
            return lambda bars: ((bars[:, :1] <= levels) & (levels < bars[:, 1:])).sum(
                axis=0, dtype=float
            )

        return block_by_block(barcodes, sweeps, for_sweep)


def _entry_and_centre(
    sweep: Sweep, vertices: Floats, centre: Floats, low: Floats, high: Floats
) -> tuple[float, float]:
    """The values where the line through the centre enters the box, and at the centre."""
    if sweep.direction is None:
        values = sweep.at(vertices)
        return (values.min(), values.mean()) if len(values) else (0, 0)
    direction = np.array(sweep.direction, float)
    # The line is normal to the planes once the box is a unit cube.
    heading = direction * (high - low).clip(min=1) ** 2
    moving = heading != 0
    reach = ((centre - np.where(heading > 0, low, high))[moving] / heading[moving]).min()
    return (centre - reach * heading) @ direction, centre @ direction
