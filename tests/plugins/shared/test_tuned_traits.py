import numpy as np
import pytest

from helpers import cosine
from topogait import Arrays
from topogait.synthetic.population import any_camera, observed
from topogait.synthetic.walker import Walker
from topogait_plugins.shared import tuned_traits
from topogait_plugins.shared.blocks import unit_rows
from topogait_plugins.shared.warping import other_builds


@pytest.fixture(scope="module")
def rows(pipeline):
    random = np.random.default_rng(0)
    walks = [observed(Walker.from_seed(k), any_camera(random), random, 1.2) for k in range(60)]
    return np.stack([pipeline.signature(walk).vector for walk in walks])


def test_tuning_learns_owners_that_the_shipped_network_cannot_know(rows):
    owners = np.arange(len(rows)) % 3  # each is twenty different people
    arrays = Arrays.of(tuned_traits.tuned(np.tile(rows, (4, 1)), np.tile(owners, 4)))
    same = owners[:, None] == owners
    gaps = []
    for traits in tuned_traits.traits(arrays, rows)[0]:
        cosines = unit_rows(traits) @ unit_rows(traits).T
        gaps.append(cosines[same & ~np.eye(len(rows), dtype=bool)].mean() - cosines[~same].mean())
    assert abs(gaps[0]) < 0.05
    assert gaps[1] > 0.15


def test_it_reads_only_signatures_of_its_own_shape():
    assert tuned_traits.suits(np.full(8, 1152))
    assert not tuned_traits.suits(np.full(16, 576))


def test_other_builds_move_the_mass_as_they_say(rows):
    def spread(signatures):
        maps = signatures.reshape(len(rows), 32, 16, 18) ** 2
        return maps.sum(axis=(0, 1, 2)) @ (np.arange(18) - 8.5) ** 2

    slight, broad, lower, higher = other_builds(rows)
    assert spread(slight) < spread(rows) < spread(broad)
    own, lower, higher = (each.reshape(len(rows), 32, -1) for each in (rows, lower, higher))
    assert cosine(lower[:, 16].ravel(), own[:, 15].ravel()) > 0.97
    assert cosine(higher[:, 15].ravel(), own[:, 16].ravel()) > 0.97
