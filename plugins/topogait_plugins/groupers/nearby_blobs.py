"""Groups blobs by where they lie."""

import numpy as np
from attrs import frozen

from topogait import Detection, Detections, Mask
from topogait.values.arrays import Ints
from topogait_plugins.groupers.blobs import Blobs
from topogait_plugins.groupers.bodies import bodies, is_cropped
from topogait_plugins.shared.pieces import united


@frozen
class NearbyBlobs:
    """Join the blobs that lie as one body's parts would, or that share a person's id."""

    def group(self, mask: Mask) -> Detections:
        shape, cropped = mask.pixels.shape, mask.cropped
        if mask.ids is not None:
            people = _labelled(np.where(mask.pixels, mask.ids, 0))
        else:
            blobs = Blobs.of(mask.pixels)
            cropped = cropped or (mask.ready_made and is_cropped(blobs.pieces, shape))
            pieces = [united(blobs.pieces)] if cropped and blobs.pieces else bodies(blobs.pieces)
            people = [Detection(blobs.crop(piece), piece.left, piece.top) for piece in pieces]
        return Detections(mask.number, mask.time_s, shape, tuple(people), mask.pixel_size, cropped)


def _labelled(ids: Ints) -> list[Detection]:
    people = []
    for person in np.unique(ids[ids != 0]).tolist():
        blobs = Blobs.of(ids == person)
        if blobs.pieces:
            body = united(blobs.pieces)
            people.append(Detection(blobs.crop(body), body.left, body.top, id=person))
    return people
