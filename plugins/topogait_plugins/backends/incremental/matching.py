"""A discrete gradient on any listed complex, for eight sweeps at once.

Each sweep has a *lane*: one bit of a byte. After the ends of each edge have been compared, all else
is logic on those bytes. A face has a word, with a byte for each of its corners or sides.

A face is matched with one of the two sides at its top corner, if that lies on just one other face,
and flows across it. It prefers a side beyond which lies a higher top, and else tries the one with
the higher number, so no flow runs in a circle. A vertex is matched with any edge down that is left.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from topogait import Cells
from topogait.jit import inner_kernel, lean_kernel
from topogait.values.arrays import Floats, Ints
from topogait_plugins.shared.intrinsics import add_8
from topogait_plugins.shared.memory import allocate
from topogait_plugins.shared.ranks import Bounds

LANES = 8
_ALL = (1 << LANES) - 1
_ONE = np.uint32(1)


class Matching(NamedTuple):
    """Where cells flow in each lane, and which are critical."""

    critical: Ints
    """``cell << LANES | lanes`` for the vertices, edges and faces that are critical in any."""
    bounds: Bounds
    """Where those of each dimension start."""
    falls: Ints
    """For each edge, the lanes in which the end with the lower number is its top."""
    top_corners: Ints
    """For each face, the lanes in which each corner is its top."""
    downhill: Ints
    """At ``LANES * vertex + lane``, the like position of a vertex that it flows to."""
    crossings: Ints
    """For each face, the lanes in which it flows across each side."""
    neighbours: Ints
    """(sides, faces) the face across each side if there is just one, and else the face itself."""
    two_faces: Ints
    """(edges, 2) faces on each edge, counted from 1, or 0."""
    further_at: Ints
    """For an edge with more faces, a row of `further_faces`, and else 0."""
    further_faces: Ints
    """Rows of a face, counted from 1, and the next such row."""


def match(cells: Cells, sweeps: Sequence[Floats]) -> Matching:
    """Match the cells for up to `LANES` arrays of vertex values."""
    vertices, edges, (faces, sides) = len(cells.vertices), len(cells.edges), cells.faces.shape
    by_edge, has_flow, escapes, by_face, downhill, critical, *around = allocate(
        (np.uint8, 3, edges),
        (np.uint8, vertices),
        (np.uint8, faces),
        (np.uint32, 3 + sides, faces),
        (np.uint32, LANES * vertices),
        (np.int64, vertices + edges + faces + 1),
        (np.uint32, edges, 2),
        (np.uint32, edges),
        (np.uint32, faces * sides + 1, 2),
    )
    (falls, exits, taken), (two_faces, further_at, further) = by_edge, around
    (top_corners, crossings, stuck), neighbours = by_face[:3], by_face[3:]
    for counted in (by_edge, has_flow, two_faces, further_at):
        counted.fill(0)
    further = further[: _list_faces(cells.face_edges, two_faces, further_at, further)]

    values = (*sweeps, *[sweeps[-1]] * (LANES - len(sweeps)))
    opposite = np.array(cells.faces[:, [0, 2, 1, 3] if sides == 4 else []], np.uint32, order="C")
    diagonals = np.empty(opposite.size // 2, np.uint8)
    _compare(values, cells.edges, falls)
    _compare(values, opposite.reshape(-1, 2), diagonals)
    _find_tops(cells.faces, cells.face_edges, falls, diagonals, top_corners, exits)

    ring, state = (cells.face_edges, top_corners), (neighbours, escapes, taken, crossings)
    stuck = stuck[: _match_faces(*ring, two_faces, further_at, exits, *state, stuck)]
    _free_faces(stuck, *ring, *state)
    _match_vertices(cells.edges, falls, taken, has_flow, downhill)
    bounds = _list_critical(has_flow, taken, stuck, crossings, critical)
    flows = (downhill, crossings, neighbours, two_faces, further_at, further)
    return Matching(critical[: bounds[3]], bounds, falls, top_corners, *flows)


@lean_kernel
def _compare(values: tuple[Floats, ...], pairs: Ints, falls: Ints) -> None:
    for pair in range(len(pairs)):
        one, other = pairs[pair, 0], pairs[pair, 1]
        low, high, lanes = min(one, other), max(one, other), 0
        for lane in range(LANES - 1, -1, -1):
            lanes = 2 * lanes + (values[lane][low] > values[lane][high])
        falls[pair] = lanes


@inner_kernel
def _above(falls: int, one: int, other: int) -> int:
    """The lanes in which vertex `one` is above `other`."""
    return falls ^ _ALL * (one > other)


@inner_kernel
def _turn(word: int, by: int, sides: int) -> int:
    """Give each corner or side the byte of the one that is `by` further around the face."""
    turned: int = word >> LANES * by | word << LANES * (sides - by)
    return turned & (1 << LANES * sides) - 1


@inner_kernel
def _on_any_side(word: int) -> int:
    word |= word >> 2 * LANES
    return (word | word >> LANES) & _ALL


@lean_kernel
def _list_faces(face_edges: Ints, two_faces: Ints, further_at: Ints, further: Ints) -> int:
    """Note the faces on each edge. Returns how many rows of `further` that takes."""
    rows = _ONE
    for face in range(len(face_edges)):
        for side in range(4):
            if side < 3 or face_edges.shape[1] == 4:
                edge = face_edges[face, side]
                if two_faces[edge, 1]:
                    further[rows, 0], further[rows, 1] = two_faces[edge, 1], further_at[edge]
                    further_at[edge], rows = rows, np.uint32(rows + _ONE)
                two_faces[edge, 0], two_faces[edge, 1] = face + 1, two_faces[edge, 0]
    return rows  # type: ignore[return-value]


@lean_kernel
def _find_tops(
    faces: Ints, face_edges: Ints, falls: Ints, diagonals: Ints, top_corners: Ints, exits: Ints
) -> None:
    """Write each face's top corner. `exits` gets the lanes in which an edge is below a face."""
    sides = 4 if faces.shape[1] == 4 else 3
    for face in range(len(faces)):
        above_next = 0
        for side in range(4):
            if side < sides:
                one, other = faces[face, side], faces[face, side + 1 if side + 1 < sides else 0]
                above_next |= _above(falls[face_edges[face, side]], one, other) << LANES * side
        tops = above_next & ~_turn(above_next, sides - 1, sides)
        if sides == 4:
            for k in range(2):
                above = _above(diagonals[2 * face + k], faces[face, k], faces[face, k + 2])
                tops &= ~((above ^ _ALL | above << 2 * LANES) << LANES * k)
        top_corners[face] = tops
        below = ~(tops | _turn(tops, 1, sides))
        for side in range(4):
            if side < sides:
                exits[face_edges[face, side]] |= below >> LANES * side


@lean_kernel
def _match_faces(
    face_edges: Ints,
    top_corners: Ints,
    two_faces: Ints,
    further_at: Ints,
    exits: Ints,
    neighbours: Ints,
    escapes: Ints,
    taken: Ints,
    crossings: Ints,
    stuck: Ints,
) -> int:
    """Let each face cross a side, and mark that side as `taken`.

    `escapes` gets the lanes in which a face is known to reach a higher top. Returns how many faces
    are `stuck` in some lane.
    """
    sides, count = 4 if face_edges.shape[1] == 4 else 3, 0
    for face in range(len(face_edges)):
        free = leads_up = beats_next = 0
        for side in range(4):
            if side < sides:
                edge, neighbours[side, face] = face_edges[face, side], face
                if two_faces[edge, 1] and not further_at[edge]:
                    neighbours[side, face] = two_faces[edge, 0] + two_faces[edge, 1] - face - 2
                    free |= (taken[edge] ^ _ALL) << LANES * side
                leads_up |= exits[edge] << LANES * side
                following = face_edges[face, side + 1 if side + 1 < sides else 0]
                beats_next |= _ALL * (edge > following) << LANES * side
        # At each corner, choose between the side that leaves it and the side that arrives.
        tops, leads_up = top_corners[face], leads_up & free
        leaves = leads_up | ~_turn(leads_up | beats_next, sides - 1, sides)
        crossed = crossings[face] = (tops & leaves | _turn(tops & ~leaves, 1, sides)) & free
        for side in range(4):
            if side < sides:
                taken[face_edges[face, side]] |= crossed >> LANES * side
        escapes[face], stuck[np.uint32(count)] = _on_any_side(crossed & leads_up), face
        count += _on_any_side(crossed) != _ALL
    return count


@lean_kernel
def _free_faces(
    stuck: Ints,
    face_edges: Ints,
    top_corners: Ints,
    neighbours: Ints,
    escapes: Ints,
    taken: Ints,
    crossings: Ints,
) -> None:
    """Let a face that found its side taken cross its other one, to a face that escapes."""
    sides = face_edges.shape[1]
    for k in range(len(stuck)):
        face = stuck[k]
        at_top = top_corners[face] | _turn(top_corners[face], 1, sides)
        waiting = _on_any_side(crossings[face]) ^ _ALL
        for side in range(sides):
            edge = face_edges[face, side]
            lanes = (
                waiting & at_top >> LANES * side & ~taken[edge] & escapes[neighbours[side, face]]
            )
            crossings[face] |= lanes << LANES * side
            taken[edge] |= lanes
            escapes[face] |= lanes
            waiting ^= lanes


@lean_kernel
def _match_vertices(edges: Ints, falls: Ints, taken: Ints, has_flow: Ints, downhill: Ints) -> None:
    """Let each vertex flow down the first edge that is not yet `taken`."""
    for own in range(len(downhill)):
        downhill[own] = own
    for edge in range(len(edges)):
        one, other = edges[edge, 0], edges[edge, 1]
        free, above = taken[edge] ^ _ALL, _above(falls[edge], one, other)
        by_one, by_other = free & above & ~has_flow[one], free & ~above & ~has_flow[other]
        add_8(downhill, LANES * one, by_one, LANES * (other - one))
        add_8(downhill, LANES * other, by_other, LANES * (one - other))
        has_flow[one] |= by_one
        has_flow[other] |= by_other
        taken[edge] |= by_one | by_other
    # Flows mostly run one way through memory, so a pass each way takes most of them to their end.
    for own in range(len(downhill)):
        downhill[own] = downhill[downhill[own]]
    for k in range(len(downhill)):
        back = np.uint64(len(downhill) - 1 - k)
        downhill[back] = downhill[downhill[back]]


@lean_kernel
def _list_critical(
    has_flow: Ints, taken: Ints, stuck: Ints, crossings: Ints, critical: Ints
) -> Bounds:
    count = vertices = 0
    for matched in (has_flow, taken):
        vertices = count
        for cell in range(len(matched)):
            critical[np.uint32(count)] = cell << LANES | matched[cell] ^ _ALL
            count += matched[cell] != _ALL
    with_edges = count
    for k in range(len(stuck)):
        lanes = _on_any_side(crossings[stuck[k]]) ^ _ALL
        critical[np.uint32(count)] = stuck[k] << LANES | lanes
        count += lanes != 0
    return 0, vertices, with_edges, count
