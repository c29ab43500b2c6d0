"""Brings a camera's frames to the one form that segmenters take."""

from collections.abc import Iterable, Iterator, Sequence

import cv2
import numpy as np
from attrs import evolve

from topogait.io.pixels import shrink_factor
from topogait.io.sizes import are_crops, fitted, square_for
from topogait.values.arrays import Array
from topogait.values.walks import Frame


def as_camera(frames: Iterable[Frame], sample: Sequence[Array] = ()) -> Iterator[Frame]:
    """Frames of bytes, no larger than is useful, all of the first one's size and colours.

    A `sample` of the images shows which tones are black and white, and whether they are crops.
    """
    shape: tuple[int, ...] = ()
    span = None
    for frame in frames:
        image, pixel_size = _colours(frame.image), frame.pixel_size
        if image.dtype != np.uint8:
            black, white = span = span or _span([_colours(each) for each in sample] or [image])
            tones = (np.nan_to_num(image.astype(np.float32)) - black) * (255 / (white - black))
            image = tones.clip(0, 255).round().astype(np.uint8)
        image = np.ascontiguousarray(image)
        if not shape:
            height, width = image.shape[:2]
            if are_crops(shapes := [each.shape for each in sample]):
                height, width = square_for(shapes)
            factor = shrink_factor(height, width) if pixel_size == 1 else 1
            shape = (height // factor, width // factor, *image.shape[2:])
        if image.ndim != len(shape):
            image = cv2.cvtColor(image, cv2.COLOR_GRAY2BGR if shape[2:] else cv2.COLOR_BGR2GRAY)
        if image.shape != shape:
            image, scale = fitted(image, shape)
            pixel_size /= scale
        yield frame if image is frame.image else evolve(frame, image=image, pixel_size=pixel_size)


def _colours(image: Array) -> Array:
    return image[..., :3] if image.shape[2:] == (4,) else image


def _span(images: Sequence[Array]) -> tuple[float, float]:
    """The tones of black and white. Thermal and 12-bit cameras use a small part of 16 bits."""
    darkest = min(float(np.nanmin(image)) for image in images)
    brightest = max(float(np.nanmax(image)) for image in images)
    for white in (1.0, 255.0):
        if darkest >= 0 and white / 4 < brightest <= white:
            return 0, white
    return darkest, brightest if brightest > darkest else darkest + 1
