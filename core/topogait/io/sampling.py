"""Picks frames from all over an input, to judge what it shows."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice

import numpy as np

from topogait.io.tones import Look
from topogait.values.arrays import Array
from topogait.values.walks import Frame

_FEWEST, _MOST = 5, 40
_SPACING = 16  # frames; nobody shows a walk in fewer
_VIDEO_SPACING = 4
_MOST_FROM_VIDEO = 400
_CAMERA_RUN = 3


def spread_over(images: Sequence[Array]) -> dict[int, Array]:
    """A few frames at even steps, by their numbers."""
    count = min(max(len(images) // _SPACING, _FEWEST), _MOST, len(images))
    numbers = ((2 * step + 1) * len(images) // (2 * count) for step in range(count))
    return {number: images[number] for number in numbers}


def looks_at(images: Iterable[Array]) -> Iterator[Look]:
    """Those that are not blank."""
    looks = map(Look.at, images)
    return (look for look in looks if not look.is_blank())


def looks_into(frames: Iterable[Frame], *, may_be_camera: bool) -> list[Look]:
    """Read until it is plainly a camera's, or else for about a minute in which something moves.

    So a title card or a dark spell counts for one frame, however long it lasts.
    """
    kept: list[Look] = []
    run: list[Look] = []
    last, count, spacing = None, 0, 1
    for look in looks_at(frame.image for frame in islice(frames, 0, None, _VIDEO_SPACING)):
        run = [*run, look] if may_be_camera and not look.is_plain() else []
        if len(run) == _CAMERA_RUN:
            return run
        if last is not None and _are_alike(last, look):
            continue
        if count % spacing == 0:
            kept.append(look)
        if len(kept) > _MOST:
            kept, spacing = kept[::2], 2 * spacing
        last, count = look, count + 1
        if count == _MOST_FROM_VIDEO:
            break
    return kept


def _are_alike(one: Look, other: Look) -> bool:
    """Whether no more has changed than a clock in the corner."""
    if one.away.shape != other.away.shape:
        return False
    least = max(one.peak, other.peak) / 8
    return bool(np.mean((one.away > least) != (other.away > least)) < 0.001)
