import os
import shutil
import signal
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

import topogait
from helpers import bag_examples, walk_array
from topogait.synthetic.filming import Crossing, film
from topogait.synthetic.walker import Walker

# Tests already run side by side, and threads that fight for cores slow them all.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
os.environ.setdefault("OMP_NUM_THREADS", "1")

# A shell's background job ignores Ctrl-C, and so would the commands that tests interrupt.
signal.signal(signal.SIGINT, signal.default_int_handler)

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    max_examples=60,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")

NAMES = ("ada", "bo", "cy")


@pytest.fixture(scope="session")
def pipeline():
    """The default one, but for its segmenter, which is slow."""
    return topogait.Pipeline("fixed-camera")


@pytest.fixture(scope="session")
def enrolled(tmp_path_factory):
    """A gallery of walkers 0 to 2, with takes 0 and 1. Tests must not change it."""
    gallery = topogait.Gallery(tmp_path_factory.mktemp("enrolled") / "gallery.db")
    for seed, name in enumerate(NAMES):
        gallery.enroll(name, walk_array(seed, 0), walk_array(seed, 1, facing=-1))
    return gallery


@pytest.fixture
def gallery(enrolled, tmp_path):
    """A copy of `enrolled` that may be changed."""
    return topogait.Gallery(shutil.copy(enrolled.path, tmp_path / "gallery.db"))


@pytest.fixture(scope="session")
def clip(tmp_path_factory):
    """A video of walker 0, who is ada."""
    path = tmp_path_factory.mktemp("clips") / "ada.mp4"
    film(path, [Crossing(Walker.from_seed(0))], take=2)
    return path


@pytest.fixture(scope="session")
def filmed(tmp_path_factory):
    """Like `enrolled`, from video."""
    folder = tmp_path_factory.mktemp("filmed")
    gallery = topogait.Gallery(folder / "gallery.db", "fixed-camera")
    for seed, name in enumerate(NAMES):
        for take, facing in enumerate((1, -1)):
            film(folder / "walk.mp4", [Crossing(Walker.from_seed(seed), facing)], take)
            gallery.enroll(name, folder / "walk.mp4")
    return gallery


@pytest.fixture(scope="session")
def bag_model(tmp_path_factory):
    model = topogait.Model(tmp_path_factory.mktemp("model") / "bag.db")
    model.train(bag_examples())
    return model


@pytest.fixture(scope="session")
def data():
    if "TOPOGAIT_DATA" not in os.environ:
        pytest.skip("set TOPOGAIT_DATA to run the tests on real data")
    return Path(os.environ["TOPOGAIT_DATA"])
