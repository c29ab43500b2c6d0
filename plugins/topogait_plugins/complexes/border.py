"""The border of a volume: the squares that belong to exactly one cube."""

from functools import cache, partial

import numpy as np
from attrs import frozen

from topogait import Cells, Complex, Volume, Voxels
from topogait.jit import lean_kernel
from topogait.values.arrays import Bools, Floats, Ints
from topogait_plugins.shared.corners import AXIS_BITS, border_corners, square_table
from topogait_plugins.shared.memory import allocate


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
        return _squares(voxels, split=False)


@frozen
class SimplicialBorder(CubicalBorder):
    """The papers' complex: each border square split from its lowest corner to its highest.

    Parameters
    ----------
    voxels_as_cubes
        Make every voxel a cube, which keeps thin parts. The papers need eight set corners.
    """

    def _list_cells(self, voxels: Voxels) -> Cells:
        return _squares(voxels, split=True)


def _squares(voxels: Voxels, *, split: bool) -> Cells:
    spots, codes, layer_starts, first_layer, width, area = border_corners(voxels)
    has_edge, has_square = _cells_below()
    edge_count, square_count = _count_cells(codes[0], has_edge, has_square)
    # A spare row lets every cell be written before it is known to exist, which saves a branch.
    vertices, edges, (squares, sides) = allocate(
        (float, len(codes[0]), 3),
        (np.uint32, edge_count + 1 + split * square_count, 2),
        (np.uint32, 2, square_count + 1, 6 if split else 4),
    )
    latest = np.zeros((2, area, 4), np.uint32)
    corners = (spots[0], codes[0], layer_starts, first_layer, width)
    _connect(*corners, has_edge, has_square, latest, vertices, edges, squares, sides)
    if split:
        _halve(edge_count, edges, squares[:-1], sides[:-1])
    shape = (-1, 3 if split else 4)
    return Cells(vertices, edges[:-1], squares[:-1].reshape(shape), sides[:-1].reshape(shape))


@cache
def _cells_below() -> tuple[Bools, Bools]:
    """By code and axis, whether an edge along it, and a square across it, ends here."""
    squares = square_table()
    edges = np.zeros((256, 3), bool)
    for axis, bit in enumerate(AXIS_BITS):
        behind = [cube for cube in range(8) if not cube & bit]
        edges[:, axis] = np.delete(squares, axis, axis=1)[:, :, behind].any(axis=(1, 2))
    return edges, np.ascontiguousarray(squares[:, :, 0])


@lean_kernel
def _count_cells(codes: Ints, has_edge: Bools, has_square: Bools) -> tuple[int, int]:
    edges = squares = 0
    for vertex in range(len(codes)):
        for axis in range(3):
            edges += has_edge[codes[vertex], axis]
            squares += has_square[codes[vertex], axis]
    return edges, squares


@lean_kernel
def _connect(
    spots: Ints,
    codes: Ints,
    layer_starts: Ints,
    first_layer: int,
    width: int,
    has_edge: Bools,
    has_square: Bools,
    latest: Ints,
    vertices: Floats,
    edges: Ints,
    squares: Ints,
    sides: Ints,
) -> None:
    """List each edge and square at its highest corner, when all its other corners are known.

    For this layer and the last, `latest` holds each spot's edges along t, y and x, and its vertex.
    """
    edge = square = np.uint32(0)
    for layer in range(len(layer_starts) - 1):
        now, before = layer & 1, ~layer & 1
        for vertex in range(layer_starts[layer], layer_starts[layer + 1]):
            spot, code = spots[vertex], codes[vertex]
            row = spot // np.uint32(width)
            vertices[vertex, 0], vertices[vertex, 1] = first_layer + layer, row - 1
            vertices[vertex, 2] = spot - row * width - 1
            above, left = np.uint32(spot - width), np.uint32(spot - 1)
            below = ((before, spot), (now, above), (now, left))
            latest[now, spot, 3] = vertex
            for axis in range(3):
                edges[edge, 0], edges[edge, 1] = latest[below[axis][0], below[axis][1], 3], vertex
                latest[now, spot, axis] = edge
                edge = np.uint32(edge + has_edge[code, axis])
            for normal in range(3):
                first, second = int(normal == 0), 2 - int(normal == 2)
                one, other = below[first], below[second]
                far = sides[square, 0] = latest[one[0], one[1], second]
                sides[square, 1] = latest[now, spot, first]
                sides[square, 2] = latest[now, spot, second]
                sides[square, 3] = latest[other[0], other[1], first]
                squares[square, 0], squares[square, 1] = edges[far, 0], latest[one[0], one[1], 3]
                squares[square, 2], squares[square, 3] = vertex, latest[other[0], other[1], 3]
                square = np.uint32(square + has_square[code, normal])


@lean_kernel
def _halve(first: int, edges: Ints, squares: Ints, sides: Ints) -> None:
    """Turn each row's square into two triangles. Their diagonals are the edges from `first` on."""
    for square in range(len(squares)):
        diagonal, low, high = np.uint32(first + square), squares[square, 0], squares[square, 2]
        edges[diagonal, 0], edges[diagonal, 1] = low, high
        squares[square, 3], squares[square, 4], squares[square, 5] = high, squares[square, 3], low
        sides[square, 3], sides[square, 4] = sides[square, 2], sides[square, 3]
        sides[square, 2] = sides[square, 5] = diagonal
