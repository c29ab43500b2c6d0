"""What segmenters do to a true silhouette."""

from functools import cache

import cv2
import numpy as np

from topogait.values.arrays import Array, Bools, Floats

MARGIN = 0.07
"""How much room, in heights, the pictures must leave around the figure."""


def subtracted(pictures: Array, random: np.random.Generator) -> Bools:
    """As background subtraction leaves them: ragged, with holes, and with shadow at the feet.

    Parameters
    ----------
    pictures : (t, y, x) uint8
        0 or 1, with the figure centred and `MARGIN` above and below it. They are drawn on.
    """
    pictures *= 255
    if random.random() < 0.15:
        radii = random.uniform((0.04, 0.006), (0.14, 0.02))
        shade = int(random.uniform(60, 230))
        _patch(pictures, (random.normal(0, 0.05), 0.985), radii, shade, random, 3 * len(pictures))
    # Skin or cloth of the wall's colour is lost while that part of the wall is behind it.
    for _ in range(random.poisson(random.choice([0.5, 3, 8]))):
        level = random.choice([0.1, 0.33, 0.7], p=[0.4, 0.55, 0.05]) * random.uniform(0.5, 1.4)
        radii = random.lognormal((-4.0, -3.8), 0.5) * (1.5 if 0.2 < level < 0.47 else 1)
        _patch(pictures, (random.normal(0, 0.045), level), radii, 0, random, 25)
    if random.random() < 0.15:  # the head comes off, and the tracker keeps the larger piece
        neck = round(pictures.shape[1] * (MARGIN + random.uniform(0.1, 0.18)) / (1 + 2 * MARGIN))
        pictures[random.random(len(pictures)) < random.uniform(0, 0.15), :neck] = 0
    blur, roughness = random.uniform(0.007, 0.013), random.uniform(5, 24)
    return _cut(pictures, blur, 2, roughness, random.uniform(98, 140), random)


def predicted(pictures: Array, random: np.random.Generator) -> Bools:
    """As a network draws them: whole and smooth, with gaps closed and thin parts lost."""
    blur, roughness = random.uniform(0.01, 0.022), random.uniform(8, 25)
    return _cut(pictures * np.uint8(255), blur, 5, roughness, random.uniform(100, 140), random)


def _patch(
    pictures: Array,
    centre: tuple[float, float],
    radii: Floats,
    shade: int,
    random: np.random.Generator,
    most_frames: int,
) -> None:
    """Paint an ellipse that drifts and flickers for a while. Sizes are in heights."""
    count, rows, columns = pictures.shape
    height_px = rows / (1 + 2 * MARGIN)
    middle, reach = random.integers(count), random.integers(1, most_frames // 2)
    frames = np.flatnonzero(np.abs(np.arange(count) - middle + 0.5) < reach)
    across = columns / 2 + (centre[0] + random.normal(0, 0.004) * (frames - middle)) * height_px
    sizes = np.rint(radii * height_px * random.uniform(0.6, 1.3, (len(frames), 2))).astype(int)
    y = round((centre[1] + MARGIN) * height_px)
    for t, x, size in zip(frames, across.astype(int).tolist(), sizes.tolist(), strict=True):
        cv2.ellipse(pictures[t], (x, y), size, 0, 0, 360, (shade,), -1)


def _cut(
    pictures: Array,
    blur: float,
    grain_px: int,
    roughness: float,
    level: float,
    random: np.random.Generator,
) -> Bools:
    """Blur, and cut at a level that wavers by `roughness`. The margins keep frames apart."""
    blur_px = blur * pictures.shape[1] / (1 + 2 * MARGIN)
    size = 3 if blur_px < 0.85 else 5  # the sizes that OpenCV is quick at
    sheet = cv2.GaussianBlur(pictures.reshape(-1, pictures.shape[2]), (size, size), blur_px)
    noise = _noise(grain_px)
    start = random.integers(len(noise) // 2)
    rows = np.take(noise[:, : sheet.shape[1]], np.arange(start, start + len(sheet)), 0, mode="wrap")
    rows = cv2.copyMakeBorder(rows, 0, 0, 0, sheet.shape[1] - rows.shape[1], cv2.BORDER_WRAP)
    levels = cv2.convertScaleAbs(rows, alpha=roughness / 32, beta=level - 4 * roughness)
    return (sheet > cv2.max(levels, 30)).reshape(pictures.shape)


@cache
def _noise(grain_px: int) -> Array:
    """Smooth uint8 noise, with a mean of 128 and a deviation of 32."""
    white = np.random.default_rng(grain_px).standard_normal((8191, 256), np.float32)
    smooth = cv2.GaussianBlur(white, (0, 0), grain_px / 2)
    return np.asarray((128 + 32 * smooth / smooth.std()).clip(0, 255).astype(np.uint8))
