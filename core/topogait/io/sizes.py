"""Frames that change size: crops around one person, or a stream at a new resolution."""

from collections.abc import Iterable, Sequence

import cv2
import numpy as np

from topogait.errors import InputError
from topogait.values.arrays import Array, Bools

_BULKIEST = 0.36  # area over height squared; a heavy coat and a bag stay below it
_FEWEST_CROPS = 12


def are_crops(shapes: Sequence[tuple[int, ...]]) -> bool:
    """Whether a sample's sizes differ as a detector's boxes do."""
    sizes = {shape[:2] for shape in shapes}
    return len(sizes) >= 3 or len(sizes) == len(shapes) == 2


def square_for(shapes: Sequence[tuple[int, ...]]) -> tuple[int, int]:
    """A frame that holds any of these crops, and somewhat larger ones."""
    side = round(1.25 * max(max(shape[:2]) for shape in shapes))
    return side, side


def fitted(
    image: Array, shape: tuple[int, ...], *, is_mask: bool = False, enlarge: bool = True
) -> tuple[Array, float]:
    """Scaled in proportion into the middle of a frame of that shape, and the scale."""
    scale = min(shape[0] / image.shape[0], shape[1] / image.shape[1])
    scale = scale if enlarge else min(scale, 1)
    height, width = (max(round(side * scale), 1) for side in image.shape[:2])
    how = cv2.INTER_NEAREST_EXACT if is_mask else cv2.INTER_AREA
    image = cv2.resize(image, (width, height), interpolation=how)
    top, left = (shape[0] - height) // 2, (shape[1] - width) // 2
    margins = (top, shape[0] - height - top, left, shape[1] - width - left)
    return cv2.copyMakeBorder(image, *margins, cv2.BORDER_CONSTANT, value=(0, 0, 0)), scale


def may_be_stretched(sample: Iterable[Bools]) -> bool:
    """Whether the figure is wide in all but one of these, and more evenly so than a walker is."""
    widths, misses = [], 0
    for figure in sample:
        if _fills_frame(figure):
            widths.append(cv2.boundingRect(figure.view(np.uint8))[2] / figure.shape[1])
        elif (misses := misses + 1) > 1:
            return False
    return bool(widths) and float(np.median(widths)) > 0.55 and min(widths) > 0.7 * max(widths)


def _fills_frame(figure: Bools) -> bool:
    """Whether a figure spans most of its frame both ways."""
    _, _, width, height = cv2.boundingRect(figure.view(np.uint8))
    return bool(width > 0.45 * figure.shape[1] and height > 0.75 * figure.shape[0])


def check_proportions(figures: Iterable[Bools]) -> None:
    """Refuse crops that were stretched to one size, which has destroyed the body's shape."""
    shown = [figure for figure in figures if figure.any()]
    measures = [_measures(figure) for figure in shown if _fills_frame(figure)]
    if len(measures) < max(_FEWEST_CROPS, 0.8 * len(shown)):
        return
    widths, bulks, chests, strides = np.array(measures).T
    # In a stretched crop, a long stride makes the chest thinner and the figure no wider.
    narrows_in_stride = _swing(chests) > 1.2 * _swing(widths) and (
        strides.any() and np.corrcoef(chests, strides)[0, 1] < -0.6
    )
    if np.median(bulks) > _BULKIEST or narrows_in_stride:
        raise InputError(
            "has crops that were stretched to one size, and so lost the body's proportions; "
            "give them at their own sizes, or padded"
        )


def _measures(figure: Bools) -> tuple[float, float, float, float]:
    """The width, area, area of the top third and spread of the legs, all by the height."""
    left, top, width, height = cv2.boundingRect(figure.view(np.uint8))
    body = figure[top : top + height, left : left + width]
    spread = np.nonzero(body[-height // 4 :])[1].std()
    bulk, chest = (np.count_nonzero(part) / height**2 for part in (body, body[: height // 3 + 1]))
    return width / height, bulk, chest, float(spread / height)


def _swing(values: Array) -> float:
    low, high = np.quantile(values, (0.15, 0.85))
    return float(high / low)
