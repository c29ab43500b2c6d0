import numpy as np
import pytest
from attrs import evolve

from topogait import InputError
from topogait.synthetic.camera import Camera
from topogait.synthetic.population import observed
from topogait.synthetic.walker import Walker
from topogait_plugins.models.activity import LABELS, Activity


def seen(activity, camera=Camera(), duration_s=1.5, seed=0):  # noqa: B008
    walker = Walker.from_seed(seed, activity=activity)
    return observed(walker, camera, np.random.default_rng(seed), duration_s)


def likeliest(walk):
    chances = Activity().chances(walk)
    return max(chances, key=chances.get) if sum(chances.values()) > 0.5 else None


@pytest.mark.parametrize("activity", LABELS)
@pytest.mark.parametrize("camera", [Camera(), Camera(-40, 25, 4, rate_hz=15)])
def test_it_tells_each_activity(activity, camera):
    assert {likeliest(seen(activity, camera, seed=seed)) for seed in range(4)} == {activity}


@pytest.mark.parametrize("activity", ["walking", "running"])
def test_it_needs_no_travel_across_the_picture(activity):
    walk = seen(activity, duration_s=7)
    boxes = walk.boxes.copy()
    boxes[:, 0] = 100 - boxes[:, 2] // 2
    assert likeliest(evolve(walk, boxes=boxes)) == activity


def test_someone_quite_still_stands():
    walk = seen("standing")
    still = walk[np.zeros(len(walk), int)]
    assert likeliest(evolve(still, numbers=walk.numbers, times_s=walk.times_s)) == "standing"


def test_a_glimpse_is_refused():
    with pytest.raises(InputError, match="too short"):
        Activity().chances(seen("running", duration_s=0.3))
