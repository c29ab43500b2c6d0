"""Shrinks any listed complex to its critical cells, for one order of its vertices.

Edges are ordered by their higher and then their lower vertex. A vertex is matched with its first
edge, and a face with its last side if that lies on one other face. These matches are found in
the order in which cells lie in memory, which is several times as fast as the order of values.
"""

import numpy as np

from topogait.jit import inner_kernel, kernel
from topogait.values.arrays import Ints

_CRITICAL = np.uint32(2**31)  # marks a flow that has ended; the other bits say at which cell


@kernel
def faces_by_edge(face_edges: Ints, edge_count: int) -> tuple[Ints, Ints]:
    """Edge e lies on the faces ``cofaces[starts[e]:starts[e + 1]]``."""
    starts = np.zeros(edge_count + 1, np.uint32)
    for listed in face_edges.reshape(-1):
        starts[listed] += 1
    for edge in range(edge_count):
        starts[edge + 1] += starts[edge]
    cofaces = np.empty(face_edges.size, np.uint32)
    for face in range(len(face_edges)):
        for side in range(face_edges.shape[1]):
            edge = face_edges[face, side]
            starts[edge] -= 1
            cofaces[starts[edge]] = face
    return starts, cofaces


@kernel
def reduce_cells(
    ranks: Ints, edges: Ints, face_edges: Ints, starts: Ints, cofaces: Ints
) -> tuple[Ints, Ints, Ints, Ints, Ints, Ints]:
    """The arguments of `pair_cells` for the critical cells."""
    # Vertices go by their ranks here, and each flows down to its lowest neighbour.
    ages = np.empty(len(edges), np.int64)
    downhill = np.empty(len(ranks), np.uint32)
    for rank in range(len(ranks)):
        downhill[rank] = rank
    for edge in range(len(edges)):
        one, other = ranks[edges[edge, 0]], ranks[edges[edge, 1]]
        high, low = max(one, other), min(one, other)
        ages[edge] = np.int64(high) << 32 | low
        downhill[high] = min(downhill[high], low)

    # Each face flows up across its last side, unless another face has taken that side.
    unmatched = np.empty(len(edges), np.uint8)
    for edge in range(len(edges)):
        unmatched[edge] = downhill[np.uint32(ages[edge] >> 32)] != np.uint32(ages[edge])
    uphill, face_ranks = (
        np.empty(len(face_edges), np.uint32),
        np.empty(len(face_edges) + 1, np.uint32),
    )
    face_count = np.uint32(0)
    for face in range(len(face_edges)):
        last = _last_side(face_edges, face, ages)
        start = starts[last]
        matched = unmatched[last] & (starts[last + np.uint32(1)] - start == 2)
        across = cofaces[start] ^ cofaces[start + matched] ^ face
        uphill[face] = across if matched else _CRITICAL | face_count
        unmatched[last] -= matched
        face_ranks[face_count] = ages[last] >> 32
        face_count = np.uint32(face_count + 1 - matched)

    vertex_ranks = np.empty(len(ranks) + 1, np.uint32)
    vertex_count = 0
    for rank in range(len(ranks)):
        vertex_ranks[vertex_count], lower = rank, downhill[rank]
        downhill[rank] = vertex_count if lower == rank else downhill[lower]
        vertex_count += lower == rank

    edge_ranks, ends = np.empty(len(edges), np.uint32), np.empty((len(edges), 2), np.uint32)
    new_starts, new_cofaces = np.empty(len(edges) + 1, np.uint32), np.empty(len(cofaces), np.uint32)
    count = filled = new_starts[0] = 0
    for edge in range(len(edges)):
        if unmatched[edge]:
            high, low = np.uint32(ages[edge] >> 32), np.uint32(ages[edge])
            edge_ranks[count], ends[count, 0], ends[count, 1] = high, downhill[high], downhill[low]
            for k in range(starts[edge], starts[edge + 1]):
                new_cofaces[filled] = _maximum(uphill, cofaces[k])
                filled += 1
            count += 1
            new_starts[count] = filled
    return (
        vertex_ranks[:vertex_count],
        edge_ranks[:count],
        face_ranks[:face_count],
        ends[:count],
        new_starts[: count + 1],
        new_cofaces[:filled],
    )


@inner_kernel
def _last_side(face_edges: Ints, face: int, ages: Ints) -> int:
    # With the side's number in the lowest bits, one maximum finds it without a branch.
    final = face_edges.shape[1] - 1
    best = 0
    for side in (0, 1, 2, final):
        age = ages[face_edges[face, np.uint32(side)]]
        best = max(best, age + (age & 0xFFFFFFFF) * 3 + side)
    return face_edges[face, best & 3]  # type: ignore[no-any-return]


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
