"""Shrinks any listed complex to its critical cells, for any values on its vertices.

`matching` says where each vertex and face flows. Only the flows that start at a critical edge are
followed, and only critical cells are ever sorted.
"""

from collections.abc import Iterable, Iterator
from itertools import islice, pairwise

import numpy as np
from numba.cpython.unsafe.numbers import trailing_zeros

from topogait import Cells
from topogait.jit import lean_kernel
from topogait.values.arrays import Floats, Ints
from topogait_plugins.backends.incremental.matching import LANES, Matching, match
from topogait_plugins.backends.incremental.pairing import CriticalCells
from topogait_plugins.shared.ranks import Bounds, sort

_FIRST_LANES = 0x01010101
_ONE = np.uint32(1)


def reduce_cells(cells: Cells, sweeps: Iterable[Floats]) -> Iterator[tuple[CriticalCells, Floats]]:
    """For each array of vertex values, the critical cells and their values."""
    waiting = iter(sweeps)
    while batch := list(islice(waiting, LANES)):
        matching = match(cells, batch)
        for lane, values in enumerate(batch):
            yield _reduce(cells, matching, lane, values)


def _reduce(
    cells: Cells, matching: Matching, lane: int, values: Floats
) -> tuple[CriticalCells, Floats]:
    chosen = np.empty(len(matching.critical) + 1, np.uint32)
    bounds = _choose(matching.critical, matching.bounds, lane, chosen)
    vertices, edges, faces = (chosen[start:stop] for start, stop in pairwise(bounds))
    _, _, first_face, count = bounds
    at_tops = tops, places, own_values = (
        np.empty(count, np.uint32),
        np.empty((count, 3)),
        np.empty(count),
    )
    marks = (matching.falls, matching.top_corners, lane)
    _look_up_tops(
        chosen, bounds, cells.edges, cells.faces, *marks, cells.vertices, values, *at_tops
    )

    ends, starts = np.empty((len(edges), 2), np.uint32), np.empty(len(edges) + 1, np.uint32)
    cofaces = np.empty(2 * len(edges) + len(matching.further_faces), np.uint32)
    around = (matching.two_faces, matching.further_at, matching.further_faces)
    _start_flows(edges, cells.edges, lane, *around, ends, starts, cofaces)
    cofaces, uphill = cofaces[: starts[-1]], np.empty(len(cells.faces), np.uint32)
    _point_up(matching.crossings, matching.neighbours, lane, uphill)
    moving = np.empty(max(ends.size, len(cofaces)), np.uint32)
    _follow(matching.downhill, LANES * vertices + lane, 0, ends.reshape(-1), moving)
    _follow(uphill, faces, first_face, cofaces, moving)
    ties, _ = sort(tops.astype(float), bounds)
    return CriticalCells(bounds, tops, places, ties, ends, starts, cofaces), own_values


@lean_kernel
def _choose(critical: Ints, bounds: Bounds, lane: int, chosen: Ints) -> Bounds:
    """List the cells that are critical in one lane."""
    count = vertices = with_edges = 0
    for dimension in range(3):
        vertices, with_edges = with_edges, count
        for k in range(np.uint32(bounds[dimension]), np.uint32(bounds[dimension + 1])):
            chosen[np.uint32(count)] = critical[k] >> LANES
            count += critical[k] >> lane & 1
    return 0, vertices, with_edges, count


@lean_kernel
def _point_up(crossings: Ints, neighbours: Ints, lane: int, uphill: Ints) -> None:
    """Write the face that each face flows to, in one lane."""
    last = len(neighbours) - 1
    for face in range(len(uphill)):
        following = neighbours[last, face]
        for side in range(3):
            across = neighbours[side, face]
            crosses = np.uint32(crossings[face] & np.uint32(1 << LANES * side + lane))
            following = across if crosses else following
        uphill[face] = following


@lean_kernel
def _look_up_tops(
    chosen: Ints,
    bounds: Bounds,
    edges: Ints,
    faces: Ints,
    falls: Ints,
    top_corners: Ints,
    lane: int,
    vertices: Floats,
    values: Floats,
    tops: Ints,
    places: Floats,
    own_values: Floats,
) -> None:
    """Write each critical cell's top, with its place and value."""
    for cell in range(np.uint32(bounds[1])):
        tops[cell] = chosen[cell]
    for cell in range(np.uint32(bounds[1]), np.uint32(bounds[2])):
        one, other = edges[chosen[cell], 0], edges[chosen[cell], 1]
        tops[cell] = max(one, other) ^ (one ^ other) * (falls[chosen[cell]] >> lane & 1)
    for cell in range(np.uint32(bounds[2]), np.uint32(bounds[3])):
        corner = trailing_zeros(top_corners[chosen[cell]] >> lane & _FIRST_LANES) // LANES
        tops[cell] = faces[chosen[cell], np.uint32(corner)]
    for cell in range(len(tops)):
        own_values[cell] = values[tops[cell]]
        for axis in range(3):
            places[cell, axis] = vertices[tops[cell], axis]


@lean_kernel
def _start_flows(
    critical: Ints,
    edges: Ints,
    lane: int,
    two_faces: Ints,
    further_at: Ints,
    further_faces: Ints,
    ends: Ints,
    starts: Ints,
    cofaces: Ints,
) -> None:
    """Write the vertices at each critical edge's ends, and the faces at its sides."""
    filled = starts[0] = np.uint32(0)
    for k in range(len(critical)):
        edge = critical[k]
        for end in range(2):
            ends[k, end] = LANES * edges[edge, end] + lane
            if two_faces[edge, end]:
                cofaces[filled] = two_faces[edge, end] - _ONE
                filled = np.uint32(filled + _ONE)
        at = further_at[edge]
        while at:
            cofaces[filled], at = further_faces[at, 0] - _ONE, further_faces[at, 1]
            filled = np.uint32(filled + _ONE)
        starts[k + 1] = filled


@lean_kernel
def _follow(flow: Ints, critical: Ints, first: int, cells: Ints, moving: Ints) -> None:
    """Replace `cells` by the `critical` ones that they flow to, numbered from `first`.

    They take a few steps by turns, so that none waits for memory, and leave short cuts behind.
    """
    for k in range(len(critical)):
        flow[critical[k]] = critical[k]
    for k in range(len(cells)):
        moving[k] = k
    count = np.uint32(len(cells))
    while count:
        turns, count = count, np.uint32(0)
        for turn in range(turns):
            at = moving[turn]
            second = flow[cells[at]]
            third = flow[second]
            fourth = flow[third]
            reached = flow[fourth]
            flow[cells[at]] = flow[second] = flow[third] = reached
            cells[at], moving[count] = reached, at
            count = np.uint32(count + (reached != fourth))
    for k in range(len(critical)):
        flow[critical[k]] = first + k
    for k in range(len(cells)):
        cells[k] = flow[cells[k]]
