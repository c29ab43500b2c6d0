"""Persistence of any 2-complex by two passes of union-find.

This is the incremental algorithm of Delfinado and Edelsbrunner (1995), extended to give pairs.
A pair is ``birth rank << 32 | death rank``. Coefficients are mod 2.
"""

import numpy as np

from topogait.jit import inner_kernel, kernel
from topogait.values.arrays import Ints
from topogait_plugins.shared.ranks import ENDLESS


@kernel
def pair_cells(
    vertex_ranks: Ints,
    edge_ranks: Ints,
    face_ranks: Ints,
    edge_ends: Ints,
    coface_starts: Ints,
    cofaces: Ints,
) -> tuple[Ints, Ints]:
    """The pairs in dimensions 0 and 1, leaving out those within one rank.

    Edge e joins the vertices ``edge_ends[e]`` and lies on the faces
    ``cofaces[coface_starts[e]:coface_starts[e + 1]]``.
    """
    components, cycle_edges = _join_vertices(vertex_ranks, edge_ranks, edge_ends)
    return components, _join_faces(cycle_edges, edge_ranks, face_ranks, coface_starts, cofaces)


@inner_kernel
def _leader(parents: Ints, member: int) -> int:
    # Most paths are this short, and two sure steps cost less than one mispredicted branch.
    leader = parents[parents[member]]
    while parents[leader] != leader:
        parents[leader] = parents[parents[leader]]
        leader = parents[leader]
    parents[member] = leader
    return leader  # type: ignore[no-any-return]


@kernel
def _singletons(count: int) -> Ints:
    parents = np.empty(count, np.uint32)
    for member in range(count):
        parents[member] = member
    return parents


@kernel
def _by_rank(ranks: Ints) -> Ints:
    highest = 0
    for rank in ranks:
        highest = max(highest, rank)
    starts = np.zeros(highest + 2, np.uint32)
    for rank in ranks:
        starts[rank + np.uint32(1)] += 1
    total = np.uint32(0)
    for rank in range(highest + 1):
        total += starts[rank]
        starts[rank] = total
    order = np.empty(len(ranks), np.uint32)
    for cell in range(len(ranks)):
        order[starts[ranks[cell]]] = cell
        starts[ranks[cell]] += 1
    return order


@kernel
def _join_vertices(vertex_ranks: Ints, edge_ranks: Ints, edge_ends: Ints) -> tuple[Ints, Ints]:
    """Take the edges upward. Where two components meet, the younger dies."""
    parents = _singletons(len(vertex_ranks))
    pairs = np.empty(len(vertex_ranks) + 1, np.int64)
    edges = _by_rank(edge_ranks)
    pair_count = cycle_count = 0
    for edge in edges:
        one, other = _leader(parents, edge_ends[edge, 0]), _leader(parents, edge_ends[edge, 1])
        # Written without branches: whether an edge closes a cycle is close to a coin toss.
        elder, younger = (one, other) if vertex_ranks[one] < vertex_ranks[other] else (other, one)
        parents[younger] = elder
        pairs[pair_count] = np.int64(vertex_ranks[younger]) << 32 | edge_ranks[edge]
        pair_count += (one != other) & (vertex_ranks[younger] != edge_ranks[edge])
        edges[cycle_count] = edge
        cycle_count += one == other
    for vertex in range(len(vertex_ranks)):
        pairs[pair_count] = np.int64(vertex_ranks[vertex]) << 32 | ENDLESS
        pair_count += parents[vertex] == vertex
    return pairs[:pair_count], edges[:cycle_count]


@kernel
def _join_faces(
    cycle_edges: Ints, edge_ranks: Ints, face_ranks: Ints, coface_starts: Ints, cofaces: Ints
) -> Ints:
    """Take the edges that closed a cycle downward. A set of faces is led by its latest face.

    An edge stands for the sum of its faces' leaders, and its cycle dies at the earliest of them.
    That leader then equals the sum of the others: a union if there is one other, and else a
    stored substitute. One extra face, later than all, stands for zero.
    """
    zero = len(face_ranks)
    parents = _singletons(zero + 1)
    ages = np.empty(zero + 1, np.int64)
    for face in range(zero):
        ages[face] = np.int64(face_ranks[face]) << 31 | face
    ages[zero] = ENDLESS << 31 | zero
    substitute_at = np.zeros(zero + 1, np.uint32)
    substitutes: Ints = np.empty(1024, np.uint32)  # each is a length followed by that many faces
    stored = 1
    terms, slots = np.empty(zero + 1, np.uint32), np.zeros(zero + 1, np.uint32)
    killers = np.empty(len(cycle_edges), np.uint32)

    step = len(cycle_edges) - 1
    while True:
        step = _join_plainly(
            cycle_edges, step, coface_starts, cofaces, parents, ages, substitute_at, killers
        )
        if step < 0:
            break
        edge = cycle_edges[step]
        faces = cofaces[coface_starts[edge] : coface_starts[edge + 1]]
        killers[step], count = _sum_leaders(
            faces, parents, ages, substitute_at, substitutes, terms, slots
        )
        if count > 1:
            substitutes = _with_room(substitutes, stored + 1 + count)
            substitute_at[killers[step]], substitutes[stored] = stored, count
            for k in range(count):
                substitutes[stored + 1 + k] = terms[k]
            stored += 1 + count
        else:
            parents[killers[step]] = terms[0] if count else zero
        step -= 1

    pairs = np.empty(len(cycle_edges), np.int64)
    count = 0
    for step in range(len(cycle_edges)):
        birth, death = edge_ranks[cycle_edges[step]], ages[killers[step]] >> 31
        pairs[np.uint32(count)] = np.int64(birth) << 32 | death
        count += death != birth
    return pairs[:count]


@inner_kernel
def _join_plainly(
    edges: Ints,
    step: int,
    coface_starts: Ints,
    cofaces: Ints,
    parents: Ints,
    ages: Ints,
    substitute_at: Ints,
    killers: Ints,
) -> int:
    """Go down from `step` for as long as each edge is a plain union, and say where that ended."""
    zero = np.uint32(len(parents) - 1)
    while step >= 0:
        edge = edges[np.uint32(step)]
        start = coface_starts[edge]
        if coface_starts[edge + np.uint32(1)] - start != 2:
            break
        one, other = (
            _leader(parents, cofaces[start]),
            _leader(parents, cofaces[start + np.uint32(1)]),
        )
        earliest, latest = (one, other) if ages[one] < ages[other] else (other, one)
        if substitute_at[earliest]:
            break
        parents[earliest] = latest
        killers[np.uint32(step)] = zero if one == other else earliest
        step -= 1
    return step


@inner_kernel
def _sum_leaders(
    faces: Ints,
    parents: Ints,
    ages: Ints,
    substitute_at: Ints,
    substitutes: Ints,
    terms: Ints,
    slots: Ints,
) -> tuple[int, int]:
    """The earliest free leader in the sum of `faces`, and how many others are left in `terms`."""
    count = _add(terms, slots, 0, parents, faces)
    while count:
        earliest = terms[0]
        for term in terms[:count]:
            earliest = term if ages[term] < ages[earliest] else earliest
        count = _toggle(terms, slots, count, earliest)
        at = substitute_at[earliest]
        if not at:
            for term in terms[:count]:
                slots[term] = 0
            return np.int64(earliest), count  # type: ignore[return-value]
        count = _add(terms, slots, count, parents, substitutes[at + 1 : at + 1 + substitutes[at]])
    return len(parents) - 1, 0


@inner_kernel
def _add(terms: Ints, slots: Ints, count: int, parents: Ints, faces: Ints) -> int:
    """Add the leaders of `faces` to the sum ``terms[:count]``, and return its new length."""
    for face in faces:
        leader = _leader(parents, face)
        if leader != len(parents) - 1:
            count = _toggle(terms, slots, count, leader)
    return count


@inner_kernel
def _toggle(terms: Ints, slots: Ints, count: int, face: int) -> int:
    """Put `face` in the sum or take it out. `slots` holds each term's position, counted from 1."""
    slot = slots[face]
    if not slot:
        terms[count], slots[face] = face, count + 1
        return count + 1
    terms[slot - 1] = terms[count - 1]
    slots[terms[slot - 1]] = slot
    slots[face] = 0
    return count - 1


@kernel
def _with_room(items: Ints, size: int) -> Ints:
    if size <= len(items):
        return items
    larger = np.empty(2 * size, np.uint32)
    for k in range(len(items)):
        larger[k] = items[k]
    return larger
