"""Shrinks any listed complex to its critical cells, for one order of its vertices.

Edges are ordered by their higher and then their lower vertex. A vertex is matched with its first
edge, and a face with its last side if that lies on one other face. These matches are found in
the order in which cells lie in memory, which is several times as fast as the order of values.
"""

import numpy as np

from topogait import Cells
from topogait.jit import inner_kernel, lean_kernel
from topogait.values.arrays import Ints

_CRITICAL = np.uint32(2**31)  # marks a flow that has ended; the other bits say at which cell
_ONE = np.uint32(1)


class CellReducer:
    """Reduces a complex for one order after another, in the same memory."""

    def __init__(self, cells: Cells) -> None:
        self._cells, sides = cells, cells.face_edges
        vertices, edges, faces = len(cells.vertices), len(cells.edges), len(sides)
        # In one piece, which the allocator keeps for the next walk. Many would be paged in anew.
        sizes = [2 * edges, 2 * vertices, 2 * edges, *[edges + 1] * 4, *[sides.size] * 2]
        sizes += [vertices + 1, vertices + 1, faces + 1, faces + 1]
        ages, first_edges, ends, *others = np.split(
            np.empty(sum(sizes), np.uint32), np.cumsum(sizes)
        )
        self._ages, self._first_edges = ages.view(np.int64), first_edges.view(np.int64)
        self._ends, self._unmatched = ends.reshape(-1, 2), np.empty(edges + 1, np.uint8)
        self._starts, self._both_faces, self._edge_ranks, self._new_starts = others[:4]
        self._cofaces, self._new_cofaces, self._downhill, self._vertex_ranks = others[4:8]
        self._uphill, self._face_ranks = others[8:10]
        self._starts[:] = self._both_faces[:] = 0
        _list_cofaces(sides, self._starts, self._cofaces, self._both_faces[:-1])

    def reduce(self, ranks: Ints) -> tuple[Ints, Ints, Ints, Ints, Ints, Ints]:
        """The critical cells, as `pair_cells` takes them. The next call overwrites them."""
        cells, state = self._cells, (self._ages, self._unmatched)
        self._unmatched.fill(1)
        vertices = _flow_down(
            ranks, cells.edges, *state, self._first_edges, self._downhill, self._vertex_ranks
        )
        faces = _flow_up(cells.face_edges, self._both_faces, *state, self._uphill, self._face_ranks)
        critical = np.flatnonzero(self._unmatched[:-1].view(bool))
        flows = (self._ages, self._downhill, self._uphill, self._starts, self._cofaces)
        _connect(
            critical, *flows, self._edge_ranks, self._ends, self._new_starts, self._new_cofaces
        )
        return (
            self._vertex_ranks[:vertices],
            self._edge_ranks[: len(critical)],
            self._face_ranks[:faces],
            self._ends[: len(critical)],
            self._new_starts[: len(critical) + 1],
            self._new_cofaces,
        )


@lean_kernel
def _list_cofaces(face_edges: Ints, starts: Ints, cofaces: Ints, both_faces: Ints) -> None:
    """Edge e lies on the faces ``cofaces[starts[e]:starts[e + 1]]``.

    `both_faces` gets the exclusive or of an edge's faces, or 0 unless there are just two.
    """
    for face in range(len(face_edges)):
        for side in range(face_edges.shape[1]):
            starts[face_edges[face, side]] += _ONE
            both_faces[face_edges[face, side]] ^= face
    total = np.uint32(0)
    for edge in range(len(both_faces)):
        both_faces[edge] *= starts[edge] == 2
        total = starts[edge] = np.uint32(total + starts[edge])
    starts[len(both_faces)] = total
    for face in range(len(face_edges)):
        for side in range(face_edges.shape[1]):
            listed = face_edges[face, side]
            starts[listed] -= _ONE
            cofaces[starts[listed]] = face


@lean_kernel
def _flow_down(
    ranks: Ints,
    edges: Ints,
    ages: Ints,
    unmatched: Ints,
    first_edges: Ints,
    downhill: Ints,
    vertex_ranks: Ints,
) -> int:
    """Give each vertex, by rank, the minimum that it reaches through lowest neighbours."""
    for rank in range(len(ranks)):
        first_edges[rank] = rank << 32 | len(edges)
    for edge in range(len(edges)):
        one, other = ranks[edges[edge, 0]], ranks[edges[edge, 1]]
        high, low = max(one, other), min(one, other)
        ages[edge] = np.int64(high) << 32 | low
        first_edges[high] = min(first_edges[high], np.int64(low) << 32 | edge)
    count = 0
    for rank in range(len(ranks)):
        lower = np.uint32(first_edges[rank] >> 32)
        unmatched[np.uint32(first_edges[rank])] = 0
        vertex_ranks[np.uint32(count)], downhill[rank] = rank, count
        downhill[rank] = downhill[lower]
        count += lower == rank
    return count


@lean_kernel
def _flow_up(
    face_edges: Ints, both_faces: Ints, ages: Ints, unmatched: Ints, uphill: Ints, face_ranks: Ints
) -> int:
    """Let each face flow across its last side, unless another face has taken that side."""
    count, has_fourth = np.uint32(0), face_edges.shape[1] == 4
    for face in range(len(face_edges)):
        # With the side's number in the lowest bits, one maximum finds it without a branch.
        best = 0
        for side in range(3):
            best = max(best, _with_side(ages[face_edges[face, side]], side))
        if has_fourth:
            best = max(best, _with_side(ages[face_edges[face, 3]], 3))
        last = face_edges[face, best & 3]
        matched = np.uint32(unmatched[last] & (both_faces[last] != 0))
        own = _CRITICAL | count
        uphill[face] = own ^ (own ^ both_faces[last] ^ np.uint32(face)) * matched
        unmatched[last] -= matched
        face_ranks[count] = best >> 32
        count = np.uint32(count + _ONE - matched)
    return count  # type: ignore[return-value]


@inner_kernel
def _with_side(age: int, side: int) -> int:
    return age + (age & 0xFFFFFFFF) * 3 + side


@lean_kernel
def _connect(
    critical: Ints,
    ages: Ints,
    downhill: Ints,
    uphill: Ints,
    starts: Ints,
    cofaces: Ints,
    edge_ranks: Ints,
    ends: Ints,
    new_starts: Ints,
    new_cofaces: Ints,
) -> None:
    """Write each critical edge's rank, the minima at its ends and the maxima at its sides."""
    filled = new_starts[0] = np.uint32(0)
    for count in range(len(critical)):
        edge = np.uint32(critical[count])
        high, low = np.uint32(ages[edge] >> 32), np.uint32(ages[edge])
        edge_ranks[count], ends[count, 0], ends[count, 1] = high, downhill[high], downhill[low]
        for k in range(starts[edge], starts[np.uint32(edge + _ONE)]):
            new_cofaces[filled] = _maximum(uphill, cofaces[k])
            filled = np.uint32(filled + _ONE)
        new_starts[count + 1] = filled


@inner_kernel
def _maximum(uphill: Ints, face: int) -> int:
    """The critical face that `face` flows to. The way there is cut short for next time."""
    end = uphill[face]
    while end < _CRITICAL:
        end = uphill[end]
    while face < _CRITICAL:
        following = uphill[face]
        uphill[face], face = end, following
    return end ^ _CRITICAL  # type: ignore[no-any-return]
