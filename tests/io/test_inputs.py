"""Ordinary input gives the same walk as the clean form."""

import pickle

import av
import cv2
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

from helpers import cosine, save_frames, walk_array
from topogait.io.discovery import find_inputs, natural_order
from topogait.io.pickles import read_pickle
from topogait.io.video_writer import video_writer

MASKS = walk_array(0, 2)
WHITE = MASKS.astype(np.uint8) * 255


@pytest.fixture(scope="module")
def vector(pipeline):
    def vector(source):
        (signature,) = pipeline.signatures(source)
        return signature.vector

    return vector


def rgba(colour, alpha):
    return np.stack(np.broadcast_arrays(colour, colour, colour, alpha), axis=-1).astype(np.uint8)


def specked(masks):
    return masks ^ (np.random.default_rng(0).random(masks.shape) < 0.002)


EXACT_ARRAYS = {
    "0/1": lambda: MASKS.astype(np.uint8),
    "0/255": lambda: WHITE,
    "float": lambda: MASKS.astype(np.float32),
    "float 255": lambda: WHITE.astype(float),
    "int64": lambda: MASKS.astype(int),
    "16-bit": lambda: MASKS.astype(np.uint16) * 65535,
    "0/2": lambda: MASKS.astype(np.uint8) * 2,
    "television levels": lambda: np.where(MASKS, 235, 16).astype(np.uint8),
    "probabilities": lambda: 0.85 * MASKS + np.random.default_rng(0).uniform(0, 0.12, MASKS.shape),
    "inverted": lambda: ~MASKS,
    "inverted 255": lambda: 255 - WHITE,
    "fortran": lambda: np.asfortranarray(MASKS),
    "channel last": lambda: WHITE[..., None],
    "channel second": lambda: WHITE[:, None],
    "rgb": lambda: np.repeat(WHITE[..., None], 3, axis=3),
    "opaque rgba": lambda: rgba(WHITE, 255),
    "half-opaque rgba": lambda: rgba(WHITE, 128),
    "0/1 with void pixels": lambda: np.where(MASKS & specked(MASKS & False), 255, MASKS).astype(
        np.uint8
    ),
    "faint noise first": lambda: np.concatenate(
        [np.random.default_rng(0).integers(0, 3, WHITE[:8].shape, np.uint8), WHITE]
    ),
    "mirrored": lambda: MASKS[:, :, ::-1],
    "blank ends": lambda: np.pad(MASKS, ((9, 9), (0, 0), (0, 0))),
}
EXACT_PICTURES = {
    "0/1": lambda: MASKS.astype(np.uint8),
    "16-bit": lambda: MASKS.astype(np.uint16) * 65535,
    "16-bit 0/1": lambda: MASKS.astype(np.uint16),
    "inverted": lambda: 255 - WHITE,
    "red": lambda: WHITE[..., None] * np.array([0, 0, 1], np.uint8),
    "blue": lambda: WHITE[..., None] * np.array([1, 0, 0], np.uint8),
    "black on transparent": lambda: rgba(0, WHITE),
}
NEAR_ARRAYS = {
    "grey edges": lambda: np.stack([cv2.GaussianBlur(mask, (5, 5), 0) for mask in WHITE]),
    "blurred": lambda: np.stack([cv2.GaussianBlur(mask, (0, 0), 1.8) for mask in WHITE]),
    "specks": lambda: specked(MASKS),
    "thrice the size": lambda: MASKS.repeat(3, axis=1).repeat(3, axis=2),
    "blanks in the middle": lambda: MASKS & (np.arange(len(MASKS)) % 20 != 10)[:, None, None],
}


@pytest.mark.parametrize("form", EXACT_ARRAYS)
def test_array_forms_give_the_same_signature(form, vector):
    assert cosine(vector(EXACT_ARRAYS[form]()), vector(MASKS)) > (
        0.999 if form == "mirrored" else 0.999999
    )


@pytest.mark.parametrize("form", NEAR_ARRAYS)
def test_rougher_forms_give_the_same_person(form, enrolled):
    assert [answer.identity for answer in enrolled.identify(NEAR_ARRAYS[form]())] == ["ada"]


@pytest.mark.parametrize("form", EXACT_PICTURES)
def test_picture_forms_give_the_same_signature(form, vector, tmp_path):
    np.testing.assert_array_equal(
        vector(save_frames(tmp_path, EXACT_PICTURES[form]())), vector(MASKS)
    )


@pytest.mark.parametrize(
    "name", ["{}.png", "f{}.PNG", "{:04d}.jpg", "{}.bmp", "{}.tif", "{}.pgm", "{}.webp"]
)
def test_frame_names_and_formats(name, vector, tmp_path):
    assert cosine(vector(save_frames(tmp_path, WHITE, name)), vector(MASKS)) > 0.999999


@pytest.mark.parametrize("mode", ["1", "P", "LA"])
def test_pictures_that_other_programs_save(mode, vector, tmp_path):
    for number, mask in enumerate(WHITE):
        Image.fromarray(mask).convert(mode).save(tmp_path / f"{number}.png")
    np.testing.assert_array_equal(vector(tmp_path), vector(MASKS))


def test_each_picture_of_a_folder_may_have_its_own_form(vector, tmp_path):
    for number, mask in enumerate(WHITE):
        mode = ["L", "L", "P", "RGB", "RGB", "1"][number % 6]
        Image.fromarray(mask).convert(mode).save(tmp_path / f"{number}.png")
    np.testing.assert_array_equal(vector(tmp_path), vector(MASKS))


def test_stray_files_links_odd_names_and_a_level_too_many(vector, tmp_path):
    folder = save_frames(tmp_path / "walk [1] 歩き" / "frames", WHITE)
    for stray in (".DS_Store", "Thumbs.db", "._001.png", "notes.txt"):
        (folder / stray).write_bytes(b"junk")
    save_frames(folder, WHITE[:1, :20], "folder.jpg")
    save_frames(folder, WHITE, "{:03d}.jpg")
    (folder / "loop").symlink_to(folder.parent)
    (tmp_path / "link").symlink_to(folder.parent)
    assert len(find_inputs(tmp_path / "link")) == 1
    np.testing.assert_array_equal(vector(tmp_path / "link"), vector(MASKS))


def test_array_files(vector, tmp_path):
    np.save(tmp_path / "a.npy", np.asfortranarray(MASKS))
    np.savez(tmp_path / "b.npz", anything=WHITE)
    (tmp_path / "c.PKL").write_bytes(pickle.dumps(WHITE))
    for path in tmp_path.iterdir():
        np.testing.assert_array_equal(vector(path), vector(MASKS))


def test_a_video_of_masks_skips_the_segmenter(vector, tmp_path):
    with video_writer(tmp_path / "masks: 1.mkv") as write:
        for number, mask in enumerate(np.pad(WHITE, ((0, 0), (0, 0), (0, WHITE.shape[2] % 2)))):
            write(cv2.cvtColor(mask, cv2.COLOR_GRAY2BGR), number / 25)
    assert cosine(vector(tmp_path / "masks: 1.mkv"), vector(MASKS)) > 0.995


def test_a_folder_of_camera_frames_is_segmented(filmed, clip, tmp_path):
    with av.open(clip) as video:
        save_frames(
            tmp_path, (frame.to_ndarray(format="bgr24") for frame in video.decode()), "{}.jpg"
        )
    assert [answer.identity for answer in filmed.identify(tmp_path)] == ["ada"]


@pytest.mark.parametrize("flip", [1, -1])
def test_centred_frames_may_face_either_way(flip, pipeline, enrolled):
    centred = pipeline.volume(next(pipeline.walks(MASKS))).voxels[:, :, ::flip]
    assert [answer.identity for answer in enrolled.identify(centred)] == ["ada"]


@given(st.integers(2, 5), st.sampled_from(["u1", "?", ">u2", "f4"]), st.permutations([0, 1, 2]))
def test_pickled_arrays_read_back_in_any_protocol_and_order(protocol, kind, axes):
    array = (np.arange(24).reshape(2, 3, 4) % 5).astype(kind).transpose(axes)
    np.testing.assert_array_equal(read_pickle(pickle.dumps(array, protocol)), array)


@given(st.lists(st.integers(0, 10**6), unique=True))
def test_frames_sort_by_number(numbers):
    assert sorted((f"f{n}.png" for n in numbers), key=natural_order) == [
        f"f{n}.png" for n in sorted(numbers)
    ]
