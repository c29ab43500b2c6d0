import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import topogait
from helpers import walk_array
from topogait import Complex, ComplexError, InputError, Sweep, Volume
from topogait_plugins.backends.gudhi import Gudhi
from topogait_plugins.backends.incremental.backend import Incremental
from topogait_plugins.backends.ripser import MAX_VERTICES, Ripser
from topogait_plugins.complexes.border import CubicalBorder, SimplicialBorder

BACKENDS = ("incremental", "gudhi", "ripser")
seeds = st.integers(0, 2**32 - 1)
steps = st.sampled_from([-2, -1, 0, 0, 1, 1, 0.1, -0.3, 1e-17, -1e-17])
directions = st.lists(st.tuples(steps, steps, steps), min_size=1, max_size=4)
borders = st.builds(
    lambda kind, cubes: kind(cubes),
    st.sampled_from([SimplicialBorder, CubicalBorder]),
    st.booleans(),
)


@st.composite
def volumes(draw):
    """From empty through scattered and non-manifold to solid with hollows; some span words."""
    shape = (
        draw(st.integers(1, 6)),
        draw(st.integers(1, 6)),
        draw(st.sampled_from([1, 4, 7, 61, 62, 63, 64, 65, 124])),
    )
    density = draw(st.sampled_from([0, 0.2, 0.5, 0.8, 0.95, 1]))
    return Volume(np.random.default_rng(draw(seeds)).random(shape) < density)


def assert_same(one, other):
    for ours, theirs in zip(sum(one.bars, ()), sum(other.bars, ()), strict=True):
        np.testing.assert_array_equal(ours.intervals, theirs.intervals)
        np.testing.assert_array_equal(ours.birth_places, theirs.birth_places)
        np.testing.assert_array_equal(ours.death_places, theirs.death_places)


@given(volumes(), borders, directions)
def test_backends_agree_on_linear_sweeps(volume, border, vectors):
    complex_, sweeps = border.build(volume), [Sweep("", vector) for vector in vectors]
    ours = Incremental().compute(complex_, sweeps)
    assert_same(ours, Gudhi().compute(complex_, sweeps))
    assert_same(ours, Ripser().compute(complex_, sweeps))


@given(volumes(), borders, seeds)
def test_backends_agree_on_any_values(volume, border, seed):
    complex_, random = border.build(volume), np.random.default_rng(seed)
    count = len(complex_.cells.vertices)
    values = [
        random.normal(size=count),
        random.integers(0, 4, count),
        np.exp(random.uniform(-60, 60, count)),
    ]
    sweeps = [Sweep("", values=row) for row in values]
    ours = Incremental().compute(complex_, sweeps)
    assert_same(ours, Gudhi().compute(complex_, sweeps))
    assert_same(ours, Ripser().compute(complex_, sweeps))


@given(volumes(), st.booleans(), st.tuples(*[st.integers(-2, 2)] * 3))
def test_both_borders_have_the_same_bars(volume, cubes, direction):
    bars = [
        Gudhi().compute(kind(cubes).build(volume), [Sweep("", direction)])
        for kind in (SimplicialBorder, CubicalBorder)
    ]
    assert_same(*bars)


@given(volumes(), st.booleans())
def test_the_border_is_the_squares_of_exactly_one_cube(volume, as_cubes):
    cubes = volume.voxels
    if not as_cubes:
        cubes = cubes[1:] & cubes[:-1]
        cubes = cubes[:, 1:] & cubes[:, :-1]
        cubes = cubes[:, :, 1:] & cubes[:, :, :-1]
    expected = set()
    for axis, normal in enumerate(np.eye(3)):
        changes = np.diff(cubes, axis=axis, prepend=False, append=False)
        expected |= {tuple(place) for place in np.argwhere(changes) + (1 - normal) / 2}
    cells = CubicalBorder(as_cubes).build(volume).cells
    assert sorted(map(tuple, cells.vertices[cells.faces].mean(axis=1))) == sorted(expected)


@given(seeds, st.integers(4, 12), st.integers(0, 60))
def test_any_two_complex_agrees_with_gudhi(seed, vertex_count, face_count):
    random = np.random.default_rng(seed)
    faces = {
        tuple(sorted(random.choice(vertex_count, 3, replace=False))) for _ in range(face_count)
    }
    complex_ = Complex.from_cells(random.random((vertex_count, 3)), sorted(faces), [[0, 1], [2, 3]])
    sweeps = [Sweep("", (1, 2, 3)), Sweep("", values=random.integers(0, 3, vertex_count))]
    assert_same(Incremental().compute(complex_, sweeps), Gudhi().compute(complex_, sweeps))


@pytest.mark.parametrize("backend", BACKENDS)
def test_a_hollow_box_has_two_shells_and_no_tunnel(backend):
    box = np.ones((7, 7, 7), bool)
    box[3, 3, 3] = False
    ((components, tunnels),) = topogait.diagrams(box, [(0, 0, 1)], backend)
    assert components.tolist() == [[0, np.inf], [2, np.inf]]
    assert tunnels.shape == (0, 2)


@pytest.mark.parametrize("recipe", ["default", "paper-barcode"])
def test_every_backend_gives_the_same_signature(recipe):
    masks = walk_array(0)[:18]
    ours, *others = (
        topogait.Pipeline(recipe, {"backend": b}).signatures(masks)[0].vector for b in BACKENDS
    )
    for theirs in others:
        np.testing.assert_array_equal(ours, theirs)


@pytest.mark.parametrize("columns", [61, 62, 63, 124])
def test_a_row_does_not_run_on_into_the_next(columns):
    cells = CubicalBorder().build(Volume(np.ones((2, 4, columns), bool))).cells
    assert len(cells.faces) == 2 * 3 + 8 * (columns - 1)


@pytest.mark.parametrize("border", [SimplicialBorder(), CubicalBorder(voxels_as_cubes=True)])
def test_many_sweeps_of_both_kinds_keep_their_order(border):
    random = np.random.default_rng(0)
    complex_ = border.build(Volume(random.random((7, 8, 9)) < 0.85))
    values = random.normal(size=(len(complex_.cells.vertices), 11)).T
    values.flags.writeable = False
    sweeps = [
        sweep
        for row in values
        for sweep in (Sweep("", values=row), Sweep("", tuple(random.integers(-2, 3, 3).tolist())))
    ]
    assert_same(Incremental().compute(complex_, sweeps), Gudhi().compute(complex_, sweeps))


def test_diagrams_takes_any_memory_order_and_a_function():
    volume = np.random.default_rng(0).random((6, 7, 8)) < 0.9
    plain = topogait.diagrams(volume, [(1, 0, 2)])[0]
    for other in (
        topogait.diagrams(np.asfortranarray(volume).astype(int), np.array([[1, 0, 2]])),
        topogait.diagrams(volume, lambda vertices: vertices @ [1, 0, 2]),
    ):
        assert [bars.tolist() for bars in other[0]] == [bars.tolist() for bars in plain]


@pytest.mark.parametrize(
    ("volume", "vectors"),
    [
        (np.ones((3, 3), bool), [(0, 0, 1)]),
        (np.full((3, 3, 3), 0.5), [(0, 0, 1)]),
        (np.ones((3, 3, 3), bool), [0, 1]),
        (np.ones((3, 3, 3), bool), [(0, np.nan, 1)]),
    ],
)
def test_diagrams_refuses_wrong_shapes_and_values(volume, vectors):
    with pytest.raises(InputError):
        topogait.diagrams(volume, vectors)


def test_ripser_refuses_what_it_would_get_wrong_or_crash_on():
    ring = Complex.from_cells(np.eye(3), edges=[[0, 1], [1, 2], [0, 2]])
    with pytest.raises(ComplexError, match="leaves some open"):
        Ripser().compute(ring, [Sweep("", (1, 2, 3))])
    with pytest.raises(ComplexError, match="at most"):
        Ripser().compute(
            Complex.from_cells(np.zeros((MAX_VERTICES + 1, 3))), [Sweep("", (1, 0, 0))]
        )


def test_ripser_takes_a_complex_at_its_limit():
    last = MAX_VERTICES - 1
    places = np.zeros((MAX_VERTICES, 3))
    places[-4:, 0] = [1, 2, 3, 4]
    complex_ = Complex.from_cells(
        places,
        [[last - 2, last - 1, last]],
        [[last - 3, last], [last - 4, last - 3], [last - 4, last - 2]],
    )
    sweeps = [Sweep("", (1, 0, 0))]
    assert_same(Ripser().compute(complex_, sweeps), Incremental().compute(complex_, sweeps))


@pytest.mark.parametrize("backend", [Incremental(), Gudhi(), Ripser()])
@pytest.mark.parametrize("values", [[0, np.nan, 1], [0, 1]])
def test_invalid_values_never_reach_a_library(backend, values):
    with pytest.raises(ComplexError):
        backend.compute(
            Complex.from_cells(np.eye(3), [[0, 1, 2]]), [Sweep("", values=np.array(values))]
        )


@pytest.mark.parametrize("faces", [[[0, 1, 3]], [[0, 1, 1]], [[0, 1, 2], [2, 1, 0]], [[0, 1]]])
def test_invalid_cells_are_refused(faces):
    with pytest.raises(ComplexError):
        Complex.from_cells(np.eye(3), faces)
