import numpy as np
import pytest

from helpers import save_people
from topogait import Failure, Pipeline, RecipeError, save_signatures
from topogait.errors import UsageError
from topogait.pipeline.export import save_barcodes


def test_barcodes_are_saved_with_their_places_and_their_walks_fields(tmp_path):
    people, pipeline = save_people(tmp_path / "people", 2, 2), Pipeline()
    (people / "p0/w1.npz").write_bytes(b"junk")
    outcomes = save_barcodes(tmp_path / "bars.npz", [people], layout="{subject}/{recipe}")
    assert [isinstance(each, Failure) for each in outcomes] == [False, True, False, False]
    saved = np.load(tmp_path / "bars.npz")
    assert saved["subject"].tolist() == ["p0", "p1", "p1"]
    assert saved["data.recipe"].tolist() == ["w0", "w0", "w1"]
    (walk,) = pipeline.walks(saved["sources"][2])
    barcodes, _, sweeps = pipeline.topology(pipeline.volume(walk))
    assert saved["sweep_names"].tolist() == [sweep.name for sweep in sweeps]
    rows = (saved["bar_walks"] == 2) & (saved["bar_sweeps"] == 3) & (saved["bar_dimensions"] == 1)
    for name in ("intervals", "birth_places", "death_places"):
        np.testing.assert_array_equal(saved[name][rows], getattr(barcodes.bars[3][1], name))
    with pytest.raises(UsageError, match="holds something else"):
        save_signatures(tmp_path / "bars.npz", [people])
    with pytest.raises(RecipeError, match="energy-image has no barcodes"):
        save_barcodes(tmp_path / "bars.npz", [people], Pipeline("gei"))


def test_signatures_follow_the_recipes_data_section(tmp_path):
    people = save_people(tmp_path / "people", 3, 1)
    data = {"layout": "people", "only": {"subject": "p1..p2"}}
    save_signatures(tmp_path / "some.npz", [people], Pipeline({"data": data}))
    save_signatures(tmp_path / "all.npz", [people])
    some, everyone = (np.load(tmp_path / name) for name in ("some.npz", "all.npz"))
    assert some["subject"].tolist() == ["p1", "p2"]
    np.testing.assert_array_equal(some["signatures"], everyone["signatures"][1:])
