"""Chooses, for each sweep, between the reduced voxel border and the full list of cells."""

from collections.abc import Callable, Sequence

import numpy as np
from attrs import frozen

from topogait import Barcodes, Bars, Cells, Complex, Sweep, Voxels
from topogait.jit import kernel
from topogait.values.arrays import Ints
from topogait_plugins.backends.incremental.pairing import pair_cells
from topogait_plugins.backends.incremental.reduction import CriticalCells, critical_cells
from topogait_plugins.backends.ranks import Ranking
from topogait_plugins.complexes.corners import border_corners

Octant = tuple[bool, bool, bool]
Solver = Callable[[Sweep], tuple[Bars, Bars]]


@frozen
class Incremental:
    """Exact persistence by union-find, on a voxel border first reduced to its critical cells."""

    def compute(self, complex_: Complex, sweeps: Sequence[Sweep]) -> Barcodes:
        voxels = complex_.voxels
        octants = [_octant(sweep, voxels) for sweep in sweeps]
        solvers: dict[Octant | None, Solver] = {}
        if None in octants:
            solvers[None] = _general_solver(complex_.cells)
        if voxels and (needed := {octant for octant in octants if octant}):
            corners = border_corners(voxels, changing_only=True)
            for octant in needed:
                solvers[octant] = _reduced_solver(critical_cells(corners, voxels.mask.shape, octant))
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


def _reduced_solver(cells: CriticalCells) -> Solver:
    def solve(sweep: Sweep) -> tuple[Bars, Bars]:
        ranking = Ranking.of(cells.places, sweep.at(cells.places))
        rank = ranking.ranks.take
        components, tunnels = pair_cells(
            rank(cells.vertex_tops),
            rank(cells.edge_tops),
            rank(cells.face_tops),
            cells.edge_ends,
            cells.coface_starts,
            cells.cofaces,
        )
        return ranking.bars(components), ranking.bars(tunnels)

    return solve


def _general_solver(cells: Cells) -> Solver:
    coface_starts, cofaces = _faces_by_edge(cells.face_edges, len(cells.edges))

    def solve(sweep: Sweep) -> tuple[Bars, Bars]:
        ranking = Ranking.of(cells.vertices, sweep.at(cells.vertices))
        components, tunnels = pair_cells(
            ranking.ranks,
            _highest(ranking.ranks, cells.edges),
            _highest(ranking.ranks, cells.faces),
            cells.edges,
            coface_starts,
            cofaces,
        )
        return ranking.bars(components), ranking.bars(tunnels)

    return solve


@kernel
def _highest(ranks: Ints, cells: Ints) -> Ints:
    """The highest rank among each cell's two, three or four vertices."""
    highest = np.empty(len(cells), np.uint32)
    last = np.uint32(cells.shape[1] - 1)
    third = np.uint32(min(2, last))
    for cell in range(len(cells)):
        highest[cell] = max(
            max(ranks[cells[cell, 0]], ranks[cells[cell, 1]]),
            max(ranks[cells[cell, third]], ranks[cells[cell, last]]),
        )
    return highest


@kernel
def _faces_by_edge(face_edges: Ints, edge_count: int) -> tuple[Ints, Ints]:
    starts = np.zeros(edge_count + 1, np.uint32)
    for edge in face_edges.reshape(-1):
        starts[edge] += 1
    for edge in range(edge_count):
        starts[edge + 1] += starts[edge]
    cofaces = np.empty(face_edges.size, np.uint32)
    for face in range(len(face_edges)):
        for side in range(face_edges.shape[1]):
            edge = face_edges[face, side]
            starts[edge] -= 1
            cofaces[starts[edge]] = face
    return starts, cofaces
