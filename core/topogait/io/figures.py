"""Reads the figure in masks: by a threshold, by labels, or as a matte."""

from collections import Counter
from collections.abc import Sequence
from typing import Literal, Self

import cv2
import numpy as np
from attrs import frozen

from topogait.io.tones import NOISE, Look, distance, rim_of, tones_of
from topogait.values.arrays import Array, Bools, Ints

_SMALL_LABEL, _VOID = 32, 255
_MOST_LABELS = 256
_AROUND, _WIDE = np.ones((3, 3), np.uint8), np.ones((5, 5), np.uint8)


@frozen
class FigureReader:
    """How the frames of one input show their figure.

    Attributes
    ----------
    ground : tuple of float
    least : float
        The figure is what lies further from the ground than this.
    style : str
        ``two tones``, ``labels``, or ``matte`` for a compressed picture on a plain ground.
    """

    ground: tuple[float, ...]
    least: float
    style: Literal["two tones", "labels", "matte"]

    @classmethod
    def fitted_to(cls, looks: Sequence[Look]) -> Self:
        """From a sample of frames that are not blank."""
        grounds = Counter(look.ground for look in looks)
        ground = max(grounds, key=lambda each: (grounds[each], not any(each)))
        looks = [k for k in looks if np.abs(np.subtract(k.ground, ground)).max() <= k.peak / 4]
        peak = max(look.peak for look in looks)
        is_float = looks[0].tones.dtype.kind == "f"
        is_one_tone = all(k.is_binary and k.peak == peak and k.tones.ndim == 2 for k in looks)
        if is_one_tone:
            # A small label may have others beside it, in frames that were not sampled.
            return cls(ground, peak / 2 if is_float or peak > _SMALL_LABEL else 0, "two tones")
        if is_float and all(k.tones.ndim == 2 and k.tones.max() <= 1 for k in looks):
            lowest, highest = (f([f(k.tones) for k in looks]) for f in (np.min, np.max))
            if not all(map(_are_labels, looks)):
                middle = 0.5 if 0 <= lowest < 0.5 < highest else (lowest + highest) / 2
                return cls(ground, abs(middle - ground[0]), "two tones")
        if np.mean([_are_labels(look) for look in looks]) > 0.7:
            return cls(ground, 0, "labels")
        is_dressed = np.median([_clothes_share(look, peak) for look in looks]) > 0.1
        is_coloured = any(k.tones.ndim == 3 and np.ptp(k.tones, axis=2).any() for k in looks)
        if (is_dressed or is_coloured) and all(map(_has_hard_edge, looks)):
            return cls(ground, 0, "two tones")
        if not is_dressed:
            return cls(ground, peak / 2, "two tones")
        return cls(ground, float(np.median([_noise(look) for look in looks])), "matte")

    def figure(self, image: Array) -> Bools:
        away = distance(tones_of(image), self.ground)
        # A whole number keeps numpy from comparing bytes as floats.
        least = int(self.least) if away.dtype == np.uint8 else self.least
        pixels: Bools = np.greater(away, least, order="C")
        if self.style != "matte":
            return pixels
        # An edge lies halfway between the ground and whatever the person wears there.
        worn = cv2.dilate(cv2.erode(np.ascontiguousarray(away), _AROUND), _WIDE, iterations=2)
        inside = cv2.erode((away > 2 * least).view(np.uint8), _WIDE).view(bool)
        pixels &= away >= worn / 2
        return np.asarray(cv2.medianBlur((pixels | inside).view(np.uint8), 3).view(bool))


def labels_of(tones: Array) -> Ints:
    """One whole number for each tone or colour."""
    is_float = tones.dtype.kind == "f"
    if is_float and tones.ndim == 2:
        return tones.astype(np.float32).view(np.int32).astype(int)
    labels = (tones * 255 if is_float else tones).astype(int)
    if labels.ndim == 2:
        return labels
    blue, green, red = np.moveaxis(labels, 2, 0)
    return np.asarray(np.where((blue == green) & (green == red), blue, labels @ (1, 2**8, 2**16)))


def _around_figure(look: Look, least: float) -> tuple[slice, slice]:
    left, top, width, height = cv2.boundingRect(np.greater(look.away, least, order="C").view("u1"))
    return slice(max(top - 2, 0), top + height + 2), slice(max(left - 2, 0), left + width + 2)


def _are_labels(look: Look) -> bool:
    """Whether the figure is made of patches that each have exactly one tone."""
    box = _around_figure(look, 0)
    labels, figure = labels_of(look.tones[box]), look.away[box] > 0
    if look.is_binary or np.isin(look.away[box], (*range(_SMALL_LABEL + 1), _VOID)).all():
        return True
    values, counts = np.unique(labels[figure], return_counts=True)
    if len(values) > _MOST_LABELS:
        return False
    tones = np.searchsorted(values, labels).astype(np.float32) + figure * np.float32(0.5)
    is_flat = figure & (cv2.morphologyEx(tones, cv2.MORPH_GRADIENT, _AROUND) == 0)
    return bool(counts[np.isin(values, labels[is_flat])].sum() > 0.97 * counts.sum())


def _noise(look: Look) -> float:
    """How far the ground strays from its usual tone."""
    return max(NOISE * look.level, 3 * float(np.median(rim_of(look.away))))


def _clothes_share(look: Look, peak: float) -> float:
    """How much of the figure has a middling tone that no soft edge explains."""
    least = _noise(look)
    away = cv2.medianBlur(look.away[_around_figure(look, least)].astype(np.float32), 3)
    inside = cv2.erode((away > least).view(np.uint8), _AROUND).view(bool)
    slopes = cv2.morphologyEx(away, cv2.MORPH_GRADIENT, _AROUND)
    is_level = (away < 0.75 * peak) & (slopes < 0.25 * np.minimum(away, peak - away))
    to_bright = cv2.distanceTransform((away < peak / 2).view(np.uint8), cv2.DIST_L2, 3)
    is_far = (away > 0.15 * peak) & (to_bright > max(4, len(away) / 25))
    return int(np.sum(inside & (is_level | is_far))) / max(int(inside.sum()), 1)


def _has_hard_edge(look: Look) -> bool:
    """Whether the figure starts at full strength, right beside an exact ground."""
    away = np.ascontiguousarray(look.away)
    edge = (away > 0) & cv2.dilate((away == 0).view(np.uint8), _AROUND).view(bool)
    strong = np.maximum(cv2.dilate(away, _WIDE)[edge] / 4, _noise(look))
    return bool(np.mean(away[edge] > strong) > 0.6)
