"""Frames take their order and their times from their names."""

from datetime import datetime, timedelta

import numpy as np
import pytest

from helpers import save_frames
from topogait import InputError
from topogait.io.discovery import find_inputs
from topogait.io.footage import open_source
from topogait.io.options import InputOptions

COUNT = 40
START = datetime(2024, 12, 31, 23, 59, 57, 400_000)


def marked(number, side=COUNT + 8):
    """A mask whose one bar tells its number."""
    image = np.zeros((side, side), np.uint8)
    image[4:-4, 2 + number] = 255
    return image


def write(folder, name, count=COUNT, **options):
    for number in range(count):
        save_frames(folder, [marked(number, **options)], name(number))
    return folder


def read(folder, fps=None):
    """The number and the time of each frame."""
    masks = list(open_source(folder, InputOptions(fps=fps)).masks)
    return [int(m.pixels.any(axis=0).argmax()) - 2 for m in masks], [m.time_s for m in masks]


def clock(number):
    return START + timedelta(seconds=number / 10)


NAMES = {
    "numbers": (lambda k: f"cam2_{k + 95}.png", 25),
    "every third": (lambda k: f"{3 * k:04}.png", 25 / 3),
    "after a dot": (lambda k: f"take2.{k}.png", 25),
    "seconds": (lambda k: f"{k / 8:g}.png", 8),
    "a number and seconds": (lambda k: f"f{k}_t{k / 10:.2f}s.png", 10),
    "milliseconds": (lambda k: f"{125 * k}.png", 8),
    "named milliseconds": (lambda k: f"{k}_{100 * k}ms.png", 10),
    "Unix seconds": (lambda k: f"{1_700_000_000.3 + k / 10:.6f}.png", 10),
    "Unix milliseconds": (lambda k: f"{1_700_000_000_000 + 50 * k}.png", 20),
    "Unix nanoseconds": (lambda k: f"{1_403_636_579_763_555_584 + 10**8 * k}.png", 10),
    "a date": (lambda k: f"{clock(k):%Y%m%d_%H%M%S_%f}.png", 10),
    "a date in full": (lambda k: f"door {clock(k):%Y-%m-%dT%H-%M-%S.%f}"[:-3] + ".png", 10),
    "a count in each second": (lambda k: f"01-{clock(k):%Y%m%d%H%M%S}-{(k + 4) % 10:02}.png", 10),
    "a count and a date": (lambda k: f"{k:05}_{clock(k):%Y%m%d%H%M%S}.png", 10),
    "the date of the start": (lambda k: f"{START:%Y%m%d_%H%M%S}_{k:04}.png", 25),
    "a box first": (lambda k: f"x{900 - 7 * k}_y{k % 3}_f{k}.png", 25),
    "a confidence": (lambda k: f"{k}_0.{99 - k % 9}.png", 25),
    "a hash": (lambda k: f"{k}_jpg.rf.{(k + 1) * 0x9E3779B97F4A7C15:x}.png", 25),
    "a state": (lambda k: f"{k}_{'idle' if k % 3 else 'motion'}.png", 25),
    "letters": (lambda k: f"{chr(97 + k // 26)}{chr(97 + k % 26)}.png", 25),
}


@pytest.mark.parametrize("form", NAMES)
def test_order_and_rate(form, tmp_path):
    name, rate_hz = NAMES[form]
    numbers, times_s = read(write(tmp_path, name))
    assert numbers == list(range(COUNT))
    np.testing.assert_allclose(times_s, np.arange(COUNT) / rate_hz, atol=1e-4)


@pytest.mark.parametrize(
    ("form", "rate_hz"), [("numbers", 6), ("every third", 6), ("letters", 6), ("a date", 10)]
)
def test_fps_gives_the_rate_where_nothing_does(form, rate_hz, tmp_path):
    assert read(write(tmp_path, NAMES[form][0]), fps=6)[1][-1] == pytest.approx(39 / rate_hz)


def test_fps_times_an_array():
    assert read([marked(k) for k in range(9)], fps=8)[1][-1] == 1


def test_a_high_rate_is_thinned_as_in_video():
    assert read([marked(k) for k in range(COUNT)], fps=60)[0] == list(range(0, COUNT, 2))


def test_missing_frames_leave_a_gap(tmp_path):
    _, times_s = read(write(tmp_path, lambda k: f"{k + 5 * (k >= 20)}.png"))
    assert times_s[20] - times_s[19] == pytest.approx(6 / 25)


def test_numbers_that_could_mean_anything_ask_for_the_rate(tmp_path):
    with pytest.raises(InputError, match="10 apart; give their rate with --fps"):
        read(write(tmp_path, lambda k: f"{10 * k}.png"))


@pytest.mark.parametrize(
    ("other", "count", "side"),
    [
        ("{}_thumb.png", COUNT, 48),
        ("{}-analyse.png", COUNT, 48),
        ("s{}.png", COUNT, 44),
        ("snapshot{}.png", 6, 60),
        ("alarm-1.png", 1, 60),
        ("thumbnails/{}.png", COUNT, 44),
    ],
)
def test_other_series_are_left_out(other, count, side, tmp_path):
    (tmp_path / "thumbnails").mkdir()
    write(tmp_path, "{}.png".format)
    write(tmp_path, lambda k: other.format(count - k), count, side=side)
    assert find_inputs(tmp_path) == [str(tmp_path)]
    assert read(tmp_path)[0] == list(range(COUNT))


def test_masks_are_taken_from_beside_their_pictures(tmp_path):
    save_frames(
        tmp_path, np.random.default_rng(0).integers(0, 256, (COUNT, 48, 48), "u1"), "{}.jpg"
    )
    assert read(write(tmp_path, "{}_mask.png".format))[0] == list(range(COUNT))


@pytest.mark.parametrize("names", [("left{}", "right{}"), ("cam1_{}", "cam2_{}"), ("{}_1", "{}_2")])
def test_two_equal_series_are_refused(names, tmp_path):
    for name in names:
        write(tmp_path, f"{name}.png".format)
    with pytest.raises(InputError, match="holds 2 series of frames"):
        read(tmp_path)
