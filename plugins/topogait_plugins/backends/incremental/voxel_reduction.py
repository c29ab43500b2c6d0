"""Shrinks a voxel border to its critical cells, which have the same bars for a whole octant.

One sweep up labels each vertex with its minimum, and one sweep down each square with its
maximum. Labels live in a single (y, x) plane that is overwritten frame by frame, so whatever
flows straight along t costs nothing.
"""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from topogait import Voxels
from topogait.jit import inner_kernel, lean_kernel
from topogait.values.arrays import Floats, Ints
from topogait_plugins.backends.incremental.gradient import NO_SOURCE, T, X, Y, gradient
from topogait_plugins.shared.corners import border_corners

Octant = tuple[bool, bool, bool]
"""Whether a direction falls along t, y and x."""

# A corner is packed as ``spot << 8 | code``, where its spot is its position in the plane.
_CODE_BITS, _CODE_MASK = np.uint64(8), np.uint64(255)


class CriticalCells(NamedTuple):
    """A small complex. Each cell takes the value of its *top*, a row of `places`."""

    places: Floats
    vertex_tops: Ints
    edge_tops: Ints
    face_tops: Ints
    edge_ends: Ints
    coface_starts: Ints
    cofaces: Ints


class Reducer:
    """Reduces the border of some voxels, for one octant after another."""

    def __init__(self, voxels: Voxels) -> None:
        frames, rows, columns = voxels.mask.shape
        self._width = columns + 3  # the plane has a margin, so that no step leaves it
        self._labels = np.empty(6 * (rows + 3) * self._width, np.uint32)
        self._corners = corners = border_corners(voxels, changing_only=True)
        self._routes = np.empty((2, len(corners)), np.uint64)
        self._mirrors = np.empty((2, len(corners)), np.uint32)
        self._tops, self._critical = np.empty((2, len(corners) + 1), np.uint32)
        self._census = np.zeros(256, np.int64)
        _lay_routes(corners, self._width, self._routes, self._mirrors, self._census)
        self._frame_starts = np.searchsorted(corners[:, 0], np.arange(frames + 2, dtype=np.uint32))

    def reduce(self, octant: Octant) -> CriticalCells:
        table, (down, up, offsets) = gradient(octant), _steps(octant, self._width)
        vertices, edges, faces, sides, stops = (self._census @ table.counts).tolist()
        places = np.empty((stops, 3))
        marks = (table.is_critical, self._tops, self._critical)
        _number_critical(self._corners, self._routes[0], *marks, places)
        # Walking a frame's corners backward mirrors both y and x, so two routes serve all four.
        crossed = int(octant[Y] != octant[X])
        route = (self._routes[crossed], self._frame_starts, octant[T], octant[Y], self._labels)
        # Arrays have a spare row, so that a cell can be written before it is known to be critical.
        vertex_tops, edge_tops = np.empty(vertices + 1, np.intp), np.empty(edges + 1, np.intp)
        face_tops, stop_tops = np.empty(faces + 1, np.intp), np.empty(stops, np.uint32)
        edge_ends = np.empty((edges + 1, 2), np.uint32)
        starts, cofaces = np.empty(edges + 1, np.uint32), np.empty(sides, np.uint32)
        _sweep_up(
            *route,
            *(table.is_critical, table.descent, table.edge_sources, down),
            *(self._tops, self._mirrors[crossed], vertex_tops, edge_tops, edge_ends, stop_tops),
        )
        _sweep_down(
            *route,
            *(table.is_critical, table.square_sources, table.edge_sources, up, offsets),
            *(stop_tops, face_tops, starts, cofaces),
        )
        tops = vertex_tops[:-1], edge_tops[:-1], face_tops[:-1]
        return CriticalCells(places, *tops, edge_ends[:-1], starts, cofaces)


@lru_cache(256)
def _steps(octant: Octant, width: int) -> tuple[Ints, Ints, Ints]:
    """How far away in the plane labels come from, modulo 2**32.

    That is for vertices by axis, for squares by normal and code, and for squares by source. Each
    spot has a label for each normal, and a second set for squares that are critical there.
    """
    steps = np.array([0, -width if octant[Y] else width, -1 if octant[X] else 1, 0])
    normal, step = np.divmod(np.arange(NO_SOURCE), 3)
    offsets = np.append(np.where(step == normal, 3 + normal, 6 * steps[step] + normal), 0)
    up = offsets[gradient(octant).square_sources.T]
    return (-steps).astype(np.uint32), up.astype(np.uint32, order="C"), offsets.astype(np.uint32)


@lean_kernel
def _lay_routes(corners: Ints, width: int, routes: Ints, mirrors: Ints, census: Ints) -> None:
    """Pack the corners in order, and again with each row reversed.

    `mirrors` gets which corner is at each place of the two routes, and `census` how often each
    code occurs.
    """
    size = len(corners)
    row_start, last_row = 0, -1
    for i in range(size):
        t, y, x, code = corners[i, 0], corners[i, 1], corners[i, 2], corners[i, 3]
        routes[0, i] = ((y + 1) * width + x + 1) << 8 | code
        census[code] += 1
        row = np.int64(t) << 32 | y
        row_start, last_row = i if row != last_row else row_start, row
        mirrors[0, i] = row_start
    row_last = size - 1
    for k in range(size):
        at = np.uint32(size - 1 - k)
        first = mirrors[0, at]
        twin = np.uint32(first + row_last - at)
        routes[1, at], mirrors[0, at], mirrors[1, at] = routes[0, twin], at, twin
        row_last = size - 2 - k if at == first else row_last


@lean_kernel
def _number_critical(
    corners: Ints, route: Ints, is_critical: Ints, tops: Ints, critical: Ints, places: Floats
) -> None:
    """Write the places of the critical corners, still in order, and each one's row among them."""
    found = np.uint64(0)
    for i in range(len(route)):
        critical[found] = i
        found += is_critical[route[i] & _CODE_MASK]
    for top in range(len(places)):
        tops[critical[top]] = top
        for axis in range(3):
            places[top, axis] = corners[critical[top], axis]


@inner_kernel
def _frame_range(
    frame_starts: Ints, step: int, t_falls: bool, y_falls: bool
) -> tuple[int, int, int]:
    """Where to start in a route, how many corners to take, and which way, for one frame."""
    t = len(frame_starts) - 2 - step if t_falls else step
    start, stop = frame_starts[np.uint32(t)], frame_starts[np.uint32(t + 1)]
    return stop - 1 if y_falls else start, stop - start, -1 if y_falls else 1


@lean_kernel
def _sweep_up(
    route: Ints,
    frame_starts: Ints,
    t_falls: bool,
    y_falls: bool,
    minima: Ints,
    is_critical: Ints,
    descent: Ints,
    edge_sources: Ints,
    down: Ints,
    tops: Ints,
    mirror: Ints,
    vertex_tops: Ints,
    edge_tops: Ints,
    edge_ends: Ints,
    stop_tops: Ints,
) -> None:
    """Write the tops of critical vertices and edges, the edges' ends, and all tops in turn."""
    vertex = edge = stop = np.uint32(0)
    for frame in range(len(frame_starts) - 1):
        first, count, way = _frame_range(frame_starts, frame, t_falls, y_falls)
        for k in range(count):
            at = np.uint32(first + k * way)
            spot, code = route[at] >> _CODE_BITS, route[at] & _CODE_MASK
            minimum = minima[np.uint32(spot + down[descent[code]])]
            if is_critical[code]:
                top, is_minimum = tops[mirror[at]], descent[code] == 3
                minimum = vertex if is_minimum else minimum
                vertex_tops[vertex] = stop_tops[stop] = top
                vertex, stop = np.uint32(vertex + is_minimum), np.uint32(stop + 1)
                for axis in range(Y, X + 1):
                    edge_tops[edge], edge_ends[edge, 0] = top, minimum
                    edge_ends[edge, 1] = minima[np.uint32(spot + down[axis])]
                    edge = np.uint32(edge + (edge_sources[code, axis, 0] != NO_SOURCE))
            minima[spot] = minimum


@lean_kernel
def _sweep_down(
    route: Ints,
    frame_starts: Ints,
    t_falls: bool,
    y_falls: bool,
    maxima: Ints,
    is_critical: Ints,
    square_sources: Ints,
    edge_sources: Ints,
    up: Ints,
    offsets: Ints,
    stop_tops: Ints,
    face_tops: Ints,
    starts: Ints,
    cofaces: Ints,
) -> None:
    """Write the tops of the critical squares, and the critical squares on each critical edge."""
    face, edge, coface, stop = np.uint32(0), len(starts) - 1, len(cofaces), len(stop_tops)
    starts[edge] = coface
    for frame in range(len(frame_starts) - 1):
        first, count, way = _frame_range(frame_starts, frame, not t_falls, not y_falls)
        for k in range(count):
            corner = route[np.uint32(first + k * way)]
            base, code = np.uint64(6) * (corner >> _CODE_BITS), corner & _CODE_MASK
            if is_critical[code]:
                stop -= 1
                for normal in range(3):
                    maxima[base + np.uint64(3 + normal)] = face
                    face_tops[face] = stop_tops[np.uint32(stop)]
                    face = np.uint32(face + (square_sources[code, normal] == 4 * normal))
                for axis in range(X, Y - 1, -1):
                    if edge_sources[code, axis, 0] != NO_SOURCE:
                        for side in range(2 if edge_sources[code, axis, 2] == NO_SOURCE else 4):
                            coface -= 1
                            source = base + offsets[edge_sources[code, axis, side]]
                            cofaces[np.uint32(coface)] = maxima[np.uint32(source)]
                        edge -= 1
                        starts[np.uint32(edge)] = coface
            across_t = maxima[np.uint32(base + up[0, code])]
            across_y = maxima[np.uint32(base + up[1, code])]
            across_x = maxima[np.uint32(base + up[2, code])]
            maxima[base], maxima[base + np.uint64(1)] = across_t, across_y
            maxima[base + np.uint64(2)] = across_x
