"""Fetching weights with the real pip, from a wheel that the test makes."""

import os
import zipfile
from hashlib import sha256

import attrs
import pytest

from helpers import errors, run, save_walk
from topogait import Weights, WeightsError

CONTENT = b"some weights"
WEIGHTS = Weights(
    "maker==1.0",
    "manylinux_2_28_x86_64",
    "3.11",
    {"maker/net.tflite": sha256(CONTENT).hexdigest()},
    "a network",
    "do without",
)


@pytest.fixture
def offline(tmp_path, monkeypatch):
    """An empty cache, and pip with nothing but the folder that this returns."""
    (index := tmp_path / "index").mkdir()
    monkeypatch.delenv("TOPOGAIT_WEIGHTS", raising=False)
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    monkeypatch.setenv("PIP_NO_INDEX", "1")
    monkeypatch.setenv("PIP_FIND_LINKS", str(index))
    return index


@pytest.fixture
def wheel(offline):
    path = offline / "maker-1.0-cp311-cp311-manylinux_2_28_x86_64.whl"
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr("maker/net.tflite", CONTENT)
        archive.writestr("maker-1.0.dist-info/WHEEL", "Wheel-Version: 1.0\n")
        archive.writestr(
            "maker-1.0.dist-info/METADATA", "Metadata-Version: 2.1\nName: maker\nVersion: 1.0\n"
        )
    return path


def test_they_are_fetched_once_and_checked_each_time(wheel, tmp_path, caplog):
    caplog.set_level("INFO")
    assert WEIGHTS.read() == {"net.tflite": CONTENT}
    wheel.unlink()
    assert WEIGHTS.read() == {"net.tflite": CONTENT}
    assert caplog.text.count("Fetching a network") == 1
    (tmp_path / "cache/topogait/weights/net.tflite").write_bytes(b"some weightz")
    with pytest.raises(WeightsError, match=r"damaged.*topogait weights.*do without"):
        WEIGHTS.read()


def test_another_file_of_that_name_is_not_kept(wheel, tmp_path):
    with pytest.raises(WeightsError, match="pinned SHA-256"):
        attrs.evolve(WEIGHTS, digests={"maker/net.tflite": "0" * 64}).read()
    assert not list(tmp_path.glob("cache/**/*.tflite"))


def test_a_folder_of_ones_own_is_only_read(wheel, tmp_path, monkeypatch):
    monkeypatch.setenv("TOPOGAIT_WEIGHTS", str(tmp_path))
    with pytest.raises(WeightsError, match="is missing"):
        WEIGHTS.read()
    (tmp_path / "net.tflite").write_bytes(CONTENT)
    assert WEIGHTS.read() == {"net.tflite": CONTENT}


def test_offline_one_line_names_the_ways_out_and_masks_still_work(offline, clip, tmp_path):
    out = tmp_path / "out.npz"
    done = run("signature", clip, clip, "--out", out, "--jobs", 1)
    assert done.stderr.count("Fetching") == 1
    (line,) = errors(done)
    assert done.returncode == 1
    assert all(way in line for way in ("topogait weights", "TOPOGAIT_WEIGHTS", "fixed-camera"))
    assert run("signature", save_walk(tmp_path / "walk.npz", 0), "--out", out).returncode == 0


def test_the_command_prints_the_folder_last():
    folder = run("weights").stdout.splitlines()[-1]
    assert {"pose_detection.tflite", "pose_landmark_full.tflite"} <= set(os.listdir(folder))  # noqa: PTH208
