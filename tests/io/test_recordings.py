"""Video as recorders write it gives each frame, upright and at its true time."""

import os
import struct
from fractions import Fraction

import av
import cv2
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from topogait.io.clock import steadied
from topogait.io.discovery import find_inputs
from topogait.io.footage import open_source
from topogait.io.options import InputOptions

COUNT = 75
SCENE = cv2.resize(np.random.default_rng(0).integers(40, 220, (6, 8, 3), np.uint8), (96, 64))
IMAGES = [np.roll(SCENE, 2 * number, axis=1) for number in range(COUNT)]
TICK_S = Fraction(1, 90_000)
LAYOUTS = {"mjpeg": "yuvj420p"}


def film(path, codec="libx264", rate=25, stamp_s=None, images=IMAGES, **options):
    """`stamp_s` replaces the time of each packet."""
    kind, muxing = options.pop("kind", None), options.pop("muxing", {})
    with av.open(path, "w", format=kind, container_options=muxing) as video:
        stream = video.add_stream(codec, rate, options={"g": "25", "bf": "0", **options})
        context = stream.codec_context
        context.height, context.width = images[0].shape[:2]
        context.pix_fmt = LAYOUTS.get(codec, "yuv420p")
        if stamp_s:
            context.time_base = TICK_S
        for number, image in enumerate(images):
            frame = av.VideoFrame.from_ndarray(image, "bgr24")
            if stamp_s:
                frame.pts, frame.time_base = round(stamp_s(number) / TICK_S), TICK_S
            video.mux(stream.encode(frame))
        video.mux(stream.encode())
    return path


def read(path, fps=None):
    return list(open_source(path, InputOptions("camera", fps)).frames)


def assert_times(frames, rate_hz=25, count=COUNT):
    times_s = [frame.time_s for frame in frames]
    np.testing.assert_allclose(times_s, np.arange(count) / rate_hz, atol=0.003)


def difference(one, other):
    return np.abs(one.astype(int) - other).mean()


QUIET_X265 = {"x265-params": "log-level=none"}
WHOLE = {
    "late.mkv": {"stamp_s": lambda k: 600 + k / 25},
    "late.mp4": {"stamp_s": lambda k: 600 + k / 25},
    "late.flv": {"stamp_s": lambda k: 600 + k / 25},
    "late.ts": {"stamp_s": lambda k: 95_442 + k / 25},  # its clock wraps
    "bursts.mp4": {"stamp_s": lambda k: k // 5 / 5 + k % 5 / 200},
    "seconds.mkv": {"stamp_s": lambda k: k // 25 + k % 25 / 90_000},
    "reordered.avi": {"bf": "3"},
    "reordered.mp4": {"bf": "3"},
    "a.wmv": {"codec": "wmv2"},
    "a.vob": {"codec": "mpeg2video"},
    "a.m2v": {"codec": "mpeg2video"},
    "a.wtv": {"codec": "mpeg2video"},
    "a.rm": {"codec": "rv20"},
    "a.nut": {},
    "no suffix": {"kind": "mpegts"},
    "a.0001": {"kind": "mp4"},
}


@pytest.mark.parametrize("name", WHOLE)
def test_a_whole_recording_is_found_and_read_in_silence(name, tmp_path, caplog):
    (tmp_path / "notes").write_text("not a video " * 99)
    (tmp_path / "noise.bin").write_bytes(np.random.default_rng(0).bytes(16_000))
    path = film(tmp_path / name, **WHOLE[name])
    assert find_inputs(tmp_path) == [str(path)]
    assert_times(read(path))
    assert not caplog.text


@pytest.mark.parametrize("rate", [8, 30])
@pytest.mark.parametrize(
    ("name", "options"), [("a.h264", {"bf": "2"}), ("a.hevc", {"codec": "libx265", **QUIET_X265})]
)
def test_a_bare_stream_has_its_own_rate(name, options, rate, tmp_path):
    assert_times(read(film(tmp_path / name, rate=rate, **options)), rate)


def test_fps_times_only_what_has_no_stamps(tmp_path, caplog):
    assert_times(read(film(tmp_path / "a.mjpeg", "mjpeg"), fps=8), 8)
    assert not caplog.text
    assert_times(read(film(tmp_path / "a.mp4"), fps=8))
    assert "in place of --fps" in caplog.text


@pytest.mark.parametrize(("rate", "kept"), [(45, 75), (60, 38), (240, 13)])
def test_only_a_high_rate_is_thinned(rate, kept, tmp_path):
    frames = read(film(tmp_path / "a.mp4", rate=rate))
    assert len(frames) == kept
    assert frames[-1].time_s == pytest.approx(frames[-1].number / rate, abs=0.002)


@pytest.mark.parametrize("codec", ["libx264", "mpeg2video", "mpeg4"])
def test_a_start_between_key_frames(codec, tmp_path, caplog):
    path = film(tmp_path / "a.ts", codec, sc_threshold="1000000000" if codec != "libx264" else "0")
    with av.open(path) as video:
        start = [packet.pos for packet in video.demux()][9]
    path.write_bytes(path.read_bytes()[start:])
    frames = read(path)
    assert_times(frames, count=50)
    assert np.argmin([difference(frames[0].image, image) for image in IMAGES[:48]]) == 25
    assert not caplog.text


def test_recordings_that_were_joined_run_on(tmp_path):
    path = film(tmp_path / "a.ts")
    path.write_bytes(path.read_bytes() * 2)
    assert_times(read(path), count=2 * COUNT)


@pytest.mark.parametrize("name", ["a.mkv", "a.avi", "a.flv", "a.mp4"])
def test_one_that_is_cut_off_gives_its_frames_and_a_notice(name, tmp_path, caplog):
    muxing = {"movflags": "faststart"} if name == "a.mp4" else {}
    path = film(tmp_path / name, g="1", muxing=muxing)
    os.truncate(path, path.stat().st_size * 6 // 10)
    footage = open_source(path)
    assert 30 < sum(1 for _ in footage.frames) < 50
    assert caplog.messages == [f"{path}: {footage.faults[0]}."]
    assert "cut off" in caplog.text


STAMPS = {
    "none": [None] * 60,
    "frozen": [7.0] * 60,
    "one far ahead": [9999 if k == 20 else k / 25 for k in range(60)],
    "one at zero": [0 if k == 20 else 50 + k / 25 for k in range(60)],
    "set back": [k / 25 - 3600 * (k > 30) for k in range(60)],
    "in pairs": [k // 2 * 2 / 25 for k in range(60)],
    "some missing": [None if k % 3 else k / 25 for k in range(60)],
}


@pytest.mark.parametrize("form", STAMPS)
def test_odd_stamps(form):
    times_s = [time_s for time_s, _ in steadied(((s, 0) for s in STAMPS[form]), 1 / 25)]
    np.testing.assert_allclose(times_s, np.arange(60) / 25, atol=1e-6)


def test_pauses_and_changes_of_rate_are_kept():
    stamps_s = np.cumsum([0, *[0.2] * 9, 30, *[0.04] * 9, 0.7, *[0.1] * 9])
    times_s = [time_s for time_s, _ in steadied(((s, 0) for s in stamps_s), 1)]
    np.testing.assert_allclose(times_s, stamps_s)


@given(st.lists(st.none() | st.floats(-3, 3) | st.floats(0, 1e6)))
def test_any_stamps_give_every_item_a_rising_time(stamps_s):
    timed = list(steadied(zip(stamps_s, range(len(stamps_s)), strict=True), 1 / 25))
    assert [item for _, item in timed] == list(range(len(stamps_s)))
    assert (np.diff([time_s for time_s, _ in timed]) > 0).all()


@pytest.mark.parametrize(
    ("matrix", "shown"),
    [
        ((-1, 0, 0, 1), SCENE[:, ::-1]),
        ((1, 0, 0, -1), SCENE[::-1]),
        ((-1, 0, 0, -1), SCENE[::-1, ::-1]),
        ((0, 1, -1, 0), np.rot90(SCENE, -1)),
        ((0, -1, 1, 0), np.rot90(SCENE)),
        ((0, 1, 1, 0), SCENE.swapaxes(0, 1)),
        ((0, -1, -1, 0), SCENE.swapaxes(0, 1)[::-1, ::-1]),
    ],
)
def test_display_matrices(matrix, shown, tmp_path):
    path = film(tmp_path / "a.mp4", images=[SCENE] * 5)
    content = bytearray(path.read_bytes())
    a, b, c, d = (entry << 16 for entry in matrix)
    struct.pack_into(">5i", content, content.rindex(b"tkhd") + 44, a, b, 0, c, d)
    path.write_bytes(content)
    assert difference(read(path)[-1].image, shown) < 5


def test_fields_are_not_combed(tmp_path):
    def bar(position):
        image = np.full_like(SCENE, 200)
        image[:, position : position + 12] = 30
        return image

    woven = [bar(8 * number) for number in range(9)]
    for number, image in enumerate(woven):
        image[1::2] = bar(8 * number + 4)[1::2]
    frames = read(film(tmp_path / "a.ts", images=woven, crf="5", **{"x264-params": "tff=1"}))
    assert_times(frames, count=9)
    either_field = min(difference(frames[4].image, bar(position)) for position in (32, 36))
    assert either_field < difference(woven[4], bar(32)) / 2


@pytest.mark.parametrize("codec", ["libx264", "mjpeg"])
@pytest.mark.parametrize("size", [(1280, 720), (1284, 724), (1282, 722)])
def test_720p_is_halved_in_its_own_colours(codec, size, tmp_path):
    images = [cv2.resize(image, size) for image in IMAGES[:3]]
    frames = read(film(tmp_path / "hd.mkv", codec, images=images))
    for frame, image in zip(frames, images, strict=True):
        assert difference(frame.image, cv2.resize(image, None, fx=0.5, fy=0.5)) < 3


def test_ycgco(tmp_path):
    blue, green, red = np.moveaxis(SCENE.astype(float), 2, 0)
    planes = [
        green / 2 + (red + blue) / 4,
        128 + green / 2 - (red + blue) / 4,
        128 + (red - blue) / 2,
    ]
    with av.open(tmp_path / "a.mp4", "w") as video:
        options = {"crf": "0", "x264-params": "colormatrix=YCgCo:fullrange=on"}
        stream = video.add_stream("libx264", 25, options=options)
        codec = stream.codec_context
        (codec.height, codec.width), codec.pix_fmt = SCENE.shape[:2], "yuv444p"
        for _ in range(3):
            frame = av.VideoFrame.from_ndarray(np.uint8(np.round(planes)), "yuv444p")
            video.mux(stream.encode(frame))
        video.mux(stream.encode())
    assert difference(read(tmp_path / "a.mp4")[0].image, SCENE) < 1.5


@pytest.mark.parametrize("name", ["a.mp4", "a.mkv"])
def test_a_cover_picture_is_skipped(name, tmp_path):
    with av.open(film(tmp_path / "plain.mp4")) as plain, av.open(tmp_path / name, "w") as video:
        cover = video.add_stream("mjpeg", 25)
        codec = cover.codec_context
        codec.height, codec.width, codec.pix_fmt = 240, 320, "yuvj420p"
        stream = video.add_stream_from_template(plain.streams.video[0])
        video.mux(cover.encode(av.VideoFrame(320, 240, "yuvj420p")) + cover.encode())
        for packet in plain.demux():
            if packet.size:
                packet.stream = stream
                video.mux(packet)
    assert_times(read(tmp_path / name))


def test_lossless_video_keeps_its_labels(tmp_path):
    ids = np.zeros((9, 64, 96), np.uint16)
    for number, image in enumerate(ids):
        image[8:56, 10 + number : 24 + number], image[8:56, 70 - number : 84 - number] = 301, 302
    with av.open(tmp_path / "a.mkv", "w") as video:
        stream = video.add_stream("ffv1", 25)
        codec = stream.codec_context
        codec.height, codec.width, codec.pix_fmt = 64, 96, "gray16le"
        for image in ids:
            video.mux(stream.encode(av.VideoFrame.from_ndarray(image, "gray16le")))
        video.mux(stream.encode())
    found = [mask.ids for mask in open_source(tmp_path / "a.mkv").masks]
    np.testing.assert_array_equal(found, ids % 300)
