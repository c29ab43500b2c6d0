"""Tells a figure on a plain ground from a camera's picture."""

from collections.abc import Sequence
from typing import Self

import cv2
import numpy as np
from attrs import frozen

from topogait.errors import InputError
from topogait.values.arrays import Array, Bools

NOISE = 8
"""How far, of 255, compression moves the tone of a plain ground."""

_DITHER, _DIM = 2, 48
_LOGIT = -1.5  # no tone is this far below 0


def tones_of(image: Array) -> Array:
    """What may show a figure: chances for logits, opacity if much is see-through, or colours."""
    if image.dtype == bool:
        return image.view(np.uint8)
    if image.dtype.kind == "f" and not np.isfinite(image).all():
        raise InputError("has NaN or infinite values")
    is_score = image.dtype.kind == "f" or image.dtype == np.int8
    if is_score and image.ndim == 2 and image.min() < _LOGIT:
        return np.asarray(0.5 + 0.5 * np.tanh(image.astype(np.float32) / 2))  # the sigmoid
    if image.shape[2:] != (4,):
        return image
    opacity, colours = image[..., 3], image[..., :3]
    if not opacity.any():
        return colours if np.ptp(colours, axis=(0, 1)).any() else opacity
    return opacity if np.mean(opacity <= opacity.max() / 2) > 0.25 else colours


def rim_of(tones: Array) -> Array:
    """The pixels along the four edges."""
    return np.concatenate([tones[0], tones[-1], tones[:, 0], tones[:, -1]])


def ground_of(tones: Array) -> tuple[float, ...]:
    """The usual tone of the rim, with one number for a grey and three for a colour."""
    rim = np.sort(rim_of(tones), axis=0, kind="stable")
    ground = np.atleast_1d(rim[len(rim) // 2]).tolist()
    return tuple(ground if len(set(ground)) > 1 else ground[:1])


def distance(tones: Array, ground: tuple[float, ...]) -> Array:
    """How far each pixel is from the ground, in the channel where that is furthest."""
    if tones.dtype == np.uint8:
        if any(ground):
            tones = cv2.absdiff(np.ascontiguousarray(tones), (*(ground * 3)[:3], 0))  # type: ignore[call-overload]
        if tones.ndim == 2:
            return tones
        blue, green, red = cv2.split(np.ascontiguousarray(tones))
        return cv2.max(cv2.max(blue, green), red)
    away = np.abs(
        tones.astype(np.float32) - np.array(ground if tones.ndim == 3 else ground[0], np.float32)
    )
    return np.asarray(away.max(axis=2) if away.ndim == 3 else away)


@frozen(eq=False)
class Look:
    """One frame, measured against its own ground.

    Attributes
    ----------
    image : array
        As it is stored.
    tones : (y, x) or (y, x, 3) array
    ground : tuple of float
    away : (y, x) array
        Each pixel's `distance`.
    peak : float
        The largest of those.
    is_binary : bool
        Whether every pixel is at 0 or at the `peak`.
    """

    image: Array
    tones: Array
    ground: tuple[float, ...]
    away: Array
    peak: float
    is_binary: bool

    @classmethod
    def at(cls, image: Array) -> Self:
        tones = tones_of(image)
        away = distance(tones, ground := ground_of(tones))
        peak = away.max()
        is_binary = not peak or np.count_nonzero(away) == np.count_nonzero(away == peak)
        return cls(image, tones, ground, away, float(peak), bool(is_binary))

    @property
    def level(self) -> float:
        """One step of 255."""
        return 1 if self.tones.dtype == np.uint8 else self.peak / 255

    def is_blank(self) -> bool:
        """Whether it is even, or holds only the noise of a dark picture."""
        if self.is_binary or self.peak > NOISE * self.level:
            return not self.peak
        return bool(np.mean(self.away > 0) > 0.5)

    def is_plain(self) -> bool:
        """Whether most of the rim, and much of the rest, is one ground."""
        if self.is_binary:
            return True
        away = self.away
        near = away <= NOISE * self.level
        if np.mean(rim_of(near)) > 0.5 and np.mean(near) > 0.25:
            # A camera's plainest wall is not this even.
            is_even = np.count_nonzero(away <= _DITHER * self.level) > 0.75 * np.count_nonzero(near)
            # A dim picture is even too, but its ground is not one exact tone.
            is_dim = self.peak < _DIM * self.level and np.mean(rim_of(away) == 0) < 0.75
            if is_even and not is_dim:
                return not _is_framed_picture(~near)
        # Scores have a rough ground, but hardly anything between it and the figure.
        is_stark = self.peak > 150 * self.level and np.mean(rim_of(away) < 0.2 * self.peak) > 0.5
        between = np.count_nonzero((away > 0.25 * self.peak) & (away < 0.6 * self.peak))
        is_grey = self.tones.ndim == 2
        return bool(is_grey and is_stark and between < 0.25 * np.sum(away >= 0.6 * self.peak))


def has_scenery(figures: Sequence[Bools]) -> bool:
    """Whether much of what differs from the ground stays put, and is not someone on a treadmill."""
    if len({figure.shape for figure in figures}) > 1:
        return False
    stack = np.stack(figures)
    always, ever = stack.mean(axis=0) > 0.9, stack.any(axis=0)
    if always.sum() < 0.2 * np.median(stack.sum(axis=(1, 2))):
        return False
    _, _, core_width, core_height = cv2.boundingRect(always.view(np.uint8))
    _, _, width, height = cv2.boundingRect(cv2.medianBlur(np.asarray(ever, np.uint8), 3))
    is_cut_out = core_height > 0.7 * len(always) and always.shape[1] < 1.1 * len(always)
    is_person = is_cut_out or (core_height > 1.5 * core_width and width < 1.3 * height)
    return not is_person or bool(always.sum() > 0.9 * ever.sum())


def _is_framed_picture(figure: Bools) -> bool:
    """Whether the ground is only the bars around a camera's picture."""
    _, _, width, height = cv2.boundingRect(np.ascontiguousarray(figure).view(np.uint8))
    fill = 0.7 if width > 0.8 * height else 0.9  # a fisheye's picture is round
    return bool(width * height > figure.size / 5 and figure.sum() > fill * width * height)
