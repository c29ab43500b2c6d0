"""Reads a user's picture of the scene without people."""

from itertools import islice
from pathlib import Path

import cv2
import numpy as np

from topogait import InputError, camera_frames
from topogait.values.arrays import Array


def empty_scene(path: Path, shape: tuple[int, ...]) -> Array:
    """A picture, or the median of a clip's start, in the `shape` of the frames."""
    try:
        pictures = [frame.image for frame in islice(camera_frames(path), 15)]
    except InputError as error:
        raise InputError(f"the empty scene {path}: {error}") from error
    scene: Array = np.sort(pictures, axis=0)[len(pictures) // 2]
    if abs(scene.shape[1] * shape[0] / (scene.shape[0] * shape[1]) - 1) > 0.02:
        raise InputError(f"the empty scene {path} has other proportions than these frames")
    if scene.ndim != len(shape):
        scene = cv2.cvtColor(scene, cv2.COLOR_GRAY2BGR if scene.ndim == 2 else cv2.COLOR_BGR2GRAY)
    return cv2.resize(scene, shape[1::-1], interpolation=cv2.INTER_AREA)
