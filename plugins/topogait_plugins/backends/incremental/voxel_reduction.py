"""Shrinks a voxel border to its critical cells, which have the same bars for a whole octant.

One sweep up labels each vertex with its minimum, and one sweep down each square with its
maximum. Labels live in a single plane that is overwritten layer by layer, so whatever flows
straight across layers costs nothing. Layers follow y, along which a body changes least.

Critical cells are seen to before and after each layer, which leaves its own loop without a branch.
"""

from collections.abc import Iterable, Iterator
from functools import lru_cache

import numpy as np
from numba.cpython.unsafe.numbers import trailing_zeros

from topogait import Voxels
from topogait.jit import inner_kernel, lean_kernel
from topogait.values.arrays import Floats, Ints
from topogait_plugins.backends.incremental.gradient import COLUMN, LAYER, NO_SOURCE, ROW, gradient
from topogait_plugins.backends.incremental.pairing import CriticalCells
from topogait_plugins.shared.corners import border_corners
from topogait_plugins.shared.intrinsics import bit_count
from topogait_plugins.shared.ranks import Bounds

Octant = tuple[bool, bool, bool]
"""Whether a direction falls along t, y and x."""

# A spot's labels for squares: one for each normal, one for each that is critical there, and the
# last layer's for the two normals within a layer.
_LABELS, _OWN, _KEPT = np.uint64(8), 3, 5
_SQUARES = np.uint32(4)  # the first of their bits in the table of critical cells
_ONE = np.uint32(1)


def reduce_voxels(voxels: Voxels, octants: Iterable[Octant]) -> Iterator[CriticalCells]:
    """The critical cells of the voxels' border, for one octant after another."""
    corners = border_corners(voxels, changing_along_y=True)
    _, _, layer_starts, first_layer, width, area = corners
    spots, codes = corners.spots[0], corners.codes[0]
    routes = (spots, codes), (corners.spots[1], corners.codes[1])
    found = np.empty(len(codes) + 1, np.uint32), np.empty_like(layer_starts)
    cell_starts = np.empty((len(layer_starts), 3), np.uint32)
    frame_starts = np.empty(len(voxels.mask) + 1, np.uint32)
    labels = np.empty(int(_LABELS) * area, np.uint32)
    for rows_fall, layers_fall, columns_fall in octants:
        critical, down, up, edge_steps = _steps((layers_fall, rows_fall, columns_fall), width)
        bounds = _find_critical(codes, layer_starts, critical, *found)
        count, edges = bounds[3], bounds[2] - bounds[1]
        tops, marks = np.empty(count, np.uint32), np.empty((count, 2), np.uint32)
        places, starts = np.empty((count, 3)), np.empty(edges + 1, np.uint32)
        cells, grid = (cell_starts, marks), (spots, codes, first_layer, width, critical, edge_steps)
        _list_critical(*grid, *found, bounds, *cells, tops, places, starts)

        # Walking a layer's corners backward mirrors rows and columns, so two routes serve all four.
        route = (*routes[rows_fall != columns_fall], layer_starts, layers_fall, rows_fall)
        ends, cofaces = np.empty((edges, 2), np.uint32), np.empty(4 * edges, np.uint32)
        _sweep_up(*route, *cells, labels, down, edge_steps, ends)
        _sweep_down(*route, *cells, labels, up, edge_steps, starts, cofaces)
        _order_by_time(places, bounds, frame_starts, ties := np.empty(count, np.uint32))
        yield CriticalCells(bounds, tops, places, ties, ends, starts, cofaces)


@lru_cache(256)
def _steps(falling: tuple[bool, bool, bool], width: int) -> tuple[Ints, Ints, Ints, Ints]:
    """The critical cells by code, and how far away in the plane labels come from, modulo 2**32.

    That is for vertices by code, for squares at ``4 * code + normal``, and for edges by kind. An
    edge has the steps to its four squares, the step to its lower end, and how many squares.
    """
    table = gradient(falling)
    steps = np.array([0, -width if falling[ROW] else width, -1 if falling[COLUMN] else 1, 0])
    normal, step = np.divmod(np.arange(NO_SOURCE + 1), 3)
    offsets = np.where(step == normal, _OWN + normal, int(_LABELS) * steps[step] + normal)
    kept = np.where((step == LAYER) & (normal != LAYER), _KEPT + normal, offsets)
    edges = np.zeros((256, 8, 8), np.int64)
    edges[:, 1:4, :4], edges[:, 1:4, 4] = kept[table.edge_sources], -steps[:3]
    edges[:, 1:4, 5] = (table.edge_sources != NO_SOURCE).sum(axis=2)
    found = (
        -steps[table.descent],
        np.pad(offsets[table.square_sources], ((0, 0), (0, 1))).ravel(),
        edges.reshape(-1, 8),
    )
    down, up, edge_steps = (each.astype(np.uint32, order="C") for each in found)
    return table.critical, down, up, edge_steps


@lean_kernel
def _find_critical(
    codes: Ints, layer_starts: Ints, critical: Ints, points: Ints, point_starts: Ints
) -> Bounds:
    """List the corners that have critical cells, layer by layer, and count those cells."""
    count = point_starts[0] = np.uint32(0)
    for layer in range(len(layer_starts) - 1):
        for corner in range(layer_starts[layer], layer_starts[layer + 1]):
            points[count] = corner
            count = np.uint32(count + (critical[codes[corner]] != 0))
        point_starts[layer + 1] = count
    vertices = with_edges = with_faces = np.int64(0)
    for point in range(count):
        cells = np.int64(critical[codes[points[point]]])
        vertices += cells & 1
        with_edges += bit_count(cells & 15)
        with_faces += bit_count(cells)
    return 0, vertices, with_edges, with_faces  # type: ignore[return-value]


@lean_kernel
def _list_critical(
    spots: Ints,
    codes: Ints,
    first_layer: int,
    width: int,
    critical: Ints,
    edge_steps: Ints,
    points: Ints,
    point_starts: Ints,
    bounds: Bounds,
    cell_starts: Ints,
    marks: Ints,
    tops: Ints,
    places: Floats,
    coface_starts: Ints,
) -> None:
    """Number the critical cells, and write where those of each layer and dimension start.

    A cell's marks are its spot, and its kind: 8 times its code plus its bit in `critical`.
    """
    for dimension in range(3):
        cell_starts[0, dimension] = bounds[dimension]
    for layer in range(len(point_starts) - 1):
        for dimension in range(3):
            cell_starts[layer + 1, dimension] = cell_starts[layer, dimension]
        for point in range(point_starts[layer], point_starts[layer + 1]):
            corner = points[point]
            spot, code = spots[corner], codes[corner]
            row, cells = spot // np.uint32(width), np.int64(critical[code])
            while cells:
                bit = trailing_zeros(cells)
                cells &= cells - 1
                dimension = (bit > 0) + (bit >= _SQUARES)
                cell = cell_starts[layer + 1, dimension]
                cell_starts[layer + 1, dimension] = cell + _ONE
                tops[cell], marks[cell, 0], marks[cell, 1] = corner, spot, 8 * code + bit
                places[cell, 0], places[cell, 1] = np.int64(row) - 1, first_layer + layer
                places[cell, 2] = np.int64(spot) - row * width - 1
    total = coface_starts[0] = np.uint32(0)
    for edge in range(len(coface_starts) - 1):
        total = np.uint32(total + edge_steps[marks[np.uint32(bounds[1] + edge), 1], 5])
        coface_starts[edge + 1] = total


@lean_kernel
def _order_by_time(places: Floats, bounds: Bounds, starts: Ints, order: Ints) -> None:
    """Count the cells of each dimension into order of t, which comes before y in ties."""
    for dimension in range(3):
        first, stop = np.uint32(bounds[dimension]), np.uint32(bounds[dimension + 1])
        for t in range(len(starts)):
            starts[t] = 0
        for cell in range(first, stop):
            starts[np.uint32(places[cell, 0])] += _ONE
        total = first
        for t in range(len(starts)):
            starts[t], total = total, np.uint32(total + starts[t])
        for cell in range(first, stop):
            frame = np.uint32(places[cell, 0])
            order[starts[frame]] = cell
            starts[frame] += _ONE


@inner_kernel
def _stretch(layer_starts: Ints, step: int, layers_fall: bool, rows_fall: bool) -> tuple[int, ...]:
    """The layer to take at `step`, where it starts in a route, its length, and which way to go."""
    layer = np.uint32(len(layer_starts) - 2 - step if layers_fall else step)
    start, stop = np.int64(layer_starts[layer]), np.int64(layer_starts[layer + _ONE])
    return layer, stop - 1 if rows_fall else start, stop - start, -1 if rows_fall else 1  # type: ignore[return-value]


@lean_kernel
def _sweep_up(
    spots: Ints,
    codes: Ints,
    layer_starts: Ints,
    layers_fall: bool,
    rows_fall: bool,
    cell_starts: Ints,
    marks: Ints,
    minima: Ints,
    down: Ints,
    edge_steps: Ints,
    edge_ends: Ints,
) -> None:
    """Write the critical vertices at the ends of each critical edge."""
    first_edge = cell_starts[0, 1]
    for step in range(len(layer_starts) - 1):
        layer, first, count, way = _stretch(layer_starts, step, layers_fall, rows_fall)
        for cell in range(cell_starts[layer, 0], cell_starts[layer + _ONE, 0]):
            minima[marks[cell, 0]] = cell
        for k in range(count):
            corner = np.uint64(first + k * way)
            minima[spots[corner]] = minima[np.uint32(spots[corner] + down[codes[corner]])]
        for cell in range(cell_starts[layer, 1], cell_starts[layer + _ONE, 1]):
            spot, edge = marks[cell, 0], np.uint32(cell - first_edge)
            edge_ends[edge, 0] = minima[spot]
            edge_ends[edge, 1] = minima[np.uint32(spot + edge_steps[marks[cell, 1], 4])]


@lean_kernel
def _sweep_down(
    spots: Ints,
    codes: Ints,
    layer_starts: Ints,
    layers_fall: bool,
    rows_fall: bool,
    cell_starts: Ints,
    marks: Ints,
    maxima: Ints,
    up: Ints,
    edge_steps: Ints,
    coface_starts: Ints,
    cofaces: Ints,
) -> None:
    """Write the critical squares on each critical edge."""
    first_edge = cell_starts[0, 1]
    for step in range(len(layer_starts) - 1):
        layer, first, count, way = _stretch(layer_starts, step, not layers_fall, not rows_fall)
        for cell in range(cell_starts[layer, 2], cell_starts[layer + _ONE, 2]):
            maxima[_LABELS * marks[cell, 0] + np.uint64(_OWN + marks[cell, 1] % _SQUARES)] = cell
        for cell in range(cell_starts[layer, 1], cell_starts[layer + _ONE, 1]):
            for normal in range(ROW, COLUMN + 1):
                label = _LABELS * marks[cell, 0] + np.uint64(normal)
                maxima[label + np.uint64(_KEPT)] = maxima[label]
        for k in range(count):
            corner = np.uint64(first + k * way)
            base, code = _LABELS * spots[corner], codes[corner]
            across_layers = maxima[np.uint32(base + up[4 * code + LAYER])]
            across_rows = maxima[np.uint32(base + up[4 * code + ROW])]
            across_columns = maxima[np.uint32(base + up[4 * code + COLUMN])]
            maxima[base], maxima[base + np.uint64(ROW)] = across_layers, across_rows
            maxima[base + np.uint64(COLUMN)] = across_columns
        for cell in range(cell_starts[layer, 1], cell_starts[layer + _ONE, 1]):
            base, kind = _LABELS * marks[cell, 0], marks[cell, 1]
            start, last = coface_starts[cell - first_edge], edge_steps[kind, 5] - _ONE
            for side in range(3, -1, -1):  # with just two squares, the first two overwrite the rest
                source = np.uint32(base + edge_steps[kind, side])
                cofaces[np.uint32(start + (side & last))] = maxima[source]
