"""Decides whether an input holds ready-made masks, and reads them."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice

import numpy as np
from attrs import evolve

from topogait.errors import InputError
from topogait.io.figures import FigureReader
from topogait.io.labels import Numbering, labels_follow_people
from topogait.io.recording import Recording, Remarks
from topogait.io.sizes import are_crops, check_proportions, fitted, may_be_stretched, square_for
from topogait.io.tones import Look, has_scenery
from topogait.values.arrays import Array
from topogait.values.walks import Frame, Mask

_FRAMES_TO_JUDGE_CROPS, _FRAMES_TO_JUDGE_LABELS = 100, 1500
_SHADOW = 127  # as OpenCV's background subtractors mark it


def reader_if_masks(looks: Sequence[Look]) -> FigureReader | None:
    """Masks are what shows, in most frames, only moving figures on one plain ground."""
    plain = [look for look in looks if look.is_plain()]
    if 3 * len(plain) < 2 * len(looks):
        return None
    reader = FigureReader.fitted_to(plain)
    if reader.style == "labels" or all(look.is_binary for look in plain):
        return reader  # no camera gives such exact tones
    return None if has_scenery([reader.figure(look.image) for look in plain]) else reader


def read_masks(
    frames: Iterable[Frame], reader: FigureReader, recording: Recording, looks: Sequence[Look]
) -> Iterator[Mask]:
    """The masks of a recording, which is first read far enough to judge its crops and labels."""

    def first(count: int) -> Iterator[Array]:
        return (frame.image for frame in islice(recording.read(Remarks()), count))

    if are_crops(shapes := [look.away.shape for look in looks]):
        return as_masks(frames, reader, crops_into=square_for(shapes))
    if may_be_stretched(reader.figure(look.image) for look in looks):
        check_proportions(map(reader.figure, first(_FRAMES_TO_JUDGE_CROPS)))
    with_ids = reader.style == "labels" and labels_follow_people(
        first(_FRAMES_TO_JUDGE_LABELS), reader
    )
    if not with_ids and reader.style == "labels" and _have_shadows(looks):
        reader = evolve(reader, least=_SHADOW)
    return as_masks(frames, reader, with_ids=with_ids)


def _have_shadows(looks: Sequence[Look]) -> bool:
    return {tone for look in looks for tone in np.unique(look.tones).tolist()} == {0, _SHADOW, 255}


def as_masks(
    frames: Iterable[Frame],
    reader: FigureReader,
    *,
    with_ids: bool = False,
    crops_into: tuple[int, ...] = (),
) -> Iterator[Mask]:
    """The figure in each frame. All get the first one's size, or that of `crops_into`."""
    numbering, shape, cropped = Numbering(), crops_into, bool(crops_into)
    for frame in frames:
        try:
            pixels = reader.figure(frame.image)
        except InputError as error:
            raise InputError(f"{error} in frame {frame.number}") from error
        ids = numbering.ids(frame.image, pixels) if with_ids else None
        shape, pixel_size = shape or pixels.shape, frame.pixel_size
        if pixels.shape != shape:
            resized, scale = fitted(pixels.view(np.uint8), shape, is_mask=True, enlarge=not cropped)
            pixels, pixel_size = resized.view(bool), pixel_size / scale
            ids = None if ids is None else fitted(ids, shape, is_mask=True)[0]
        yield Mask(
            frame.number,
            frame.time_s,
            pixels,
            pixel_size,
            ready_made=True,
            ids=ids,
            cropped=cropped,
        )
