"""Whatever a segmenter or a data set writes gives the masks that it stands for."""

import pickle

import cv2
import numpy as np
import pytest
from PIL import Image

from helpers import save_frames, walk_array
from topogait import InputError
from topogait.errors import UsageError
from topogait.io.discovery import find_inputs
from topogait.io.footage import open_source
from topogait.io.options import InputOptions
from topogait.io.video_writer import video_writer

WALK = walk_array(0, 2)
WALK = WALK[:, : WALK.shape[1] // 2 * 2, : WALK.shape[2] // 2 * 2]
WHITE = WALK * np.uint8(255)
ROWS = np.arange(WALK.shape[1])[:, None]
PARTS = (WALK * (1 + ROWS * 6 // len(ROWS))).astype(np.uint8)
TWO = np.concatenate([WALK * np.uint8(1), WALK[:, :, ::-1] * np.uint8(2)], axis=1)
COLOURS = np.array(
    [[0, 0, 0], [0, 0, 128], [0, 128, 0], [9, 9, 40], [250] * 3, [99] * 3, [1, 0, 0]]
)
RANDOM = np.random.default_rng(0)


def read(source, **options):
    return list(open_source(source, InputOptions(**options)).masks)


def pixels(source, **options):
    return np.stack([mask.pixels for mask in read(source, **options)])


def overlap(one, other):
    return (one & other).sum() / (one | other).sum()


def crop(mask, margin=3):
    left, top, width, height = cv2.boundingRect(mask.astype(np.uint8))
    return np.pad(mask[top : top + height, left : left + width], margin)


def save_pictures(folder, pictures, suffix="png", **options):
    for number, picture in enumerate(pictures):
        picture.save(folder / f"{number}.{suffix}", **options)
    return folder


def in_palette(ids, palette):
    picture = Image.fromarray(ids).convert("P")
    picture.putpalette(palette)
    return picture


def matted(ground):
    clothes = np.where(ROWS[..., None] < len(ROWS) // 2, (200, 170, 150), (70, 40, 30))
    person = clothes + np.random.default_rng(1).integers(-12, 12, (*WALK.shape[1:], 1))
    return np.where(WALK[..., None], person, ground).astype(np.uint8)


def filmed(path, images):
    with video_writer(path) as write:
        for number, image in enumerate(images):
            write(image if image.ndim == 3 else cv2.merge([image] * 3), number / 25)
    return path


IDS = {
    "1 and 2": lambda folder: save_frames(folder, TWO),
    "1 and 255": lambda folder: save_frames(folder, np.uint8([0, 1, 255])[TWO]),
    "60 and 200": lambda folder: save_frames(folder, np.uint8([0, 60, 200])[TWO]),
    "16-bit": lambda folder: save_frames(folder, np.uint16([0, 2001, 2002])[TWO]),
    "colours": lambda folder: save_frames(folder, COLOURS.astype(np.uint8)[TWO]),
    "on white": lambda folder: save_frames(folder, np.uint8([255, 0, 90])[TWO]),
    "palette": lambda folder: save_pictures(
        folder, (in_palette(ids, [0, 0, 0, 128, 0, 0, 0, 0, 20]) for ids in TWO)
    ),
    "black palette": lambda folder: save_pictures(
        folder, (in_palette(ids, [0] * 768) for ids in TWO)
    ),
    "-1 for nobody": lambda _: TWO.astype(int) - 1,
    "floats": lambda _: TWO.astype(np.float32),
    "a layer each": lambda _: np.stack([TWO == 1, TWO == 2], axis=1),
}


@pytest.mark.parametrize("form", IDS)
def test_each_person_keeps_an_id(form, tmp_path):
    ids = np.stack([mask.ids for mask in read(IDS[form](tmp_path))])
    assert np.array_equal(ids, TWO) or np.array_equal(ids, np.uint8([0, 2, 1])[TWO])


def test_a_subtractors_shadows_are_not_figure():
    shadows = np.roll(WALK, 9, axis=2) & (0.7 * len(ROWS) < ROWS)
    np.testing.assert_array_equal(pixels(np.where(WALK, WHITE, shadows * np.uint8(127))), WALK)


def test_people_who_cross_keep_their_ids():
    crossing = np.where(WALK, 1, WALK[:, :, ::-1] * 2)
    assert all(mask.ids is not None for mask in read(crossing))


def with_outline():
    grown = np.stack([cv2.dilate(mask, np.ones((3, 3))) for mask in WHITE])
    return np.where(WALK, np.uint8(1), grown)


NO_IDS = {
    "parts": lambda: PARTS,
    "bright parts": lambda: PARTS * np.uint8(40),
    "coloured parts": lambda: COLOURS.astype(np.uint8)[PARTS],
    "16-bit parts": lambda: PARTS * np.uint16(1000),
    "a confidence": lambda: WALK * np.linspace(0.6, 1, len(WALK))[:, None, None],
    "an outline": with_outline,
    "numbered anew in each frame": lambda: np.where(
        np.arange(len(TWO))[:, None, None] % 7 == 3, np.uint8([0, 2, 1])[TWO], TWO
    ),
}


@pytest.mark.parametrize("form", NO_IDS)
def test_other_labels_are_all_figure_and_no_ids(form):
    labels = NO_IDS[form]()
    masks = read(labels)
    assert [mask.ids for mask in masks] == [None] * len(masks)
    figure = labels.reshape(*labels.shape[:3], -1).any(axis=3)
    np.testing.assert_array_equal([mask.pixels for mask in masks], figure)


def logits(spread=1.0):
    return (np.where(WALK, 5, -9) + spread * RANDOM.normal(size=WALK.shape)).astype(np.float32)


ARRAYS = {
    "logits": logits,
    "half-precision logits": lambda: logits().astype(np.float16),
    "two classes' logits": lambda: np.stack([-logits(), logits()], axis=1),
    "two classes' chances": lambda: np.stack([~WALK, WALK], axis=3) * 0.9 + 0.05,
    "-1 and 1": lambda: np.where(WALK, 1.0, -1.0),
    "(y, x, t)": lambda: WALK.transpose(1, 2, 0),
    "(y, x, 3, t)": lambda: np.stack([WHITE] * 3).transpose(2, 3, 0, 1),
    "(3, t, y, x)": lambda: np.stack([WHITE] * 3),
    "(1, t, 1, y, x)": lambda: WALK[None, :, None],
    "a list": lambda: list(WALK),
    "on black": lambda: matted(0),
    "on white": lambda: matted(255),
    "on green": lambda: matted((0, 177, 64)),
    "on nothing": lambda: np.concatenate([matted(90), WHITE[..., None]], axis=3),
    "depths": lambda: WALK * (3000 + ROWS).astype(np.uint16),
}


@pytest.mark.parametrize("form", ARRAYS)
def test_arrays(form):
    np.testing.assert_array_equal(pixels(ARRAYS[form]()), WALK)


@pytest.mark.parametrize("ground", [0, 255, 128, (64, 177, 0)])
def test_a_compressed_person_on_a_plain_ground(ground, tmp_path):
    assert overlap(pixels(filmed(tmp_path / "a.mp4", matted(ground))), WALK) > 0.9
    assert overlap(pixels(save_frames(tmp_path / "b", matted(ground), "{}.jpg")), WALK) > 0.9


def scene():
    """A camera's grainy picture of the walk."""
    wall = cv2.resize(RANDOM.uniform(90, 200, (6, 9)), WALK.shape[:0:-1])
    return (np.where(WALK, 30, wall) + RANDOM.normal(0, 2, WALK.shape)).astype(np.uint8)


def card(text="Camera 1"):
    return cv2.putText(np.zeros_like(WHITE[0]), text, (10, 40), 0, 1, 255, 2)


CAMERAS = {
    "a long title": lambda: [card()] * 150 + [*scene()],
    "a countdown": lambda: [card(str(k // 5)) for k in range(50)] + [*scene()],
    "a dark start": lambda: [*RANDOM.integers(0, 4, WALK.shape, np.uint8), *scene()],
    "dark throughout": lambda: scene() // 16,
    "a dim and even wall": lambda: np.where(WALK, 2, 18 + 5 * ROWS // len(ROWS)).astype(np.uint8),
    "a fisheye": lambda: scene() * cv2.circle(WHITE[0] * 0, (WALK.shape[2] // 2, 60), 58, 1, -1),
    "black bars": lambda: np.pad(scene(), ((0, 0), (0, 0), (400, 400))),
    "a white wall and a floor": lambda: np.where(
        WALK, 20, np.where(0.8 * len(ROWS) < ROWS, scene(), 255)
    ).astype(np.uint8),
}


@pytest.mark.parametrize("form", CAMERAS)
def test_a_camera_is_not_taken_for_masks(form, tmp_path):
    images = CAMERAS[form]()
    for source in (np.stack(images), filmed(tmp_path / "a.mp4", images)):
        assert sum(1 for _ in open_source(source).frames) == len(images)


def test_masks_after_a_title_are_masks(tmp_path):
    assert overlap(pixels(filmed(tmp_path / "a.mp4", [card()] * 50 + [*WHITE]))[50:], WALK) > 0.98


def test_a_cameras_frames_may_have_time_last():
    assert sum(1 for _ in open_source(scene().transpose(1, 2, 0)).frames) == len(WALK)


def test_a_thermal_cameras_narrow_range_is_spread():
    first = next(open_source(scene().astype(np.uint16) + 7000).frames)
    assert np.ptp(first.image) > 200


def test_the_kind_may_be_given():
    assert open_source(WHITE, InputOptions("camera")).masks is None
    rough = np.where(WALK, 120, 40) + RANDOM.integers(0, 30, WALK.shape)
    assert open_source(rough.astype(np.uint8)).masks is None
    assert overlap(pixels(rough.astype(np.uint8), kind="masks"), WALK) > 0.95


@pytest.mark.parametrize("options", [{"kind": "mask"}, {"fps": 0}, {"fps": np.nan}, {"fps": "8"}])
def test_wrong_options_are_refused(options):
    with pytest.raises(UsageError):
        InputOptions(**options)


def test_crops_in_any_store(tmp_path):
    crops = [crop(mask) for mask in WHITE]
    ragged = np.empty(len(crops), object)
    ragged[:] = crops
    save_frames(tmp_path / "pictures", crops)
    (tmp_path / "arrays").mkdir()
    for number, each in enumerate(crops):
        np.save(tmp_path / "arrays" / f"{number}.npy", each[None])
    (tmp_path / "list.pkl").write_bytes(pickle.dumps(crops))
    (tmp_path / "dict.pkl").write_bytes(pickle.dumps({"masks": crops, "fps": np.float64(25)}))
    np.save(tmp_path / "ragged.npy", ragged)
    np.savez(tmp_path / "ragged.npz", masks=ragged)
    np.savez(tmp_path / "each.npz", *crops)
    inputs = find_inputs(tmp_path)
    assert len(inputs) == 7
    for source in (crops, *inputs):
        for mask, each in zip(read(source), crops, strict=True):
            assert mask.cropped
            np.testing.assert_array_equal(crop(mask.pixels), each > 0)


def test_crops_are_one_walk_of_the_same_person(enrolled):
    assert [answer.identity for answer in enrolled.identify(list(map(crop, WALK)))] == ["ada"]


@pytest.mark.parametrize("size", [(128, 128), (64, 128)])
def test_stretched_crops_are_refused(size):
    with pytest.raises(InputError, match="stretched"):
        read(np.stack([cv2.resize(crop(mask), size) for mask in WHITE]))


def test_masks_that_change_resolution_keep_the_first():
    larger = WALK.repeat(2, axis=1).repeat(2, axis=2)
    np.testing.assert_array_equal(pixels([*WALK[:30], *larger[30:]]), WALK)


@pytest.mark.parametrize("suffix", ["tif", "gif", "png", "webp"])
def test_stacks_in_a_folder_are_a_walk_each(suffix, tmp_path):
    first, *rest = map(Image.fromarray, WHITE)
    for name in ("a", "b"):
        options = {"duration": 80, "lossless": True}
        first.save(tmp_path / f"{name}.{suffix}", save_all=True, append_images=rest, **options)
    _, second = find_inputs(tmp_path)
    np.testing.assert_array_equal(pixels(second), WALK)
    assert read(second)[10].time_s == pytest.approx(0.4 if suffix == "tif" else 0.8)


@pytest.mark.parametrize("kind", [np.float32, np.float64, np.int32])
def test_tiffs_of_other_numbers(kind, tmp_path):
    np.testing.assert_array_equal(pixels(save_frames(tmp_path, WALK.astype(kind), "{}.tif")), WALK)


def test_tiffs_with_jpeg_inside(tmp_path):
    save_pictures(tmp_path, map(Image.fromarray, WHITE), "tif", compression="jpeg")
    assert overlap(pixels(tmp_path), WALK) > 0.99


@pytest.mark.parametrize("suffix", ["png", "jpg", "tif"])
@pytest.mark.parametrize("orientation", range(2, 9))
def test_exif_orientations(orientation, suffix, tmp_path):
    turned = WHITE[:5].swapaxes(1, 2)
    stored = {
        2: WHITE[:5, :, ::-1],
        3: WHITE[:5, ::-1, ::-1],
        4: WHITE[:5, ::-1],
        5: turned,
        6: turned[:, ::-1],
        7: turned[:, ::-1, ::-1],
        8: turned[:, :, ::-1],
    }[orientation]
    exif = Image.Exif()
    exif[0x0112] = orientation
    save_pictures(tmp_path, map(Image.fromarray, stored), suffix, exif=exif)
    assert overlap(pixels(tmp_path), WALK[:5]) > 0.99


def test_a_sequences_other_pickles_are_not_walks(tmp_path):
    for name in ("0-aligned-sils", "0-ratios", "0-rgbs", "0-sils"):
        (tmp_path / f"{name}.pkl").write_bytes(pickle.dumps(WHITE))
    assert find_inputs(tmp_path) == [str(tmp_path / "0-aligned-sils.pkl")]
