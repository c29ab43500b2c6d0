"""The papers' stages, on cases small enough to work out by hand."""

import numpy as np
import pytest

from helpers import walk_array
from topogait import Complex, Features, InputError, Person, Pipeline, Sweep, Volume
from topogait.recognition.matching import Templates
from topogait.synthetic.walker import Walker
from topogait_plugins.backends.incremental.backend import Incremental
from topogait_plugins.complexes.border import SimplicialBorder
from topogait_plugins.filtrations.planes import Planes
from topogait_plugins.matchers.block_sums import AngleSum, CosineSum
from topogait_plugins.vectorisers.betti_cuts import BettiCuts
from topogait_plugins.vectorisers.cut_counts import CutCounts


def blocks(vectoriser, complex_, sweeps):
    signature = vectoriser.vectorise(Incremental().compute(complex_, sweeps), complex_, sweeps)
    return {name: block.tolist() for name, block in signature.blocks.items()}


def test_cut_counts():
    # H0 is [0, inf), [1, 4) and [2, 3). The nine cells enter at 0 1 2 3 3 3 4 4 4.
    path = Complex.from_cells([[0, 0, x] for x in range(5)], edges=[[k, k + 1] for k in range(4)])
    sweeps = [Sweep("s", values=np.array([0.0, 4, 1, 3, 2]))]
    assert blocks(CutCounts(2), path, sweeps)["s H0"] == [1, 2, 2, 0]  # cuts at 0, 3, 4
    assert blocks(CutCounts(2, power=2), path, sweeps)["s H0"] == [1, 4, 4, 0]
    assert blocks(CutCounts(2, "values"), path, sweeps)["s H0"] == [1, 2, 2, 0]  # 0, 2, 4
    assert blocks(CutCounts(2, "values", "at-start"), path, sweeps)["s H0"] == [1, 2, 3, 0]


def test_betti_cuts_run_from_each_side_to_the_centre():
    fork = np.ones((2, 7, 9), bool)
    fork[:, 2:5, :7] = False  # two prongs that point left
    complex_ = SimplicialBorder().build(Volume(fork))
    found = blocks(BettiCuts(4), complex_, Planes(("Pyt",)).sweeps(complex_))
    assert found["Pyt+ H0"] == [2, 2, 2, 2]
    assert found["Pyt- H0"] == [1, 1, 1, 1]
    assert found["Pyt- H1"] == [0, 1, 1, 1]  # the first cut comes before the prongs part


def test_the_unit_square_tilts_the_oblique_planes():
    complex_ = SimplicialBorder().build(Volume(np.ones((2, 11, 3), bool)))
    _, along_y, along_x = Planes(("Pob1",), unit_square=True).sweeps(complex_)[0].direction
    assert along_y * 10 == along_x * 2


def test_block_sums_against_mean_templates():
    def walk(*numbers):
        return Features(
            np.array([numbers], float), np.empty((0, 4)), np.array([2, 2]), np.ones(2), 1
        )

    person = Person("a", [walk(2, 0, 1, 0), walk(0, 2, 1, 0)])
    scores = [
        Templates.fit(m, ["a"], lambda _: person).scores([walk(1, 0, 0, 5)]).item()
        for m in (CosineSum(), AngleSum((2, 1)))
    ]
    assert scores == pytest.approx([np.sqrt(0.5), -np.pi])


@pytest.mark.parametrize("seed", range(4))
def test_cycles_are_as_long_as_the_walkers_own(seed, pipeline):
    (walk,) = pipeline.walks(walk_array(seed, frames=100))
    period = 25 / Walker.from_seed(seed).cadence_hz
    one, whole = (
        Pipeline(overrides={"cycle": name}).recipe.cycle.detect(walk)
        for name in ("one-cycle", "whole-cycles")
    )
    assert len(one) - 1 == pytest.approx(period, abs=2)
    assert one.stride_widths()[[0, -1]].min() > 0.85 * walk.stride_widths().max()
    assert (cycles := (len(whole) - 1) / period) == pytest.approx(max(round(cycles), 2), abs=0.2)
    with pytest.raises(InputError, match="no whole gait cycle"):
        Pipeline("paper-betti").volume(walk[:20])


def test_gravity_centres_line_up_at_the_asked_size(pipeline):
    (walk,) = pipeline.walks(walk_array(0))
    voxels = Pipeline("paper-betti").volume(walk).voxels
    assert np.ptp([np.argwhere(frame).mean(axis=0) for frame in voxels], axis=0).max() < 1
    assert np.median(voxels.any(axis=2).sum(axis=1)) == pytest.approx(35, abs=1)
    assert Pipeline("lower-body").volume(walk).voxels.shape[1] == pytest.approx(25, abs=2)


def test_smoothing_shortens_the_outline_and_keeps_the_body(pipeline):
    (walk,) = pipeline.walks(walk_array(0))
    plain, smooth = (
        Pipeline("paper-barcode", {"aligner.smoothing": sigma}).volume(walk).voxels
        for sigma in (0, 1.5)
    )
    assert np.diff(smooth, axis=2).sum() < np.diff(plain, axis=2).sum()
    assert smooth.sum() == pytest.approx(plain.sum(), rel=0.05)


@pytest.mark.parametrize(
    "recipe", ["paper-betti", "paper-barcode", "paper-barcode-best", "lower-body"]
)
def test_the_papers_recipes_identify(recipe, gallery):
    gallery.rebuild(recipe)
    assert [gallery.identify(walk_array(seed, 2))[0].candidates[0].name for seed in range(3)] == [
        "ada",
        "bo",
        "cy",
    ]
