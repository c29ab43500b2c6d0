"""Turns a track's silhouettes into a walk, if they show a person."""

from collections.abc import Sequence

import numpy as np
from attrs import evolve

from topogait import InputError, Silhouette, Walk
from topogait.values.arrays import Bools, Floats
from topogait_plugins.trackers import stretches
from topogait_plugins.trackers.likeness import are_people
from topogait_plugins.trackers.standing import legs_rest, stays_put

MIN_HEIGHT_PX = 20
_FEWEST_FRAMES = 3
_FEWEST_DOUBTED = 5  # fewer are a flicker that happens to look like someone


class NotAPersonError(InputError):
    """What was followed is something else."""


def walk_of(
    silhouettes: Sequence[Silhouette], *, trusted: bool, in_place: bool, cropped: bool
) -> Walk:
    """The frames in which someone is in one piece. Raises `InputError` to say why there are none.

    `trusted` silhouettes are known to show people, `in_place` ones need not get anywhere, and
    `cropped` ones have been moved to the middle of their frames.
    """
    fewest = _FEWEST_FRAMES if trusted else _FEWEST_DOUBTED
    if not silhouettes and trusted:
        raise InputError("is always cut off or hidden; a walk shows someone from head to foot")
    if len(silhouettes) < fewest:
        fault = InputError if trusted else NotAPersonError
        raise fault(
            f"is whole in only {len(silhouettes)} frames: cut off, hidden, or seen too briefly"
        )
    walk = Walk.of(silhouettes)
    frames = np.arange(len(walk)) if trusted else np.flatnonzero(are_people(walk))
    if len(frames) < max(fewest, len(walk) / 3):
        raise NotAPersonError("does not have a person's shape")
    boxes, times_s = walk.boxes[frames], walk.times_s[frames]
    heights = boxes[:, 3].astype(float)
    if np.sort(heights)[len(heights) // 2] < MIN_HEIGHT_PX:
        raise InputError(f"is too small: under {MIN_HEIGHT_PX} pixels tall")
    usual = _running_median(heights, max(2, round((0.4 if trusted else 2) / walk.frame_period_s)))
    centres = boxes[:, :2] + boxes[:, 2:] / 2
    travel = np.hypot(*np.ptp(centres, axis=0)) / usual.max()
    comes_closer = usual.max() > 1.2 * usual.min() > 3 * MIN_HEIGHT_PX
    if not (trusted or in_place or travel > 0.6 or comes_closer):
        raise InputError("stays on one spot; '--set tracker.in_place=true' keeps those who do")
    kept = np.abs(heights - usual) <= 0.12 * usual
    if not trusted:  # too broad or too slight for their height: joined to something, or half hidden
        bulk = np.array([np.count_nonzero(walk.masks[t]) for t in frames]) / heights**2
        kept &= np.abs(np.log(bulk / np.median(bulk))) < 0.3
    if kept.sum() < fewest:
        raise InputError("changes size too abruptly to be one whole person")
    if kept.sum() < len(walk):
        silhouettes = [silhouettes[k] for k in frames[kept]]
        walk = Walk.of(silhouettes)
    _check_proportions(walk)

    def halts() -> Bools:
        has_path = travel > 1 or not (trusted or in_place or comes_closer)
        return stays_put(times_s, centres, usual)[kept] if has_path else np.zeros(len(walk), bool)

    standing = legs_rest(walk, halts, cropped=cropped) if trusted else halts()
    turns = _turns(silhouettes, walk, usual[kept], standing, cropped=cropped)
    return evolve(walk, stretches=stretches.numbered(turns, standing))


def _check_proportions(walk: Walk) -> None:
    if not (walk.boxes[:, 3] > walk.boxes[:, 2]).any():
        raise InputError("is never upright; the picture may be on its side")
    if not 0.1 < np.count_nonzero(walk.masks) / walk.boxes[:, 2:].prod(axis=1).sum() < 0.92:
        raise NotAPersonError("does not have a person's shape")


def _turns(
    silhouettes: Sequence[Silhouette],
    walk: Walk,
    heights: Floats,
    standing: Bools,
    *,
    cropped: bool,
) -> list[int]:
    if all(silhouette.heading_deg is not None for silhouette in silhouettes):
        walking = np.flatnonzero(~standing).tolist()
        headings_deg = np.array([silhouettes[k].heading_deg for k in walking], np.float64)
        clock_s = np.arange(len(walking)) * walk.frame_period_s
        return [walking[k] for k in stretches.by_heading(clock_s, headings_deg)]
    return [] if cropped else stretches.by_path(walk.boxes[:, 0] + walk.boxes[:, 2] / 2, heights)


def _running_median(values: Floats, reach: int) -> Floats:
    """By numpy, since importing scipy's filter would add a sixth to a short command's time."""
    last = len(values) - 1
    places = np.arange(last + 1)[:, None] + np.arange(-reach, reach + 1)
    mirrored = last - np.abs(places % (2 * last) - last)
    return np.sort(values[mirrored])[:, reach]
