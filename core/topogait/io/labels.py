"""Tells labels that follow people from those that name parts of a body, or mere classes."""

import math
from collections import Counter
from collections.abc import Iterable, Iterator

import cv2
import numpy as np
from attrs import frozen

from topogait.io.figures import FigureReader, labels_of
from topogait.io.tones import tones_of
from topogait.values.arrays import Array, Bools, Ints

_SPECK_PIXELS = 12


class Numbering:
    """Gives labels the ids 1, 2 and so on, in the order in which they appear."""

    def __init__(self) -> None:
        self._ids: dict[int, int] = {}

    def ids(self, image: Array, figure: Bools) -> Ints:
        values, places = np.unique(labels_of(tones_of(image)[figure][None])[0], return_inverse=True)
        known = [self._ids.setdefault(value, len(self._ids) + 1) for value in values.tolist()]
        ids = np.zeros(figure.shape, np.int32)
        ids[figure] = np.array(known, np.int32)[places]
        return ids


@frozen
class _Patch:
    centre: tuple[float, float]
    height: int
    is_person: bool


def labels_follow_people(images: Iterable[Array], reader: FigureReader) -> bool:
    """Whether, in consecutive frames, there are several labels and each stays on one person."""
    numbering, seen, as_person = Numbering(), Counter[int](), Counter[int]()
    before: dict[int, _Patch] = {}
    arrivals = 0
    for image in images:
        figure = reader.figure(image)
        now = dict(_patches(numbering.ids(image, figure), figure))
        for label, patch in now.items():
            seen[label] += 1
            as_person[label] += patch.is_person
            # A detector that does not track numbers people anew in each frame.
            if label in before and _has_jumped(before[label], patch):
                return False
        arrivals += len(now.keys() - before.keys())
        before = now
    are_lasting = arrivals < seen.total() / 4  # unlike a confidence that is painted as the tone
    return (
        len(seen) > 1 and are_lasting and all(2 * as_person[label] > seen[label] for label in seen)
    )


def _patches(ids: Ints, figure: Bools) -> Iterator[tuple[int, _Patch]]:
    _, blobs, boxes, _ = cv2.connectedComponentsWithStats(figure.view(np.uint8))
    rows, columns = np.nonzero(figure)
    owners, blobs = ids[rows, columns], blobs[rows, columns]
    for label in np.flatnonzero(np.bincount(owners) >= _SPECK_PIXELS).tolist():
        own = owners == label
        height, width = int(np.ptp(rows[own])) + 1, int(np.ptp(columns[own])) + 1
        areas = np.bincount(blobs[own])
        _, _, _, blob_height, blob_area = boxes[areas.argmax()]
        is_part = height < 0.7 * blob_height
        is_outline = areas.sum() < min(0.4 * blob_area, 0.08 * height**2)
        is_class = width > 1.2 * height and np.sum(areas > 0.2 * areas.sum()) > 1
        centre = (columns[own].mean(), rows[own].mean())
        yield label, _Patch(centre, height, not (is_part or is_outline or is_class))


def _has_jumped(before: _Patch, now: _Patch) -> bool:
    far = math.dist(before.centre, now.centre) > 0.6 * max(before.height, now.height)
    return far and before.is_person and now.is_person
