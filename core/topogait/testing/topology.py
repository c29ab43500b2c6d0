"""Checks for the stages from volumes to signatures."""

from collections.abc import Callable
from typing import Any

import numpy as np

from topogait.protocols import (
    ComplexBuilder,
    Encoder,
    Filtration,
    FittedVectoriser,
    PersistenceBackend,
    Vectoriser,
)
from topogait.testing import samples
from topogait.testing.expectations import expect, expect_fit_in_arrays
from topogait.values.complexes import Complex, Sweep
from topogait.values.walks import Volume

_NOTHING = Volume(np.zeros((3, 4, 4), bool))


def check_cells_fit_together(builder: ComplexBuilder) -> None:
    """Each face's listed edges are its sides."""
    cells = builder.build(samples.volume(frames=15)).cells
    expect(len(cells.vertices), "must give a walker some vertices")
    expect(cells.edges.max(initial=0) < len(cells.vertices), "edges must name existing vertices")
    sides = np.stack([cells.faces, np.roll(cells.faces, -1, axis=1)], axis=-1)
    listed = cells.edges[cells.face_edges]
    expect(
        np.array_equal(np.sort(sides), np.sort(listed)),
        "face_edges must be the faces' sides, in order",
    )


def check_builds_nothing_from_nothing(builder: ComplexBuilder) -> None:
    """An empty volume is no error."""
    expect(
        not len(builder.build(_NOTHING).cells.vertices),
        "an empty volume must give an empty complex",
    )


def check_values_every_vertex(filtration: Filtration) -> None:
    """Each sweep has one finite value for each vertex, the same every time."""
    complex_ = samples.border(samples.ring())
    first, second = (
        [s.at(complex_.cells.vertices) for s in filtration.sweeps(complex_)] for _ in range(2)
    )
    expect(first, "must give at least one sweep")
    expect(np.array_equal(first, second), "must give the same values every time")


def check_sweeps_are_always_the_same(filtration: Filtration) -> None:
    """A signature's blocks are named after the sweeps."""
    volumes = (samples.ring(), samples.volume(frames=15), _NOTHING)
    names = [[sweep.name for sweep in filtration.sweeps(samples.border(v))] for v in volumes]
    expect(
        names[0] == names[1] == names[2],
        "must name the same sweeps for every complex, even an empty one",
    )
    expect(len(set(names[0])) == len(names[0]), "must give each sweep its own name")


def _expect_bars(backend: PersistenceBackend, complex_: Complex, sweep: Sweep, *known: Any) -> Any:
    (bars,) = backend.compute(complex_, [sweep]).bars
    for dimension, (found, wanted) in enumerate(zip(bars, known, strict=True)):
        same = np.array_equal(found.intervals, np.reshape(wanted, (-1, 2)))
        expect(same, f"H{dimension} must be {wanted}, not {found.intervals.tolist()}")
    return bars


def check_knows_the_torus(backend: PersistenceBackend) -> None:
    """Swept along x, a standing ring gains a tunnel at each side of its hole."""
    sweep = Sweep("x", (0, 0, 1))
    _expect_bars(
        backend, samples.border(samples.ring()), sweep, [[0, np.inf]], [[2, np.inf], [4, np.inf]]
    )


def check_follows_the_elder_rule(backend: PersistenceBackend) -> None:
    """Of two components that meet, the younger dies, at the vertex that joins them."""
    path = Complex.from_cells([[0, 0, x] for x in range(3)], edges=[[0, 1], [1, 2]])
    components, _ = _expect_bars(
        backend, path, Sweep("w", values=np.array([1.0, 5, 0])), [[0, np.inf], [1, 5]], []
    )
    expect(components.birth_places[:, 2].tolist() == [2, 0], "must give each bar's birth vertex")
    expect(components.death_places[1, 2] == 1, "must give each bar's death vertex")


def check_fills_a_ring(backend: PersistenceBackend) -> None:
    """A cone's rim is a tunnel until its tip comes. Values keep their double precision."""
    places = [[0, 0, 0], [0, 0, 1], [0, 1, 1], [0, 1, 0], [1, 0, 0]]
    cone = Complex.from_cells(places, [[k, (k + 1) % 4, 4] for k in range(4)])
    values = np.array([0, 0.1, 0.2, 0.3, 0.3 + 1e-12])
    _expect_bars(backend, cone, Sweep("up", values=values), [[0, np.inf]], [[0.3, 0.3 + 1e-12]])


def check_breaks_ties_by_vertex_order(backend: PersistenceBackend) -> None:
    """On a rough solid with many equal values, it agrees with the default backend."""
    complex_ = samples.border(Volume(np.random.default_rng(0).random((5, 6, 7)) < 0.55))
    sweeps = [Sweep("a", (0, 1, -1)), Sweep("b", (-1, 0, 0))]
    ours, theirs = (
        b.compute(complex_, sweeps).bars for b in (backend, samples.pipeline().recipe.backend)
    )
    for found, wanted in zip(sum(ours, ()), sum(theirs, ()), strict=True):
        expect(
            np.array_equal(found.intervals, wanted.intervals),
            "must find the same bars, sorted by birth",
        )
        expect(
            np.array_equal(found.birth_places, wanted.birth_places),
            "must break ties by vertex order",
        )


def check_takes_an_empty_complex(backend: PersistenceBackend) -> None:
    """It has no bars."""
    _expect_bars(backend, samples.border(_NOTHING), Sweep("x", (0, 0, 1)), [], [])


def _encoder(plugin: Encoder | Vectoriser) -> Encoder:
    """An encoder itself, or the default one around a vectoriser that has had any fit it needs."""
    if isinstance(plugin, Encoder):
        return plugin
    unfitted = samples.pipeline().with_recipe(samples.with_plugin("vectoriser", plugin))
    return unfitted.fit(samples.volume(seed, 15) for seed in (2, 3)).recipe.encoder


def check_blocks_have_fixed_sizes(plugin: Encoder | Vectoriser) -> None:
    """Signatures of different walks must line up."""
    volumes = (samples.volume(0, 15), samples.volume(1, 25), samples.ring())
    signatures = list(map(_encoder(plugin).encode, volumes))
    shapes = [[(name, block.shape) for name, block in s.blocks.items()] for s in signatures]
    expect(
        shapes[0] == shapes[1] == shapes[2], "must give the same blocks and sizes for every walk"
    )
    expect(all(len(shape) == 1 for _, shape in shapes[0]), "blocks must be one-dimensional")
    expect(
        all(np.isfinite(s.vector).all() for s in signatures),
        "must be finite, also for endless bars",
    )


def check_depends_only_on_the_walk(plugin: Encoder | Vectoriser) -> None:
    """The same walk gives the same numbers, also after the same fit, and another gives others."""
    first, other, again = (
        _encoder(plugin).encode(samples.volume(seed, 15)).vector for seed in (0, 1, 0)
    )
    expect(np.array_equal(first, again), "must give the same numbers for the same walk")
    expect(not np.array_equal(first, other), "must tell two walkers apart")


def check_vectoriser_keeps_its_fit(vectoriser: Vectoriser) -> None:
    """A gallery keeps only the options of type `Arrays`."""
    if isinstance(vectoriser, FittedVectoriser):
        barcodes = [samples.pipeline().topology(samples.volume(seed, 15))[0] for seed in (2, 3)]
        expect_fit_in_arrays(vectoriser, vectoriser.fit(barcodes, 0))


_ENCODING = [check_blocks_have_fixed_sizes, check_depends_only_on_the_walk]

CHECKS: dict[str, list[Callable[[Any], None]]] = {
    "encoder": [*_ENCODING],
    "complex": [check_cells_fit_together, check_builds_nothing_from_nothing],
    "filtration": [check_values_every_vertex, check_sweeps_are_always_the_same],
    "backend": [
        check_knows_the_torus,
        check_follows_the_elder_rule,
        check_fills_a_ring,
        check_breaks_ties_by_vertex_order,
        check_takes_an_empty_complex,
    ],
    "vectoriser": [*_ENCODING, check_vectoriser_keeps_its_fit],
}
