"""What `monitor` does when things change under it, or nobody comes."""

import av
import numpy as np
import pytest

import topogait
from helpers import by_track, walk_array
from topogait.io.footage import Footage
from topogait.monitoring.captions import lettering
from topogait.synthetic.filming import Crossing, scene_frames
from topogait.synthetic.walker import Walker

WALK = walk_array(0, 2)


def recorded(path):
    with av.open(path) as video:
        return [frame.to_ndarray(format="gray") for frame in video.decode()]


@pytest.mark.parametrize("recipe", ["default", "fixed-camera"])
def test_a_change_of_resolution(recipe, tmp_path):
    ada = [Crossing(Walker.from_seed(0))]
    images = [i for shape in ((240, 400), (180, 240)) for i in scene_frames(ada, 2, shape, 10)]
    frames = (topogait.Frame(number, number / 10, image) for number, image in enumerate(images))
    pipeline, out = topogait.Pipeline(recipe), tmp_path / "out.mp4"
    events = list(topogait.monitor(Footage(frames), pipeline=pipeline, render=out))
    assert by_track(events) == [[("entered", None), ("left", None)]] * 2
    for event, height in zip(events, (132, 132, 99, 99), strict=True):
        assert event["box"][3] == pytest.approx(height, rel=0.1)
        assert event["box"][2] > 0.15 * height  # no sliver at the edge
    assert len(recorded(out)) == len(images)


def test_a_gallery_that_is_rebuilt_meanwhile(gallery):
    twice = np.concatenate([WALK, np.zeros_like(WALK), WALK])
    events = topogait.monitor(twice, gallery)
    assert next(e for e in events if e["event"] == "left")["identity"] == "ada"
    topogait.Gallery(gallery.path).rebuild(overrides={"aligner.height": 48})
    assert [e["identity"] for e in events if e["event"] == "left"] == ["ada"]


def test_the_recording_plays_after_an_error(tmp_path):
    def failing():
        yield from (topogait.Mask(k, k / 25, m, ready_made=True) for k, m in enumerate(WALK))
        raise OSError("unplugged")

    with pytest.raises(OSError, match="unplugged"):
        list(topogait.monitor(Footage(masks=failing()), render=tmp_path / "out.mp4"))
    frames = recorded(tmp_path / "out.mp4")
    assert len(frames) == len(WALK)
    assert (frames[30] < 170).any()


def test_it_says_at_the_end_why_there_was_nobody(caplog):
    assert not list(topogait.monitor(WALK[:, ::9, ::9]))
    assert "nobody usable was found" in caplog.text
    assert "too small" in caplog.text


def test_no_script_is_drawn_as_placeholders():
    pairs = [
        "Zoë Zoé",
        "Дима Маша",
        "李雷 王芳",
        "さくら ひかり",
        "محمد خالد",
        "देवी राजा",
        "민준 서연",
    ]
    for pair in pairs:
        one, other = map(lettering, pair.split())
        assert one.any()
        assert not np.array_equal(one, other), pair
