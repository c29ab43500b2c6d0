"""Shrinks a voxel border to its critical cells, which have the same bars for a whole octant.

One sweep up labels each vertex with its minimum, and one sweep down each square with its
maximum. Labels live in a single (y, x) plane that is overwritten frame by frame, so whatever
flows straight along t costs nothing.
"""

from typing import NamedTuple

import numpy as np

from topogait import Voxels
from topogait.jit import inner_kernel, kernel
from topogait.values.arrays import Floats, Ints
from topogait_plugins.backends.incremental.gradient import NO_SOURCE, X, Y, gradient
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
        self._plane = (rows + 3) * self._width
        self._corners = border_corners(voxels, changing_only=True)
        self._routes, self._mirrors, self._frame_starts, self._census = _lay_routes(
            self._corners, frames + 1, self._width
        )

    def reduce(self, octant: Octant) -> CriticalCells:
        table = gradient(octant)
        totals = self._census @ table.counts
        places, tops = _number_critical(self._corners, table.is_critical)
        # Walking a frame's corners backward mirrors both y and x, so two routes serve all four.
        crossed = int(octant[Y] != octant[X])
        steps = (0, -self._width if octant[Y] else self._width, -1 if octant[X] else 1)
        route = (self._routes[crossed], self._frame_starts, octant, totals, self._plane, steps)
        vertex_tops, edge_tops, edge_ends, stop_tops = _sweep_up(
            *route,
            table.is_critical,
            table.descent,
            table.edge_sources,
            tops,
            self._mirrors[crossed],
        )
        face_tops, starts, cofaces = _sweep_down(
            *route, table.is_critical, table.square_sources, table.edge_sources, stop_tops
        )
        return CriticalCells(places, vertex_tops, edge_tops, face_tops, edge_ends, starts, cofaces)


@kernel
def _lay_routes(corners: Ints, frames: int, width: int) -> tuple[Ints, Ints, Ints, Ints]:
    """The packed corners in order, and again with each row reversed.

    Also returns which corner is at each place of the two routes, where each frame starts, and how
    often each code occurs.
    """
    size = len(corners)
    routes, mirrors = np.empty((2, size), np.uint64), np.empty((2, size), np.uint32)
    frame_starts, census = np.zeros(frames + 1, np.int64), np.zeros(256, np.int64)
    row_start, last_row = 0, -1
    for i in range(size):
        t, y, x, code = corners[i, 0], corners[i, 1], corners[i, 2], corners[i, 3]
        routes[0, i] = ((y + 1) * width + x + 1) << 8 | code
        census[code] += 1
        frame_starts[t + np.uint32(1)] = i + 1
        row = np.int64(t) << 32 | y
        row_start, last_row = i if row != last_row else row_start, row
        mirrors[0, i] = row_start
    row_last = size - 1
    for i in range(size - 1, -1, -1):
        row_start = mirrors[0, i]
        twin = np.uint32(row_start + row_last - i)
        routes[1, i], mirrors[0, i], mirrors[1, i] = routes[0, twin], i, twin
        row_last = i - 1 if i == row_start else row_last
    for t in range(frames):
        frame_starts[t + 1] = max(frame_starts[t + 1], frame_starts[t])
    return routes, mirrors, frame_starts, census


@kernel
def _number_critical(corners: Ints, is_critical: Ints) -> tuple[Floats, Ints]:
    """The places of the critical corners, still in order, and each corner's row among them."""
    tops, critical = np.empty(len(corners), np.uint32), np.empty(len(corners) + 1, np.uint32)
    found = np.uint64(0)
    for i in range(len(corners)):
        tops[i], critical[found] = found, i
        found += is_critical[corners[i, 3]]
    places = np.empty((found, 3))
    for top in range(len(places)):
        for axis in range(3):
            places[top, axis] = corners[critical[top], axis]
    return places, tops


@inner_kernel
def _frame_range(
    frame_starts: Ints, step: int, t_falls: bool, y_falls: bool
) -> tuple[int, int, int]:
    """Where to start in a route, how many corners to take, and which way, for one frame."""
    t = len(frame_starts) - 2 - step if t_falls else step
    start, stop = frame_starts[t], frame_starts[t + 1]
    return (stop - 1, stop - start, -1) if y_falls else (start, stop - start, 1)


@kernel
def _sweep_up(
    route: Ints,
    frame_starts: Ints,
    octant: Octant,
    totals: Ints,
    plane: int,
    steps: tuple[int, int, int],
    is_critical: Ints,
    descent: Ints,
    edge_sources: Ints,
    tops: Ints,
    mirror: Ints,
) -> tuple[Ints, Ints, Ints, Ints]:
    """The tops of critical vertices and edges, the edges' ends, and all the tops in turn."""
    # Arrays have a spare row, so that a cell can be written before it is known to be critical.
    vertex_tops, edge_tops = np.empty(totals[0] + 1, np.intp), np.empty(totals[1] + 1, np.intp)
    edge_ends = np.empty((totals[1] + 1, 2), np.uint32)
    stop_tops = np.empty(totals[0] + totals[1] + totals[2], np.uint32)
    minima = np.empty(plane, np.uint32)
    down = np.empty(256, np.uint32)
    for code in range(256):
        down[code] = -steps[descent[code] % 3]
    vertex = edge = stop = np.uint32(0)
    for frame in range(len(frame_starts) - 1):
        first, count, way = _frame_range(frame_starts, frame, octant[0], octant[Y])
        for k in range(count):
            at = np.uint32(first + k * way)
            spot, code = route[at] >> _CODE_BITS, route[at] & _CODE_MASK
            minimum = minima[np.uint32(spot + down[code])]
            if is_critical[code]:
                top, is_minimum = tops[mirror[at]], descent[code] == 3
                minimum = vertex if is_minimum else minimum
                vertex_tops[vertex] = stop_tops[stop] = top
                vertex, stop = np.uint32(vertex + is_minimum), np.uint32(stop + 1)
                for axis in range(Y, X + 1):
                    edge_tops[edge], edge_ends[edge, 0] = top, minimum
                    edge_ends[edge, 1] = minima[np.uint32(np.int64(spot) - steps[axis])]
                    edge = np.uint32(edge + (edge_sources[code, axis, 0] != NO_SOURCE))
            minima[spot] = minimum
    return vertex_tops[:vertex], edge_tops[:edge], edge_ends[:edge], stop_tops[:stop]


@kernel
def _sweep_down(
    route: Ints,
    frame_starts: Ints,
    octant: Octant,
    totals: Ints,
    plane: int,
    steps: tuple[int, int, int],
    is_critical: Ints,
    square_sources: Ints,
    edge_sources: Ints,
    stop_tops: Ints,
) -> tuple[Ints, Ints, Ints]:
    """The tops of the critical squares, and the critical squares on each critical edge."""
    face_tops = np.empty(totals[2] + 1, np.intp)
    starts, cofaces = np.empty(totals[1] + 1, np.uint32), np.empty(totals[3], np.uint32)
    # Each spot has a label for each normal, and a second set for squares that are critical there.
    maxima = np.empty(6 * plane, np.uint32)
    offsets = np.zeros(NO_SOURCE + 1, np.uint32)
    for source in range(NO_SOURCE):
        normal, step = divmod(source, 3)
        offsets[source] = 3 + normal if step == normal else 6 * steps[step] + normal
    up = np.empty((3, 256), np.uint32)
    for code in range(256):
        for normal in range(3):
            up[normal, code] = offsets[square_sources[code, normal]]

    face, edge, coface, stop = np.uint32(0), totals[1], totals[3], len(stop_tops)
    starts[edge] = coface
    for frame in range(len(frame_starts) - 1):
        first, count, way = _frame_range(frame_starts, frame, not octant[0], not octant[Y])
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
    return face_tops[:face], starts, cofaces
