"""Chooses how to reduce the complex for each sweep, and pairs what is left."""

from collections.abc import Sequence

from attrs import frozen

from topogait import Barcodes, Bars, Complex, Sweep, Voxels
from topogait_plugins.backends.incremental.cell_reduction import reduce_cells
from topogait_plugins.backends.incremental.pairing import pair_cells
from topogait_plugins.backends.incremental.voxel_reduction import Octant, reduce_voxels
from topogait_plugins.shared.ranks import values_at


@frozen
class Incremental:
    """Exact persistence by union-find, on a complex first reduced to its critical cells."""

    def compute(self, complex_: Complex, sweeps: Sequence[Sweep]) -> Barcodes:
        voxels = complex_.voxels
        groups: dict[Octant | None, list[int]] = {}
        for k, sweep in enumerate(sweeps):
            groups.setdefault(_octant(sweep, voxels), []).append(k)
        bars: dict[int, tuple[Bars, Bars]] = {}
        if general := groups.get(None):
            cells = complex_.cells
            values = (values_at(cells.vertices, sweeps[k]) for k in general)
            for k, reduced in zip(general, reduce_cells(cells, values), strict=True):
                bars[k] = pair_cells(*reduced)
        if voxels and (octants := [octant for octant in groups if octant]):
            for octant, critical in zip(octants, reduce_voxels(voxels, octants), strict=True):
                for k in groups[octant]:
                    bars[k] = pair_cells(critical, values_at(critical.places, sweeps[k]))
        return Barcodes(tuple([bars[k] for k in range(len(sweeps))]))


def _octant(sweep: Sweep, voxels: Voxels | None) -> Octant | None:
    """Along which axes a sweep falls, or None if signs alone do not order a cell's corners."""
    if voxels is None or sweep.direction is None:
        return None
    t, y, x = sweep.direction
    # A step as small as the rounding of the largest value may tie, and ties always rise.
    rounding = (abs(t) + abs(y) + abs(x)) * max(voxels.mask.shape) * 2.0**-50
    if -rounding <= t < 0 or -rounding <= y < 0 or -rounding <= x < 0:
        return None
    return t < 0, y < 0, x < 0
