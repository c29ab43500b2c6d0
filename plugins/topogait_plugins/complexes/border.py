"""The border of a volume: the squares that belong to exactly one cube."""

from functools import cache, partial

import numpy as np
from attrs import frozen

from topogait import Cells, Complex, Volume, Voxels
from topogait.jit import kernel, lean_kernel
from topogait.values.arrays import Bools, Ints
from topogait_plugins.shared.corners import AXIS_BITS, border_corners, square_table


@frozen
class CubicalBorder:
    """The border's squares, kept whole.

    Parameters
    ----------
    voxels_as_cubes
        Make every voxel a cube, which keeps thin parts. The papers need eight set corners.
    """

    voxels_as_cubes: bool = False

    def build(self, volume: Volume) -> Complex:
        voxels = Voxels(volume.voxels, self.voxels_as_cubes)
        return Complex(partial(self._list_cells, voxels), voxels)

    def _list_cells(self, voxels: Voxels) -> Cells:
        corners = border_corners(voxels)
        _, rows, columns = voxels.mask.shape
        edges, squares, sides = _connect(corners, rows + 1, columns + 1, *_cells_below())
        return Cells(corners[:, :3].astype(float), edges, squares, sides)


@frozen
class SimplicialBorder(CubicalBorder):
    """The papers' complex: each border square split from its lowest corner to its highest.

    Parameters
    ----------
    voxels_as_cubes
        Make every voxel a cube, which keeps thin parts. The papers need eight set corners.
    """

    def _list_cells(self, voxels: Voxels) -> Cells:
        cubical = super()._list_cells(voxels)
        return Cells(cubical.vertices, *_split(cubical.edges, cubical.faces, cubical.face_edges))


@cache
def _cells_below() -> tuple[Bools, Bools]:
    """By code and axis, whether an edge along it, and a square across it, ends here."""
    squares = square_table()
    edges = np.zeros((256, 3), bool)
    for axis, bit in enumerate(AXIS_BITS):
        behind = [cube for cube in range(8) if not cube & bit]
        edges[:, axis] = np.delete(squares, axis, axis=1)[:, :, behind].any(axis=(1, 2))
    return edges, np.ascontiguousarray(squares[:, :, 0])


@kernel
def _connect(
    corners: Ints, rows: int, columns: int, has_edge: Bools, has_square: Bools
) -> tuple[Ints, Ints, Ints]:
    """List each edge and square at its highest corner, when all its other corners are known."""
    # One spare row lets every cell be written before it is known to exist, which saves a branch.
    edges = np.zeros((3 * len(corners) + 1, 2), np.uint32)
    squares = np.empty((3 * len(corners) + 1, 4), np.uint32)
    sides = np.empty((3 * len(corners) + 1, 4), np.uint32)
    edge_below = np.zeros((len(corners), 3), np.uint32)
    latest = np.zeros((rows + 1) * columns, np.uint32)
    edge_count = square_count = 0
    for vertex in range(len(corners)):
        here = (corners[vertex, 1] + 1) * columns + corners[vertex, 2]
        code = corners[vertex, 3]
        below = (latest[here], latest[here - columns], latest[here - 1])
        latest[here] = vertex
        for axis in range(3):
            edges[edge_count, 0], edges[edge_count, 1] = below[axis], vertex
            edge_below[vertex, axis] = edge_count
            edge_count += has_edge[code, axis]
        for normal, first, second in ((0, 1, 2), (1, 0, 2), (2, 0, 1)):
            far_first, far_second = (
                edge_below[below[first], second],
                edge_below[below[second], first],
            )
            square, side = squares[square_count], sides[square_count]
            square[0], square[1] = edges[far_first, 0], below[first]
            square[2], square[3] = vertex, below[second]
            side[0], side[1] = far_first, edge_below[vertex, first]
            side[2], side[3] = edge_below[vertex, second], far_second
            square_count += has_square[code, normal]
    return edges[:edge_count], squares[:square_count], sides[:square_count]


def _split(edges: Ints, squares: Ints, sides: Ints) -> tuple[Ints, Ints, Ints]:
    all_edges = np.empty((len(edges) + len(squares), 2), np.uint32)
    all_edges[: len(edges)] = edges
    triangles, triangle_sides = np.empty((2, len(squares), 6), np.uint32)
    _halve(squares, sides, len(edges), all_edges, triangles, triangle_sides)
    return all_edges, triangles.reshape(-1, 3), triangle_sides.reshape(-1, 3)


@lean_kernel
def _halve(
    squares: Ints, sides: Ints, first: int, edges: Ints, triangles: Ints, triangle_sides: Ints
) -> None:
    """Write each square's diagonal, as edges from `first` on, and its two triangles in one row."""
    for square in range(len(squares)):
        diagonal = np.uint32(first + square)
        for half in range(2):
            edges[diagonal, half] = squares[square, 2 * half]
            for k in range(3):
                triangles[square, 3 * half + k] = squares[square, (2 * half + k) & 3]
                side = sides[square, (2 * half + k) & 3]
                triangle_sides[square, 3 * half + k] = diagonal if k == 2 else side
