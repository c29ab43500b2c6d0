"""Background subtraction and tracking, on synthetic scenes with one trouble each."""

import itertools
import tracemalloc

import av
import cv2
import numpy as np
import pytest

from helpers import cosine
from topogait import Frame, InputError, Pipeline
from topogait.io.video_writer import video_writer
from topogait.synthetic.filming import Crossing, film, scene_frames
from topogait.synthetic.walker import Walker

ADA = Crossing(Walker.from_seed(0))
FRAMES = np.stack(list(scene_frames([ADA], take=2)))
BODY = FRAMES[..., 2] < 85
FEET = round(0.85 * 240)


def moved(image, zoom=1.0, x=0.0, y=0.0):
    transform = cv2.getRotationMatrix2D((200, 120), 0, zoom) + np.array([[0, 0, x], [0, 0, y]])
    return cv2.warpAffine(image, transform, (400, 240), borderMode=cv2.BORDER_REFLECT)


def darkened(image, body, shade):
    return np.where(body[..., None], image, image * (1 - shade[..., None])).astype(np.uint8)


def wall_shadow(number, image, body):
    return darkened(
        image, body, 0.35 * cv2.GaussianBlur(np.roll(body, 25, 1).astype(np.float32), (0, 0), 6)
    )


def ground_shadow(number, image, body):
    shade = np.zeros(body.shape, np.float32)
    if body.any():
        cv2.ellipse(
            shade, (int(np.nonzero(body)[1].mean()) + 20, FEET), (45, 6), 0, 0, 360, 0.3, -1
        )
    return darkened(image, body, shade)


def reflection(number, image, body):
    shade = np.zeros(body.shape, np.float32)
    shade[FEET:] = body[FEET - 1 :: -1][: 240 - FEET]
    return darkened(image, body, 0.25 * cv2.GaussianBlur(shade, (0, 0), 2))


def belt(number, image, body):
    broken = image.copy()
    broken[120:130] = FRAMES[0, 120:130]
    return broken


def screen(number, image, body):
    lit = image.copy()
    lit[5:55, 20:50] = np.random.default_rng(number // 5).integers(0, 255, 3)
    return lit


TROUBLES = {
    "none": lambda number, image, body: image,
    "grey": lambda number, image, body: cv2.cvtColor(image, cv2.COLOR_BGR2GRAY),
    "exposure drift": lambda number, image, body: cv2.convertScaleAbs(
        image, alpha=1.1 - 0.004 * number
    ),
    "shake": lambda number, image, body: moved(
        image, x=2 * np.sin(number), y=1.5 * np.cos(0.7 * number)
    ),
    "wall shadow": wall_shadow,
    "ground shadow": ground_shadow,
    "reflection": reflection,
    "broken body": belt,
    "screen": screen,
}


@pytest.mark.parametrize("trouble", TROUBLES)
def test_one_true_walk_comes_through(trouble, pipeline, filmed):
    frames = np.stack([TROUBLES[trouble](n, image, BODY[n]) for n, image in enumerate(FRAMES)])
    (walk,) = pipeline.walks(frames)
    true_heights = np.array([np.ptp(np.nonzero(BODY[number])[0]) + 1 for number in walk.numbers])
    assert np.abs(walk.boxes[:, 3] / true_heights - 1).mean() < 0.03
    assert filmed.identify(frames)[0].candidates[0].name == "ada"


def test_frames_at_the_edges_stay_out(pipeline):
    (walk,) = pipeline.walks(FRAMES)
    assert not BODY[walk.numbers][:, :, [0, -1]].any()


def test_someone_present_from_the_first_frame_leaves_no_ghost(pipeline):
    masks = np.stack([mask.pixels for mask in pipeline.detections(FRAMES[25:])])
    assert (masks & BODY[25:]).sum() / (masks | BODY[25:]).sum() > 0.8


@pytest.mark.parametrize("motion", ["pans", "zooms"])
def test_a_moving_camera_is_reported(motion, pipeline):
    change = {"pans": lambda n: {"x": 1.5 * n}, "zooms": lambda n: {"zoom": 1 + 0.005 * n}}[motion]
    with pytest.raises(InputError, match=f"the camera {motion}"):
        pipeline.signatures(np.stack([moved(image, **change(n)) for n, image in enumerate(FRAMES)]))


def test_a_sliding_door_is_nobody(pipeline):
    frames = np.repeat(FRAMES[:1], 80, axis=0)
    for number, image in enumerate(frames):
        image[60:200, 20 + 4 * number : 70 + 4 * number] = (40, 60, 90)
    with pytest.raises(InputError, match="no moving person"):
        pipeline.signatures(frames)


@pytest.mark.parametrize("rate_hz", [10, 30, 60, "variable"])
def test_any_frame_rate_gives_the_same_person(rate_hz, filmed, tmp_path):
    if rate_hz == "variable":
        kept = np.random.default_rng(0).random(400) < 0.45
        with video_writer(tmp_path / "a.mp4") as write:
            for number, image in itertools.compress(
                enumerate(scene_frames([ADA], 2, rate_hz=60)), kept
            ):
                write(image, number / 60)
    else:
        film(tmp_path / "a.mp4", [ADA], 2, rate_hz=rate_hz)
    (answer,) = filmed.identify(tmp_path / "a.mp4")
    assert answer.candidates[0].name == "ada"
    ours, usual = (
        filmed.pipeline.signatures(source)[0].vector for source in (tmp_path / "a.mp4", FRAMES)
    )
    assert cosine(ours, usual) > 0.9


def test_rotation_metadata_is_honoured(filmed, tmp_path):
    with av.open(tmp_path / "phone.mp4", "w") as container:
        stream = container.add_stream("libx264", 25, width=240, height=400)
        stream.set_display_rotation(-90)
        for image in FRAMES:
            container.mux(
                stream.encode(av.VideoFrame.from_ndarray(np.rot90(image).copy(), "bgr24"))
            )
        container.mux(stream.encode(None))
    assert [answer.identity for answer in filmed.identify(tmp_path / "phone.mp4")] == ["ada"]


def test_a_title_that_is_not_utf_8_does_no_harm(filmed, tmp_path):
    with av.open(tmp_path / "a.mkv", "w") as container:
        container.metadata["title"] = "caf#####"
        stream = container.add_stream("libx264", 25, width=400, height=240)
        for image in FRAMES:
            container.mux(stream.encode(av.VideoFrame.from_ndarray(image, "bgr24")))
        container.mux(stream.encode(None))
    clip = (tmp_path / "a.mkv").read_bytes()
    (tmp_path / "a.mkv").write_bytes(clip.replace(b"caf#####", "caféclip".encode("latin-1")))
    assert [answer.identity for answer in filmed.identify(tmp_path / "a.mkv")] == ["ada"]


def test_large_frames_are_shrunk_and_give_the_same_person(filmed, tmp_path):
    film(tmp_path / "hd.mp4", [ADA], 2, shape=(720, 1280))
    assert filmed.identify(tmp_path / "hd.mp4")[0].candidates[0].name == "ada"


@pytest.mark.parametrize("segmenter", ["given-background", "mog2"])
def test_the_other_segmenters(segmenter, filmed, tmp_path):
    cv2.imwrite(str(tmp_path / "empty.png"), FRAMES[0])
    options = {"image": tmp_path / "empty.png"} if segmenter == "given-background" else {}
    other = Pipeline(overrides={"segmenter": {"use": segmenter, **options}})
    (walk,) = other.walks(np.concatenate([FRAMES[:1].repeat(10, axis=0), FRAMES])[..., ::-1])
    assert filmed.match(walk).candidates[0].name == "ada"


def test_two_walkers_cross_and_keep_their_names(filmed, tmp_path):
    crossings = [ADA, Crossing(Walker.from_seed(1), -1, 0.3)]
    film(tmp_path / "two.mp4", crossings, 2, shape=(240, 640))
    assert [answer.identity for answer in filmed.identify(tmp_path / "two.mp4")] == ["ada", "bo"]
    for walk in filmed.pipeline.walks(tmp_path / "two.mp4"):
        assert np.diff(walk.numbers).max() > 3  # the overlap is left out


def test_memory_does_not_grow_with_the_clip(pipeline):
    small = FRAMES[:, ::2, ::2].copy()

    def peak(count):
        frames = (Frame(n, n / 25, small[n % len(small)].copy()) for n in range(count))
        tracemalloc.start()
        assert sum(
            1 for _ in pipeline.recipe.tracker.track(pipeline.recipe.segmenter.segment(frames))
        )
        return tracemalloc.get_traced_memory()[1], tracemalloc.stop()

    peak(200)
    assert peak(2000)[0] < 1.3 * peak(400)[0]


def test_sound_may_outlast_the_pictures_but_not_hide_a_cut(clip, pipeline, tmp_path, caplog):
    path = tmp_path / "sound.mkv"
    with av.open(clip) as source, av.open(path, "w") as output:
        pictures = output.add_stream_from_template(source.streams.video[0])
        sound = output.add_stream("pcm_u8", 8000, layout="mono")
        for second in range(round(source.duration / av.time_base) + 3):
            silence = av.AudioFrame.from_ndarray(np.zeros((1, 8000), np.uint8), "u8", "mono")
            silence.sample_rate, silence.pts = 8000, 8000 * second
            output.mux(sound.encode(silence))
        for packet in filter(lambda packet: packet.size, source.demux()):
            packet.stream = pictures
            output.mux(packet)
    assert len(pipeline.signatures(path)) == 1
    assert "cut off" not in caplog.text
    path.write_bytes(path.read_bytes()[: path.stat().st_size * 2 // 3])
    assert len(pipeline.signatures(path)) == 1
    assert "cut off" in caplog.text
