"""The segmenter's own filters and labelling agree with OpenCV's."""

import cv2
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from topogait_plugins.groupers.blobs import Blobs
from topogait_plugins.segmenters.subtraction import filters
from topogait_plugins.shared import runs

INSIDE = np.s_[8:-8, 8:-8]  # the two treat the rim differently


def random_mask(seed, shape, share):
    return np.random.default_rng(seed).random(shape) < share


@pytest.mark.parametrize("taps", [filters.NARROW, filters.MIDDLING, filters.BROAD])
def test_blurring(taps):
    image = np.random.default_rng(0).integers(0, 256, (40, 53), np.uint8)
    weights = np.array(taps) / 16
    expected = np.floor(cv2.sepFilter2D(image.astype(float), -1, weights, weights) + 0.5)
    np.testing.assert_array_equal(filters.blurred(image, taps)[INSIDE], expected[INSIDE])


@given(st.integers(0, 1000), st.integers(1, 30), st.integers(1, 70), st.floats(0, 1))
def test_labelling(seed, rows, columns, share):
    mask = random_mask(seed, (rows, columns), share)
    _, labels, stats, _ = cv2.connectedComponentsWithStats(mask.astype(np.uint8))
    found, boxes = runs.label(mask)
    assert len(boxes) == len(stats) - 1
    for left, top, right, bottom, area, blob in boxes.tolist():
        painted = np.zeros_like(mask)
        runs.paint(found, blob, 0, 0, painted)
        number = labels[painted][0]
        np.testing.assert_array_equal(painted, labels == number)
        assert [left, top, right - left, bottom - top, area] == stats[number].tolist()


@given(st.integers(0, 2**32 - 1), st.integers(1, 12), st.integers(1, 21), st.floats(0, 1))
def test_blobs_agree_with_opencv(seed, rows, columns, density):
    pixels = random_mask(seed, (rows, columns), density)
    _, _, stats, _ = cv2.connectedComponentsWithStats(pixels.view(np.uint8))
    blobs = Blobs.of(pixels)
    found = sorted([p.left, p.top, p.width, p.height, p.area] for p in blobs.pieces)
    assert found == sorted(row for row in stats[1:].tolist() if row[4] >= 3)
    assert all(blobs.crop(piece).sum() == piece.area for piece in blobs.pieces)
