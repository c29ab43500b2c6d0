"""Chooses how to reduce the complex for each sweep, and pairs what is left."""

from collections.abc import Callable, Sequence

from attrs import frozen

from topogait import Barcodes, Bars, Cells, Complex, Sweep, Voxels
from topogait_plugins.backends.incremental.cell_reduction import CellReducer
from topogait_plugins.backends.incremental.pairing import pair_cells
from topogait_plugins.backends.incremental.voxel_reduction import CriticalCells, Octant, Reducer
from topogait_plugins.shared.ranks import Ranking

Solver = Callable[[Sweep], tuple[Bars, Bars]]


@frozen
class Incremental:
    """Exact persistence by union-find, on a complex first reduced to its critical cells."""

    def compute(self, complex_: Complex, sweeps: Sequence[Sweep]) -> Barcodes:
        voxels = complex_.voxels
        octants = [_octant(sweep, voxels) for sweep in sweeps]
        solvers: dict[Octant | None, Solver] = {}
        if None in octants:
            solvers[None] = _general_solver(complex_.cells)
        if voxels and (needed := {octant for octant in octants if octant}):
            reducer = Reducer(voxels)
            solvers |= {octant: _voxel_solver(reducer.reduce(octant)) for octant in needed}
        return Barcodes(tuple(solvers[o](sweep) for o, sweep in zip(octants, sweeps, strict=True)))


def _octant(sweep: Sweep, voxels: Voxels | None) -> Octant | None:
    """Along which axes a sweep falls, or None if signs alone do not order a cell's corners."""
    if voxels is None or sweep.direction is None:
        return None
    t, y, x = sweep.direction
    # A step as small as the rounding of the largest value may tie, and ties always rise.
    rounding = (abs(t) + abs(y) + abs(x)) * max(voxels.mask.shape) * 2.0**-50
    if any(-rounding <= step < 0 for step in sweep.direction):
        return None
    return t < 0, y < 0, x < 0


def _voxel_solver(cells: CriticalCells) -> Solver:
    def solve(sweep: Sweep) -> tuple[Bars, Bars]:
        ranking = Ranking.of(cells.places, sweep)
        rank = ranking.ranks.take
        components, tunnels = pair_cells(
            rank(cells.vertex_tops),
            rank(cells.edge_tops),
            rank(cells.face_tops),
            cells.edge_ends,
            cells.coface_starts,
            cells.cofaces,
            len(cells.places),
        )
        return ranking.bars(components), ranking.bars(tunnels)

    return solve


def _general_solver(cells: Cells) -> Solver:
    reducer = CellReducer(cells)

    def solve(sweep: Sweep) -> tuple[Bars, Bars]:
        ranking = Ranking.of(cells.vertices, sweep)
        components, tunnels = pair_cells(*reducer.reduce(ranking.ranks), len(cells.vertices))
        return ranking.bars(components), ranking.bars(tunnels)

    return solve
