"""Nothing is lost, and nothing is left behind, however writing ends."""

import subprocess
import sys

import av
import numpy as np
import pytest

from topogait.io.files import replacing
from topogait.io.video_writer import video_writer

IMAGE = np.zeros((48, 64, 3), np.uint8)


def killed(script, path):
    script += "\n    import os; os.kill(os.getpid(), 9)"
    assert subprocess.run([sys.executable, "-c", script, path]).returncode == -9


def frame_count(path):
    with av.open(path) as video:
        return sum(1 for _ in video.decode())


def test_the_draft_of_a_killed_process_is_in_sight_until_the_next_is_written(tmp_path):
    killed(
        "import sys, topogait.io.files as files\n"
        "with files.replacing(sys.argv[1]) as draft:\n"
        "    draft.write_text('silhouettes')",
        tmp_path / "bag.db",
    )
    (left,) = tmp_path.iterdir()
    assert left.name.startswith("bag.db.")
    with replacing(tmp_path / "other.db"):
        pass
    assert [path.name for path in tmp_path.iterdir()] == ["other.db"]


def test_a_draft_that_is_being_written_stays(tmp_path):
    with replacing(tmp_path / "a") as draft:
        draft.write_text("first")
        with replacing(tmp_path / "b"):
            pass
    assert (tmp_path / "a").read_text() == "first"
    assert (tmp_path / "a").stat().st_mode & 0o777 == 0o600


def fail_after(count, path, **options):
    with video_writer(path, **options) as write:
        for number in range(count):
            write(IMAGE[: 48 - number % 2 * 8], number / 25)
        raise KeyError


@pytest.mark.parametrize("name", ["a.mp4", "a.mov", "a.mkv"])
def test_a_recording_plays_after_an_error(name, tmp_path):
    with pytest.raises(KeyError):
        fail_after(30, tmp_path / name, keep_partial=True)
    for count, keep_partial in ((0, True), (5, False)):  # neither touches the earlier one
        with pytest.raises(KeyError):
            fail_after(count, tmp_path / name, keep_partial=keep_partial)
    assert frame_count(tmp_path / name) == 30
    assert [path.stat().st_mode & 0o777 for path in tmp_path.iterdir()] == [0o600]


@pytest.mark.parametrize("name", ["a.mp4", "a.mkv"])
def test_a_recording_plays_after_a_kill(name, tmp_path):
    killed(
        "import sys, numpy, topogait.io.video_writer as video\n"
        "with video.video_writer(sys.argv[1], keep_partial=True) as write:\n"
        "    for n in range(200): write(numpy.zeros((48, 64, 3), 'u1'), n / 25)",
        tmp_path / name,
    )
    assert frame_count(tmp_path / name) >= 150
