import pytest

from topogait.monitoring.bags import BagWatch
from topogait.synthetic.walker import Walker


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize(("worn", "fires"), [("bag", True), ("coat", False)])
def test_the_alarm_tells_a_left_bag_from_a_coat_that_a_model_took_for_one(
    seed, worn, fires, pipeline
):
    (before,) = pipeline.walks(Walker.from_seed(seed, **{worn: True}).silhouettes())
    (after,) = pipeline.walks(Walker.from_seed(seed).silhouettes(1, facing=-1))
    watch = BagWatch(pipeline)
    assert watch.observe(1, "ada", before, {"bg": 0.9, "nm": 0.1}) is None
    assert bool(watch.observe(2, "ada", after, {"bg": 0.1, "nm": 0.9})) == fires
