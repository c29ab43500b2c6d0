import numpy as np
import pytest

import topogait
from helpers import bag_examples, json_lines, run, walk_array
from topogait import Model, RecipeError
from topogait.synthetic.walker import Walker
from topogait.values.walks import Silhouette, Walk

RUNNER = Walker.from_seed(1, activity="running").silhouettes(frames=30)


@pytest.fixture(autouse=True)
def elsewhere(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def test_the_command_needs_no_training_and_writes_nothing(tmp_path):
    (tmp_path / "activity").mkdir()  # a folder of that name is no model
    np.save("activity/a.npy", walk_array(0))
    np.save("activity/b.npy", RUNNER)
    answers = json_lines(run("classify", "activity", "activity", "--json", "--jobs", 2))
    assert [(a["source"][-5:], a["label"]) for a in answers] == [
        ("a.npy", "walking"),
        ("b.npy", "running"),
    ]
    assert sum(answers[0]["probabilities"].values()) == pytest.approx(1, abs=1e-3)
    assert [path.name for path in tmp_path.iterdir()] == ["activity"]


def test_the_monitor_takes_it():
    events = topogait.monitor(walk_array(0), models=[Model("activity")])
    assert [(e["model"], e["label"]) for e in events if "label" in e] == [("activity", "walking")]


def test_it_abstains_on_what_is_no_person():
    boxes = [Silhouette(k, k / 25, np.ones((80, 35), bool), 4 * k, 0) for k in range(40)]
    answer = Model("activity").match(Walk.of(boxes))
    assert (answer.label, answer.probabilities) == (None, {})
    assert "none of these: walking, running, standing" in answer.reason


def test_a_model_trained_under_its_name_takes_its_place():
    model = Model("activity")
    assert list(model.labels()) == ["walking", "running", "standing"]
    model.train(bag_examples(range(10, 13)))
    assert sorted(model.labels()) == ["bag", "none"]


def test_only_the_finding_of_people_may_change():
    assert Model("activity", "fixed-camera").classify(RUNNER)[0].label == "running"
    with pytest.raises(RecipeError, match="cannot take another aligner"):
        Model("activity", overrides={"aligner.height": 48}).load()
