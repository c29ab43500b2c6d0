"""Google's BlazePose networks, on LiteRT.

Bazarevsky et al., "BlazePose: On-device Real-time Body Pose tracking", 2020, arXiv:2006.10204.
"""

import os
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

import cv2
import numpy as np

from topogait import Weights
from topogait.values.arrays import Array, Floats

WEIGHTS = Weights(
    requirement="mediapipe==0.10.21",
    platform="manylinux_2_28_x86_64",
    python="3.11",
    digests={
        "mediapipe/modules/pose_landmark/pose_landmark_full.tflite": (
            "e9a5c5cb17f736fafd4c2ec1da3b3d331d6edbe8a0d32395855aeb2cdfd64b9f"
        ),
        "mediapipe/modules/pose_detection/pose_detection.tflite": (
            "9ba9dd3d42efaaba86b4ff0122b06f29c4122e756b329d89dca1e297fd8f866c"
        ),
    },
    notice="Google's pose networks (Apache-2.0; a 36 MB download)",
    alternative="use '--recipe fixed-camera', which needs none",
)

_CROP_PX, _DETECTOR_PX = 256, 224
_DETECTOR_GRIDS = ((28, 2), (14, 2), (7, 6))  # cells along a side, and anchors in each cell
_BODY_LANDMARKS = 33
_MOST_THREADS = 4

_this_thread, _stderr_lock = threading.local(), threading.Lock()


class Crop(NamedTuple):
    """A square of a picture, by its centre. It may reach past the edges."""

    x: float
    y: float
    side: float

    def transform(self, size: int) -> Floats:
        """The (2, 3) map from the pixels of a copy that is `size` wide to the picture's."""
        scale = self.side / size
        corner = (scale - self.side - 1) / 2
        return np.array([[scale, 0, self.x + corner], [0, scale, self.y + corner]])


class Pose(NamedTuple):
    """What the landmark network makes of a crop.

    Attributes
    ----------
    presence : float
        The probability that it shows a person. If not, the rest means nothing.
    logits : (256, 256) float
        Positive on the person.
    landmarks : (33, 2) float
        Joints as (x, y) in the picture.
    visible : (33,) float
        The probability that nothing hides each of them.
    joints_m : (33, 3) float
        The joints around the hips, with z pointing away from the camera.
    """

    presence: float
    logits: Floats
    landmarks: Floats
    visible: Floats
    joints_m: Floats


def estimate_pose(image: Array, crop: Crop) -> Pose:
    """Run the landmark network on a crop of a grey or BGR picture."""
    transform = crop.transform(_CROP_PX)
    landmarks, presence, logits, joints_m = _run(
        "pose_landmark_full.tflite",
        _tensor(image, transform, _CROP_PX, 0),
        ("Identity", "Identity_1", "Identity_2", "Identity_4"),
    )
    body = landmarks.reshape(-1, 5)[:_BODY_LANDMARKS]
    return Pose(
        presence.item(),
        logits[..., 0],
        landmarks=body[:, :2] * transform[0, 0] + transform[:, 2],
        visible=0.5 + 0.5 * np.tanh(body[:, 3] / 2),
        joints_m=joints_m.reshape(-1, 3)[:_BODY_LANDMARKS],
    )


def detect_people(image: Array) -> list[Crop]:
    """A crop for each person who is large in a picture, the surest first."""
    rows, columns = image.shape[:2]
    transform = Crop(columns / 2, rows / 2, max(rows, columns)).transform(_DETECTOR_PX)
    smooth = cv2.blur(image, (max(1, round(transform[0, 0])),) * 2)
    offsets, logits = _run(
        "pose_detection.tflite",
        _tensor(smooth, transform, _DETECTOR_PX, -1),
        ("Identity", "Identity_1"),
    )
    crops: list[Crop] = []
    for anchor in sorted(np.flatnonzero(logits > 0), key=lambda k: -logits[k, 0]):
        points = offsets[anchor, 4:8].reshape(2, 2) + _DETECTOR_PX * _anchors()[anchor]
        hips, crown = points * transform[0, 0] + transform[:, 2]
        crop = Crop(hips[0], hips[1], 2.5 * float(np.linalg.norm(crown - hips)))
        if all(np.hypot(crop.x - c.x, crop.y - c.y) > 0.2 * c.side for c in crops):
            crops.append(crop)
    return crops


def _tensor(image: Array, transform: Floats, size: int, black: int) -> Floats:
    """A crop as RGB, from `black` to 1."""
    flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    pixels = cv2.warpAffine(image, transform, (size, size), flags=flags)
    rgb = cv2.cvtColor(pixels, cv2.COLOR_GRAY2RGB if image.ndim == 2 else cv2.COLOR_BGR2RGB)
    return rgb * np.float32((1 - black) / 255) + np.float32(black)


def _run(name: str, tensor: Floats, outputs: tuple[str, ...]) -> list[Floats]:
    interpreter, indices = _interpreter(name)
    interpreter.set_tensor(indices["input_1"], tensor[None])
    interpreter.invoke()
    return [interpreter.get_tensor(indices[output])[0] for output in outputs]


def _interpreter(name: str) -> tuple[Any, dict[str, int]]:
    """One for each thread, since it holds its tensors, with their indices by name."""
    if name not in vars(_this_thread):
        from ai_edge_litert.interpreter import Interpreter

        # Worker processes are told their share of the cores in this variable.
        threads = int(os.environ.get("OMP_NUM_THREADS") or cv2.getNumberOfCPUs())
        interpreter = Interpreter(
            model_content=WEIGHTS.read()[name], num_threads=min(threads, _MOST_THREADS)
        )
        with _quietly():
            interpreter.allocate_tensors()
        tensors = interpreter.get_input_details() + interpreter.get_output_details()
        vars(_this_thread)[name] = interpreter, {t["name"]: t["index"] for t in tensors}
    return vars(_this_thread)[name]  # type: ignore[no-any-return]


@contextmanager
def _quietly() -> Iterator[None]:
    """LiteRT announces its kernels on the process's stderr, and has no switch for that."""
    with _stderr_lock, Path(os.devnull).open("wb") as nowhere:
        stderr = os.dup(2)
        os.dup2(nowhere.fileno(), 2)
        try:
            yield
        finally:
            os.dup2(stderr, 2)
            os.close(stderr)


@cache
def _anchors() -> Floats:
    """The (x, y) that each of the detector's answers is measured from, from 0 to 1."""
    grids = [
        (np.indices((cells, cells))[::-1].reshape(2, -1).T.repeat(count, axis=0) + 0.5) / cells
        for cells, count in _DETECTOR_GRIDS
    ]
    return np.concatenate(grids)
