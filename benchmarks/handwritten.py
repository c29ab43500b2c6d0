"""What is written by hand, against OpenCV and scikit-learn. Each must be twice as fast."""

from itertools import islice

import cv2
import numpy as np
from sklearn.kernel_approximation import Nystroem
from sklearn.linear_model import Ridge, RidgeClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import Normalizer

import topogait
from common import arguments, machine, one_core, race, table
from topogait_plugins.classifiers.kernel_ridge import KernelRidge
from topogait_plugins.segmenters.subtraction import filters
from topogait_plugins.segmenters.subtraction.stabilisation import Stabiliser, thumbnail
from topogait_plugins.shared import kernel_metric, runs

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


def classifying(random):
    """A fit to 160 walks. Importing scikit-learn costs as much as twenty of its fits, too."""
    walks, labels = random.random((160, 9484), np.float32), np.arange(160) % 2
    steps = Normalizer(), Nystroem(n_components=160), RidgeClassifier(class_weight="balanced")
    return (
        lambda: KernelRidge().estimator(0).fit(walks, labels),
        lambda: make_pipeline(*steps).fit(walks, labels),
    )


def regressing(random):
    """One band of a metric, on 1,500 landmarks."""
    points, targets = random.normal(0, 0.05, (4000, 170)).astype("f4"), random.random((4000, 74))
    chosen, kernel = points[:1500], kernel_metric._kernel
    theirs = make_pipeline(Nystroem(gamma=1, n_components=1500), Ridge(0.1, fit_intercept=False))
    return (
        lambda: kernel_metric._kernel_ridge(
            kernel(points, chosen), kernel(chosen, chosen), targets, 0.1
        ),
        lambda: theirs.fit(points, targets),
    )


def rows(data):
    for part in (classifying, regressing):
        ours, theirs = race(*part(np.random.default_rng(0)))
        yield part.__name__, "", f"{1e6 * ours:.0f}", f"{theirs / ours:.1f}"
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
    table(
        ["Part", "Frames", "Ours, microseconds", "Times as fast as the library"], rows(options.data)
    )
