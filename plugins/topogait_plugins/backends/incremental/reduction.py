"""Shrinks a voxel border to its critical cells, which have the same bars for a whole octant.

One sweep up labels each vertex with its minimum, and one sweep down each square with its
maximum. Labels live in a single (y, x) plane that is overwritten frame by frame, so whatever
flows straight along t costs nothing.
"""

from typing import NamedTuple

import numpy as np

from topogait.jit import kernel
from topogait.values.arrays import Floats, Ints
from topogait_plugins.backends.incremental.gradient import NO_SOURCE, X, Y, gradient


class CriticalCells(NamedTuple):
    """A small complex. Each cell takes the value of its *top*, a row of `places`."""

    places: Floats
    vertex_tops: Ints
    edge_tops: Ints
    face_tops: Ints
    edge_ends: Ints
    coface_starts: Ints
    cofaces: Ints


def critical_cells(
    corners: Ints, shape: tuple[int, ...], falling: tuple[bool, bool, bool]
) -> CriticalCells:
    """Reduce the changing `corners` of voxels of `shape`, for directions that fall as marked."""
    table = gradient(falling)
    # The plane has a margin, so that no step leaves it.
    width, plane = shape[2] + 3, (shape[1] + 3) * (shape[2] + 3)
    steps = (0, -width if falling[Y] else width, -1 if falling[X] else 1)
    spots, codes, stops, tops, places, totals = _route(
        corners, shape[0] + 1, shape[1] + 1, width, falling, table.counts
    )
    route = (spots, codes, stops, tops, totals, plane, steps)
    vertex_tops, edge_tops, edge_ends = _sweep_up(*route, table.descent, table.edge_sources)
    face_tops, starts, cofaces = _sweep_down(*route, table.square_sources, table.edge_sources)
    return CriticalCells(places, vertex_tops, edge_tops, face_tops, edge_ends, starts, cofaces)


@kernel
def _route(
    corners: Ints,
    frames: int,
    rows: int,
    width: int,
    falling: tuple[bool, bool, bool],
    counts: Ints,
) -> tuple[Ints, Ints, Ints, Ints, Floats, Ints]:
    """Put the corners in rising order, as spots in the plane and codes.

    Also returns where along that route the critical corners come, which row of the returned
    places each of them is, and the totals of `counts`.
    """
    size = len(corners)
    row_sizes = np.zeros(frames * rows, np.uint32)
    for i in range(size):
        row_sizes[corners[i, 0] * rows + corners[i, 1]] += 1
    sign = -1 if falling[X] else 1
    offsets = np.empty(frames * rows, np.int32)
    before = 0
    for t in range(frames):
        frame_size = 0
        for y in range(rows):
            frame_size += row_sizes[t * rows + y]
        frame_start = size - before - frame_size if falling[0] else before
        within = 0
        for y in range(rows):
            row_size = row_sizes[t * rows + y]
            start = frame_start + (frame_size - within - row_size if falling[Y] else within)
            first = start + row_size - 1 if falling[X] else start
            offsets[t * rows + y] = first - sign * (before + within)
            within += row_size
        before += frame_size

    spots, codes = np.empty(size, np.uint32), np.empty(size, np.uint8)
    top_at = np.empty(size, np.uint32)
    critical = np.empty(size + 1, np.uint32)
    is_critical = np.empty(256, np.uint8)
    for code in range(256):
        is_critical[code] = counts[code, 0] + counts[code, 1] + counts[code, 2] > 0
    found = 0
    for i in range(size):
        t, y, x, code = corners[i, 0], corners[i, 1], corners[i, 2], corners[i, 3]
        at = np.uint32(offsets[np.uint32(t * rows + y)] + sign * i)
        spots[at], codes[at], top_at[at] = (y + 1) * width + x + 1, code, found
        critical[np.uint32(found)] = i
        found += is_critical[code]

    places = np.empty((found, 3))
    totals = np.zeros(4, np.int64)
    for top in range(found):
        for axis in range(3):
            places[top, axis] = corners[critical[top], axis]
        for kind in range(4):
            totals[kind] += counts[corners[critical[top], 3], kind]
    stops, tops = np.empty(found + 1, np.uint32), np.empty(found + 1, np.uint32)
    found = 0
    for at in range(size):
        stops[np.uint32(found)], tops[np.uint32(found)] = at, top_at[at]
        found += is_critical[codes[at]]
    return spots, codes, stops[:found], tops, places, totals


@kernel
def _sweep_up(
    spots: Ints,
    codes: Ints,
    stops: Ints,
    tops: Ints,
    totals: Ints,
    plane: int,
    steps: tuple[int, int, int],
    descent: Ints,
    edge_sources: Ints,
) -> tuple[Ints, Ints, Ints]:
    """The critical vertices' tops, and the critical edges' tops and ends."""
    vertex_tops, edge_tops = np.empty(totals[0] + 1, np.uint32), np.empty(totals[1] + 1, np.uint32)
    edge_ends = np.empty((totals[1] + 1, 2), np.uint32)
    minima = np.empty(plane, np.uint32)
    down = np.empty(256, np.int32)
    for code in range(256):
        down[code] = -steps[descent[code] % 3]
    vertex = edge = done = 0
    for stop in range(len(stops)):
        for at in range(done, stops[stop] + 1):
            spot, code = spots[np.uint32(at)], codes[np.uint32(at)]
            minima[spot] = minima[np.uint32(spot + down[code])]
        done = stops[stop] + 1
        is_minimum = descent[code] == 3
        vertex_tops[vertex] = tops[stop]
        minima[spot] = vertex if is_minimum else minima[spot]
        vertex += is_minimum
        for axis in (Y, X):
            edge_tops[edge] = tops[stop]
            edge_ends[edge, 0], edge_ends[edge, 1] = minima[spot], minima[spot - steps[axis]]
            edge += edge_sources[code, axis, 0] != NO_SOURCE
    return vertex_tops[:vertex], edge_tops[:edge], edge_ends[:edge]


@kernel
def _sweep_down(
    spots: Ints,
    codes: Ints,
    stops: Ints,
    tops: Ints,
    totals: Ints,
    plane: int,
    steps: tuple[int, int, int],
    square_sources: Ints,
    edge_sources: Ints,
) -> tuple[Ints, Ints, Ints]:
    """The critical squares' tops, and the critical squares on each critical edge."""
    face_tops = np.empty(totals[2] + 1, np.uint32)
    starts, cofaces = np.empty(totals[1] + 1, np.uint32), np.empty(totals[3], np.uint32)
    # Each spot has a label for each normal, and a second set for squares that are critical there.
    maxima = np.empty(6 * plane, np.uint32)
    source_offsets = np.zeros(NO_SOURCE + 1, np.int32)
    for source in range(NO_SOURCE):
        normal, step = divmod(source, 3)
        source_offsets[source] = 3 + normal if step == normal else 6 * steps[step] + normal
    up = np.empty((256, 3), np.int32)
    for code in range(256):
        for normal in range(3):
            up[code, normal] = source_offsets[square_sources[code, normal]]

    face, edge, coface = 0, totals[1], totals[3]
    starts[edge] = coface
    done = len(spots)
    for stop in range(len(stops) - 1, -1, -1):
        for at in range(done - 1, stops[stop], -1):
            base, code = 6 * spots[np.uint32(at)], codes[np.uint32(at)]
            across_t = maxima[np.uint32(base + up[code, 0])]
            across_y = maxima[np.uint32(base + up[code, 1])]
            across_x = maxima[np.uint32(base + up[code, 2])]
            maxima[np.uint32(base)] = across_t
            maxima[np.uint32(base + 1)] = across_y
            maxima[np.uint32(base + 2)] = across_x
        # The critical corner's own squares are labelled at the start of the next stretch.
        done = stops[stop] + 1
        base, code = 6 * spots[stops[stop]], codes[stops[stop]]
        for normal in range(3):
            maxima[base + 3 + normal], face_tops[face] = face, tops[stop]
            face += square_sources[code, normal] == 4 * normal
        for axis in (X, Y):
            if edge_sources[code, axis, 0] != NO_SOURCE:
                for k in range(2 if edge_sources[code, axis, 2] == NO_SOURCE else 4):
                    coface -= 1
                    cofaces[coface] = maxima[base + source_offsets[edge_sources[code, axis, k]]]
                edge -= 1
                starts[edge] = coface
    return face_tops[:face], starts, cofaces
