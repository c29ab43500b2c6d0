"""Walks as real cameras and segmenters give them: any view, any clothes, and faulty masks."""

import cv2
import numpy as np
from attrs import evolve

from topogait.synthetic.build import Bag, Outfit
from topogait.synthetic.camera import Camera, bounds, draw
from topogait.synthetic.faults import MARGIN, predicted, subtracted
from topogait.synthetic.traits import drawn
from topogait.synthetic.walker import Walker
from topogait.values.walks import Silhouette, Walk

_NEAREST = 1.5  # in heights; any nearer and they would not fit in the picture


def any_camera(random: np.random.Generator, heading_deg: float | None = None) -> Camera:
    """A camera on a tripod or, less often, on a wall or ceiling, at that or any heading."""
    distance = 2.4 + random.exponential(1.5)
    tripod_deg = np.degrees(np.arctan(random.uniform(0.05, 0.65) / distance))
    return Camera(
        random.uniform(0, 360) if heading_deg is None else heading_deg,
        tripod_deg if random.random() < 0.8 else random.uniform(8, 35),
        distance,
        random.normal(0, 1.2),
        random.choice([25, 30, 15, 10], p=[0.76, 0.12, 0.06, 0.06]),
    )


def on_any_day(walker: Walker, random: np.random.Generator) -> Walker:
    """Mostly as they are, but sometimes in other clothes, in a coat or with a bag."""
    outfit = drawn(Outfit, random) if random.random() < 0.1 else walker.outfit
    walker = evolve(
        walker, outfit=outfit.under_a_coat(random) if random.random() < 0.22 else outfit
    )
    return with_any_bag(walker, random) if random.random() < 0.22 else walker


def with_any_bag(walker: Walker, random: np.random.Generator) -> Walker:
    """With a bag of any kind, and the arm that holds it."""
    bag, gait = Bag.drawn(random), walker.gait
    if bag.kind == "handbag":
        gait = gait.holding(bag.side, -0.2)
    elif random.random() < 0.4:
        gait = gait.holding(bag.side, random.uniform(0, 2))
    return evolve(walker, bag=bag, gait=gait)


def observed(
    walker: Walker, camera: Camera, random: np.random.Generator, duration_s: float = 2.0
) -> Walk:
    """One pass, as a tracker would hand it on from either kind of segmenter.

    Parameters
    ----------
    walker, camera
    random
        Decides how the gait varies on this occasion, the picture's size and the masks' faults.
    duration_s

    Returns
    -------
    Walk

    Examples
    --------
    >>> random = np.random.default_rng(0)
    >>> walk = observed(Walker.from_seed(3), any_camera(random), random)
    """
    folds = random.normal(0, 0.4, walker.quirks.shape)
    walker = evolve(walker, gait=walker.gait.varied(random, 0.8), quirks=walker.quirks + folds)
    times_s = np.arange(0, duration_s, 1 / camera.rate_hz)
    phases = random.uniform(0, 2 * np.pi) + 2 * np.pi * walker.cadence_hz * times_s
    places = walker.speed * (times_s - duration_s / 2) + random.normal(0, 0.3)
    towards = np.cos(np.radians(camera.heading_deg)) * np.cos(np.radians(camera.elevation_deg))
    camera = evolve(camera, distance=max(camera.distance, _NEAREST + (towards * places).max()))
    outlines = walker.outlines(phases, places, camera, walker.gait.wobble(times_s, random))

    # Every frame is drawn at one size, since aligners scale them anyway.
    lows, highs = bounds(outlines)
    sizes, height_px = highs - lows, random.uniform(64, 104)
    scales = height_px / sizes[:, 1]
    extent = ((sizes * scales[:, None]).max(axis=0) + 2 * MARGIN * height_px).astype(int)
    corners = (lows + highs - extent / scales[:, None]) / 2 + random.normal(0, 0.003, lows.shape)
    pictures = draw(outlines, walker.figure.links, corners, scales, (extent[1], extent[0]))
    masks = (subtracted if random.random() < 0.65 else predicted)(pictures, random)
    offsets = np.rint(corners * scales.mean()).astype(int)
    silhouettes = []
    for number, (mask, (left, top)) in enumerate(
        zip(masks, offsets - offsets.min(axis=0), strict=True)
    ):
        x, y, width, height = cv2.boundingRect(mask.view(np.uint8))
        pixels = mask[y : y + height, x : x + width]
        silhouettes.append(Silhouette(number, times_s[number], pixels, left + x, top + y))
    return Walk.of(silhouettes)
