"""The hand-written parts of background subtraction, against OpenCV's."""

from itertools import islice

import cv2
import numpy as np

import topogait
from common import arguments, machine, one_core, race, table
from topogait_plugins.segmenters.subtraction import filters
from topogait_plugins.segmenters.subtraction.stabilisation import Stabiliser, thumbnail
from topogait_plugins.shared import runs

CLIPS = ("kth/person01_walking_d1_uncomp.avi", "casia-b/001-nm-01-090.avi", "phone/demo1.mp4")


def stabilising(images):
    """Both align every thumbnail. OpenCV gets only 50 corners and no pyramid."""
    images = [thumbnail(image) for image in images]
    reference = thumbnail(images[0])
    stabiliser = Stabiliser(reference)
    corners = cv2.goodFeaturesToTrack(reference, 50, 0.01, 6)

    def ours():
        for image in images:
            stabiliser.align(image)

    def theirs():
        for image in images:
            moved, _, _ = cv2.calcOpticalFlowPyrLK(
                reference, thumbnail(image), corners, None, winSize=(9, 9), maxLevel=0
            )
            cv2.estimateAffinePartial2D(corners, moved)

    return ours, theirs


def blurring(images):
    smalls = [thumbnail(image) for image in images]
    weights = np.array(filters.BROAD, np.float32) / 16
    return (
        lambda: [filters.blurred(small, filters.BROAD) for small in smalls],
        lambda: [cv2.sepFilter2D(small, -1, weights, weights) for small in smalls],
    )


def labelling(images):
    greys = [image if image.ndim == 2 else image[..., 1] for image in images]
    masks = [cv2.absdiff(grey, greys[0]) > 40 for grey in greys]
    return (
        lambda: [runs.label(mask) for mask in masks],
        lambda: [cv2.connectedComponentsWithStats(mask.view(np.uint8)) for mask in masks],
    )


def rows(data):
    for clip in CLIPS:
        images = [f.image for f in islice(topogait.camera_frames(data / "video" / clip), 100)]
        for part in (stabilising, blurring, labelling):
            ours, theirs = race(*part(images), rounds=15)
            size = " x ".join(map(str, images[0].shape[1::-1]))
            yield part.__name__, size, f"{1e6 * ours / len(images):.1f}", f"{theirs / ours:.1f}"


if __name__ == "__main__":
    options = arguments(__doc__)
    one_core()
    print(machine())
    table(["Part", "Frames", "Ours, microseconds", "Times as fast as OpenCV"], rows(options.data))
