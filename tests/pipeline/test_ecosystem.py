import gudhi
import numpy as np
import persim
import pytest
from sklearn.base import clone
from sklearn.model_selection import GridSearchCV
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline

import topogait
from helpers import save_walk, walk_array


def test_the_transformer_in_a_grid_search():
    walks = [walk_array(seed, take, frames=30) for seed in range(3) for take in range(2)]
    model = make_pipeline(topogait.SignatureTransformer(), KNeighborsClassifier(1))
    grid = {
        "signaturetransformer__overrides": [{"vectoriser.columns": 6}, {"vectoriser.columns": 18}]
    }
    search = GridSearchCV(clone(model), grid, cv=2, error_score="raise").fit(
        walks, [0, 0, 1, 1, 2, 2]
    )
    assert search.best_score_ == 1
    assert search.predict([walk_array(2, 5, frames=30)]).tolist() == [2]


def test_the_transformer_takes_a_column_of_paths_and_names_its_own(tmp_path):
    paths = [str(save_walk(tmp_path / f"{seed}.npz", seed)) for seed in range(2)]
    transformer = topogait.SignatureTransformer()
    rows = transformer.fit_transform(np.array(paths)[:, None])
    assert rows.shape == (2, len(set(transformer.get_feature_names_out())))
    np.testing.assert_array_equal(transformer.fit_transform(iter(paths)), rows)
    with pytest.raises(topogait.UsageError, match="list of walks"):
        transformer.transform(paths[0])


@pytest.mark.filterwarnings("ignore:dgm. has points with non-finite")
def test_barcodes_go_straight_into_gudhi_and_persim():
    ours, theirs = (
        topogait.diagrams(walk_array(0, take)[:20], [(0, 1, 0)])[0][0] for take in (0, 1)
    )
    assert gudhi.bottleneck_distance(ours, ours, 0) == persim.bottleneck(ours, ours) == 0
    # GUDHI gives infinity unless the endless bars are equally many, and persim leaves them out.
    ours, theirs = (bars[np.isfinite(bars[:, 1])] for bars in (ours, theirs))
    distance = gudhi.bottleneck_distance(ours, theirs, 0)
    assert distance == pytest.approx(persim.bottleneck(ours, theirs))
    assert 0 < distance < walk_array(0).shape[1]


def test_the_transformer_fits_a_vectoriser_on_the_training_walks_alone():
    walks = [walk_array(seed, frames=20) for seed in range(3)]
    transformer = topogait.SignatureTransformer(overrides={"vectoriser": "atol"})
    with pytest.raises(topogait.UsageError, match="fitted first"):
        transformer.transform(walks)
    rows = transformer.fit_transform(walks[:2])
    np.testing.assert_array_equal(transformer.transform(walks[::-1])[2], rows[0])
    assert not np.allclose(transformer.fit_transform(walks[::2])[0], rows[0])
