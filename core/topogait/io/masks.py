"""Tells ready-made silhouettes from camera pictures, and reads their figure."""

from collections.abc import Iterable, Iterator

import cv2
import numpy as np

from topogait.values.arrays import Array, Bools
from topogait.values.walks import Frame, Mask

_FAINT_NOISE = 6


def tones_of(image: Array) -> Array:
    """One value per pixel: opacity if that is what shows the figure, or else brightness."""
    image = image.view(np.uint8) if image.dtype == bool else image
    if image.ndim == 2:
        return image
    if image.shape[2] == 4:
        opacity = image[..., 3]
        if opacity.min() < opacity.max() or not (
            opacity.any() or np.ptp(image[..., :3], axis=(0, 1)).any()
        ):
            return opacity
    if image.dtype == np.uint8 and image[..., :3].max() > 1:
        return cv2.cvtColor(np.ascontiguousarray(image), cv2.COLOR_BGR2GRAY)
    return tones_of(image[..., :3].max(axis=2))


def is_blank(tones: Array) -> bool:
    """Even, or with no more than the faint noise that compression leaves."""
    contrast = float(tones.max()) - float(tones.min())
    if tones.dtype != np.uint8 or not 1 < contrast <= _FAINT_NOISE:
        return contrast == 0
    return len(np.unique(tones)) > 2 and not are_zeros_and_ones(tones)


def are_zeros_and_ones(tones: Array) -> bool:
    """Whether these are 0/1 masks with a few other labels, such as a segmenter's 255 for "void"."""
    if tones.dtype.kind == "f" or tones.max() <= 1:
        return False
    ones, marked = np.count_nonzero(tones == 1), np.count_nonzero(tones)
    return bool(ones > 0.7 * marked and marked < tones.size / 2)


def full_scale_of(image: Array) -> float:
    """The tone that stands for white."""
    brightest = float(image.max())
    return next((scale for scale in (1.0, 255.0, 65535.0) if brightest <= scale), brightest)


def mask_ground(tones: Array) -> tuple[float, float] | None:
    """If these (t, y, x) are silhouettes, the tone of their ground and that of their figure."""
    low, high = float(tones.min()), float(tones.max())
    rim = np.concatenate([tones[:, :, 0], tones[:, :, -1], tones[:, 0], tones[:, -1]], axis=1)
    dark_ground = np.count_nonzero(rim > (low + high) / 2) <= rim.size / 2
    ground, figure = (low, high) if dark_ground else (high, low)
    stride = 1 + int(np.sqrt(tones[0].size)) // 128
    away = np.abs(tones[:, ::stride, ::stride].astype(np.float32) - ground) / (high - low)
    on_ground, near_ground = np.count_nonzero(away < 0.04), np.count_nonzero(away < 0.15)
    on_figure = np.count_nonzero(away > 0.85)
    between = away.size - near_ground - on_figure
    # A camera's plainest wall is still neither quite even nor quite black or white.
    scale = full_scale_of(tones)
    pure = ground <= 0.03 * scale or ground >= 0.98 * scale
    stark = high - low >= 0.7 * scale and (ground <= 0.12 * scale or ground >= 0.88 * scale)
    even = np.count_nonzero(away < 0.002) >= 0.8 * near_ground
    are_probabilities = tones.dtype.kind == "f" and between <= away.size / 50
    if not ((pure and on_ground >= 0.8 * near_ground) or (stark and (even or are_probabilities))):
        return None
    sharp = between <= max(on_figure, away.size / 200)
    return (ground, figure) if sharp or _only_edges_are_grey(away) else None


def _only_edges_are_grey(away: Array) -> bool:
    """As in a blurred mask, and unlike in a person on a plain ground, whose clothes are too."""
    grey: Bools = (away >= 0.15) & (away <= 0.85)
    around = np.ones((3, 3), np.uint8)
    slopes = np.stack([cv2.morphologyEx(frame, cv2.MORPH_GRADIENT, around) for frame in away])
    return bool(np.count_nonzero(slopes[grey] > 0.3) > 0.9 * np.count_nonzero(grey))


def thresholded(frames: Iterable[Frame], ground: float, figure: float) -> Iterator[Mask]:
    """What is nearer to the figure's tone than to the ground's."""
    for frame in frames:
        tones = tones_of(frame.image)
        # The first frames may hold only a faint sliver of a grey-edged walker.
        if figure not in (0, 1, 255):
            figure = max(figure, tones.max()) if figure > ground else min(figure, tones.min())
        middle = (ground + float(figure)) / 2
        middle = middle if tones.dtype.kind == "f" else int(middle)
        pixels = (np.greater if figure > ground else np.less_equal)(tones, middle, order="C")
        yield Mask(frame.number, frame.time_s, pixels, frame.pixel_size, ready_made=True)
