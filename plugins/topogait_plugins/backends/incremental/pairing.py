"""Persistence of any 2-complex by two passes of union-find.

This is the incremental algorithm of Delfinado and Edelsbrunner (1995), extended to give pairs.
A pair is ``birth rank << 32 | death rank``. Coefficients are mod 2.
"""

from typing import Any, NamedTuple

import numpy as np

from topogait import Bars
from topogait.jit import inner_kernel, lean_kernel
from topogait.values.arrays import Floats, Ints
from topogait_plugins.shared.ranks import ENDLESS, Bounds, barcodes, sort

_ONE = np.uint32(1)


class CriticalCells(NamedTuple):
    """A small complex. Its cells are numbered together: vertices, then edges, then faces."""

    bounds: Bounds
    """Where the cells of each dimension start, and where the faces stop."""
    tops: Ints
    """For each cell, a number for the vertex of the full complex whose value it takes."""
    places: Floats
    """The place of each cell's top."""
    ties: Ints
    """The cells of each dimension, in the order that their tops have in the full complex."""
    edge_ends: Ints
    """(edges, 2) vertices."""
    coface_starts: Ints
    cofaces: Ints
    """Edge e, counted from 0, lies on ``cofaces[coface_starts[e]:coface_starts[e + 1]]``."""


def pair_cells(cells: CriticalCells, values: Floats) -> tuple[Bars, Bars]:
    """The bars in dimensions 0 and 1, given a value for each cell."""
    bounds, count = cells.bounds, len(values)
    order, ranks = sort(values, bounds, cells.ties)
    pairs, room = np.empty(count + 1, np.int64), count + 1024
    while True:
        sets = np.empty((5, room), np.uint32)
        stop = _join_vertices(bounds, order, ranks, cells.tops, cells.edge_ends, sets, pairs)
        if _join_faces(bounds, stop, ranks, cells.coface_starts, cells.cofaces, sets, pairs):
            return barcodes(pairs[:stop], bounds[1], order, values, cells.places)
        room *= 4


@inner_kernel
def _leader(parents: Ints, member: int) -> int:
    leader = parents[member]
    while parents[leader] != leader:
        parents[leader] = parents[parents[leader]]
        leader = parents[member] = parents[leader]
    return leader  # type: ignore[no-any-return]


@lean_kernel
def _join_vertices(
    bounds: Bounds,
    order: Ints,
    ranks: Ints,
    tops: Ints,
    edge_ends: Ints,
    sets: Ints,
    pairs: Ints,
) -> int:
    """Take the edges upward. Where two components meet, the younger dies.

    A pair for each vertex comes first in `pairs`, and then ``birth rank << 32 | edge`` for each
    edge that closes a cycle. Returns where those stop.
    """
    parents, vertices = sets[0], np.uint32(bounds[1])
    for vertex in range(vertices):
        parents[vertex], pairs[vertex] = vertex, np.int64(vertex) << 32 | ENDLESS
    stop, birth, last_top = vertices, vertices, np.int64(-1)
    for rank in range(vertices, np.uint32(bounds[2])):
        edge, top = np.uint32(order[rank] - vertices), np.int64(tops[order[rank]])
        # Edges with one top share a birth rank, so that their bars come in order of death.
        birth, last_top = birth if top == last_top else np.uint32(rank), top
        one = _leader(parents, ranks[edge_ends[edge, 0]])
        other = _leader(parents, ranks[edge_ends[edge, 1]])
        # Written without branches: whether an edge closes a cycle is close to a coin toss.
        younger = max(one, other)
        parents[younger] = min(one, other)
        closes = np.uint32(one == other)
        pairs[younger ^ (younger ^ stop) * closes] = np.int64(younger) << 32 | rank
        pairs[stop] = np.int64(birth) << 32 | edge
        stop = np.uint32(stop + closes)
    return stop  # type: ignore[return-value]


@lean_kernel
def _join_faces(
    bounds: Bounds,
    cycles_stop: int,
    ranks: Ints,
    coface_starts: Ints,
    cofaces: Ints,
    sets: Ints,
    pairs: Ints,
) -> bool:
    """Take the edges that closed a cycle downward. A set of faces is led by its latest face.

    An edge stands for the sum of its faces' leaders, and its cycle dies at the earliest of them.
    That leader then equals the sum of the others: a union if there is one other, and else one of
    the substitutes, each a length followed by so many faces. One extra face, later than all,
    stands for zero. Turns each cycle in `pairs` into a pair, unless the substitutes lack room.
    """
    parents, substitute_at, terms, slots, substitutes = sets[0], sets[1], sets[2], sets[3], sets[4]
    zero: Any = np.uint32(len(ranks))
    for face in range(np.uint32(bounds[2]), np.uint32(zero + _ONE)):
        parents[face], substitute_at[face], slots[face] = face, 0, 0
    stored = 1
    for step in range(cycles_stop - bounds[1]):
        cycle = np.uint32(cycles_stop - 1 - step)
        edge = np.uint32(pairs[cycle])
        start, stop = coface_starts[edge], coface_starts[edge + _ONE]
        killer, is_plain = zero, False
        if stop - start == 2 or stop - start == 4:
            one = _leader(parents, ranks[cofaces[start]])
            other = _leader(parents, ranks[cofaces[start + _ONE]])
            one, other, is_plain = min(one, other), max(one, other), True
            if stop - start == 4:  # most often two of the four cancel
                third = _leader(parents, ranks[cofaces[np.uint32(start + 2)]])
                fourth = _leader(parents, ranks[cofaces[np.uint32(start + 3)]])
                one, other, is_plain = _cancel(one, other, min(third, fourth), max(third, fourth))
            is_plain &= (substitute_at[one] == 0) | (one == other)
            if is_plain:
                parents[one] = other
                killer = zero if one == other else one
        if not is_plain:
            # `terms[:count]` is the sum, and `slots` holds each term's position, counted from 1.
            count = 0
            for k in range(start, stop):
                count = _toggle(terms, slots, count, _leader(parents, ranks[cofaces[k]]))
            while True:
                killer = zero
                for k in range(count):
                    killer = min(killer, terms[k])
                if killer == zero:
                    break
                count, at = _toggle(terms, slots, count, killer), substitute_at[killer]
                if not at:
                    break
                for k in range(at + _ONE, at + _ONE + substitutes[at]):
                    count = _toggle(terms, slots, count, _leader(parents, substitutes[k]))
            count = _toggle(terms, slots, count, zero) if slots[zero] else count
            if stored + 1 + count > len(substitutes):
                return False
            for k in range(count):
                slots[terms[k]], substitutes[np.uint32(stored + 1 + k)] = 0, terms[k]
            if count > 1:
                substitute_at[killer], substitutes[np.uint32(stored)] = stored, count
                stored += 1 + count
            else:
                parents[killer] = terms[0] if count else zero
        pairs[cycle] += (ENDLESS if killer == zero else np.int64(killer)) - edge
    return True


@inner_kernel
def _cancel(a: int, b: int, c: int, d: int) -> tuple[int, int, bool]:
    """What is left of a <= b and c <= d without two equal ones, and whether there are such."""
    a, c, b, d = min(a, c), max(a, c), min(b, d), max(b, d)
    b, c = min(b, c), max(b, c)
    return c if a == b else a, d if (a == b) | (b == c) else b, (a == b) | (b == c) | (c == d)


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
