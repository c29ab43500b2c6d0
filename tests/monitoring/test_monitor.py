import av
import numpy as np
import pytest

import topogait
from helpers import by_track, json_lines, run
from topogait.synthetic.filming import Crossing, film
from topogait.synthetic.walker import Walker


@pytest.fixture(scope="module")
def story(tmp_path_factory):
    """Ada with a bag crosses a stranger, and later comes back without it."""
    path = tmp_path_factory.mktemp("story") / "story.mp4"
    crossings = [
        Crossing(Walker.from_seed(0, bag=True)),
        Crossing(Walker.from_seed(5), -1, 0.4),
        Crossing(Walker.from_seed(0), -1, 10),
    ]
    film(path, crossings, take=2, shape=(240, 640))
    return path


def test_a_crossing_and_a_left_bag_from_end_to_end(story, filmed, bag_model, tmp_path):
    done = run(
        "monitor",
        story,
        "--gallery",
        filmed.path,
        "--model",
        bag_model.path,
        "--render",
        tmp_path / "out.mp4",
    )
    events = json_lines(done)
    assert done.returncode == 0
    carrier, stranger, back = (
        sorted(by_track(events)[:2], key=lambda t: ("labelled", "bag") not in t)
        + by_track(events)[2:]
    )
    assert ("labelled", "bag") in carrier
    assert stranger == [("entered", None), ("unknown", None), ("labelled", "none"), ("left", None)]
    assert back == [
        ("entered", None),
        ("identified", "ada"),
        ("labelled", "none"),
        ("alarm", "ada"),
        ("left", "ada"),
    ]
    assert [event["time_s"] for event in events] == sorted(event["time_s"] for event in events)
    named = next(event for event in events if event["event"] == "identified")
    assert list(named) == [
        "event",
        "track",
        "time_s",
        "box",
        "identity",
        "score",
        "false_match_rate",
    ]
    assert 120 < named["box"][3] < 140

    with av.open(tmp_path / "out.mp4") as video:
        frames = np.stack([frame.to_ndarray(format="gray") for frame in video.decode()][::20])
    assert np.ptp(frames[:, :40]) < 12  # the wall's bricks are not there
    assert (frames < 170).any()


def test_the_alarm_needs_no_gallery(story, bag_model):
    assert [event["event"] for event in topogait.monitor(story, models=[bag_model])].count(
        "alarm"
    ) == 1


def test_identify_renders_too(filmed, clip, tmp_path):
    assert run("identify", filmed.path, clip, "--render", tmp_path / "out.mp4").returncode == 0
    with av.open(tmp_path / "out.mp4") as ours, av.open(clip) as theirs:
        assert ours.streams.video[0].frames == theirs.streams.video[0].frames
