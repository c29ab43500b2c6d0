"""Persistence of any 2-complex by two passes of union-find.

This is the incremental algorithm of Delfinado and Edelsbrunner (1995), extended to give pairs.
A pair is ``birth rank << 32 | death rank``. Coefficients are mod 2.
"""

from typing import Any

import numpy as np

from topogait.jit import inner_kernel, lean_kernel
from topogait.values.arrays import Ints
from topogait_plugins.shared.ranks import ENDLESS

_ONE = np.uint32(1)


def pair_cells(
    vertex_ranks: Ints,
    edge_ranks: Ints,
    face_ranks: Ints,
    edge_ends: Ints,
    coface_starts: Ints,
    cofaces: Ints,
    rank_count: int,
) -> tuple[Ints, Ints]:
    """The pairs in dimensions 0 and 1, leaving out those within one rank.

    Edge e joins the vertices ``edge_ends[e]`` and lies on the faces
    ``cofaces[coface_starts[e]:coface_starts[e + 1]]``.
    """
    vertices, faces = len(vertex_ranks), len(face_ranks) + 1
    edges, components = np.empty(len(edge_ranks), np.uint32), np.empty(vertices + 1, np.int64)
    starts, parents = np.zeros(rank_count + 1, np.uint32), np.empty(vertices, np.uint32)
    count, cycles = _join_vertices(
        vertex_ranks, edge_ranks, edge_ends, starts, parents, edges, components
    )
    ages, tunnels = np.empty(faces, np.int64), np.empty(cycles + 1, np.int64)
    cells, room, found = (edges[:cycles], edge_ranks, face_ranks, coface_starts, cofaces), 1024, -1
    while found < 0:
        sets, substitutes = np.zeros((4, faces), np.uint32), np.empty(room + faces, np.uint32)
        found, room = _join_faces(*cells, ages, sets, substitutes, tunnels), 8 * (room + faces)
    return components[:count], tunnels[:found]


@inner_kernel
def _leader(parents: Ints, member: int) -> int:
    # Most paths are this short, and two sure steps cost less than one mispredicted branch.
    leader = parents[parents[member]]
    while parents[leader] != leader:
        parents[leader] = parents[parents[leader]]
        leader = parents[leader]
    parents[member] = leader
    return leader  # type: ignore[no-any-return]


@lean_kernel
def _join_vertices(
    vertex_ranks: Ints,
    edge_ranks: Ints,
    edge_ends: Ints,
    starts: Ints,
    parents: Ints,
    edges: Ints,
    pairs: Ints,
) -> tuple[int, int]:
    """Take the edges upward. Where two components meet, the younger dies.

    Returns how many `pairs` it wrote, and how many `edges`, which are those that close a cycle.
    """
    for edge in range(len(edges)):
        starts[np.uint32(edge_ranks[edge] + _ONE)] += _ONE
    total = np.uint32(0)
    for rank in range(len(starts)):
        total = starts[rank] = np.uint32(total + starts[rank])
    for edge in range(len(edges)):
        edges[starts[edge_ranks[edge]]] = edge
        starts[edge_ranks[edge]] += _ONE

    for vertex in range(len(parents)):
        parents[vertex] = vertex
    pair_count = cycle_count = 0
    for step in range(len(edges)):
        at = edges[step]
        one, other = _leader(parents, edge_ends[at, 0]), _leader(parents, edge_ends[at, 1])
        # Written without branches: whether an edge closes a cycle is close to a coin toss.
        younger = other if vertex_ranks[one] < vertex_ranks[other] else one
        parents[younger] = one ^ other ^ younger
        pairs[np.uint32(pair_count)] = np.int64(vertex_ranks[younger]) << 32 | edge_ranks[at]
        pair_count += (one != other) & (vertex_ranks[younger] != edge_ranks[at])
        edges[np.uint32(cycle_count)] = at
        cycle_count += one == other
    for vertex in range(len(parents)):
        pairs[np.uint32(pair_count)] = np.int64(vertex_ranks[vertex]) << 32 | ENDLESS
        pair_count += parents[vertex] == vertex
    return pair_count, cycle_count


@lean_kernel
def _join_faces(
    cycle_edges: Ints,
    edge_ranks: Ints,
    face_ranks: Ints,
    coface_starts: Ints,
    cofaces: Ints,
    ages: Ints,
    sets: Ints,
    substitutes: Ints,
    pairs: Ints,
) -> int:
    """Take the edges that closed a cycle downward. A set of faces is led by its latest face.

    An edge stands for the sum of its faces' leaders, and its cycle dies at the earliest of them.
    That leader then equals the sum of the others: a union if there is one other, and else one of
    the `substitutes`, each a length followed by so many faces. One extra face, later than all,
    stands for zero. Returns how many `pairs` it wrote, or -1 if the substitutes lack room.
    """
    parents, substitute_at, terms, slots = sets[0], sets[1], sets[2], sets[3]
    zero: Any = np.uint32(len(face_ranks))
    for face in range(len(face_ranks)):
        parents[face], ages[face] = face, np.int64(face_ranks[face]) << 31 | face
    parents[zero], ages[zero] = zero, ENDLESS << 31 | zero
    stored, pair_count = 1, 0
    for step in range(len(cycle_edges)):
        edge = cycle_edges[np.uint32(len(cycle_edges) - 1 - step)]
        start, stop = coface_starts[edge], coface_starts[np.uint32(edge + _ONE)]
        killer, is_plain = zero, stop - start == 2
        if is_plain:
            one = _leader(parents, cofaces[start])
            other = _leader(parents, cofaces[np.uint32(start + _ONE)])
            earliest = one if ages[one] < ages[other] else other
            is_plain = substitute_at[earliest] == 0
            if is_plain:
                parents[earliest] = one ^ other ^ earliest
                killer = zero if one == other else earliest
        if not is_plain:
            # `terms[:count]` is the sum, and `slots` holds each term's position, counted from 1.
            summands, at, end, count = cofaces, np.int64(start), np.int64(stop), 0
            while at < end:
                for k in range(at, end):
                    leader = _leader(parents, summands[np.uint32(k)])
                    count = count if leader == zero else _toggle(terms, slots, count, leader)
                killer = zero
                for k in range(count):
                    killer = terms[k] if ages[terms[k]] < ages[killer] else killer
                count = count if killer == zero else _toggle(terms, slots, count, killer)
                summands, at = substitutes, np.int64(substitute_at[killer]) + 1
                end = at + (np.int64(substitutes[substitute_at[killer]]) if at > 1 else 0)
            if stored + 1 + count > len(substitutes):
                return -1
            for k in range(count):
                slots[terms[k]], substitutes[np.uint32(stored + 1 + k)] = 0, terms[k]
            if count > 1:
                substitute_at[killer], substitutes[np.uint32(stored)] = stored, count
                stored += 1 + count
            else:
                parents[killer] = terms[0] if count else zero
        birth, death = np.int64(edge_ranks[edge]), ages[killer] >> 31
        pairs[np.uint32(pair_count)] = birth << 32 | death
        pair_count += death != birth
    return pair_count


@inner_kernel
def _toggle(terms: Ints, slots: Ints, count: int, face: int) -> int:
    """Put `face` in the sum or take it out, and return the sum's new length."""
    slot = slots[face]
    if not slot:
        terms[np.uint32(count)], slots[face] = face, count + 1
        return count + 1
    moved = terms[np.uint32(slot - _ONE)] = terms[np.uint32(count - 1)]
    slots[moved] = slot
    slots[face] = 0
    return count - 1
