"""The people found in one frame."""

from collections.abc import Iterable
from typing import Self

import numpy as np
from attrs import frozen

from topogait.errors import InputError
from topogait.values.arrays import Bools
from topogait.values.walks import Frame


@frozen(eq=False)
class Detection:
    """One person in one frame.

    Attributes
    ----------
    pixels : (y, x) bool
        Their mask, cropped to their box.
    left, top : int
        Where that box lies in the frame.
    confidence : float
        How likely this is a person. At 0.5 or less, as for anything that merely moves, the
        tracker asks for a person's shape and for some distance covered.
    id : int or None
        The same for one person from frame to frame, if the segmenter tells people apart.
    whole : bool
        False if part of them is known to be hidden or out of the picture.
    heading_deg : float or None
        Which way they face, if known: 0 toward the camera, 90 left, 180 away and 270 right.
    """

    pixels: Bools
    left: int
    top: int
    confidence: float = 1.0
    id: int | None = None
    whole: bool = True
    heading_deg: float | None = None

    @classmethod
    def of(cls, mask: Bools, confidence: float = 1.0, id: int | None = None) -> Self:  # noqa: A002
        """Crop one person's mask to their box.

        Parameters
        ----------
        mask
            A (y, x) bool array of the frame's size, with at least one pixel set.
        confidence, id
            As the attributes.

        Returns
        -------
        Detection

        Examples
        --------
        >>> Detection.of(np.pad(np.ones((30, 10), bool), 5)).box
        (5, 5, 10, 30)
        """
        rows, columns = np.flatnonzero(mask.any(axis=1)), np.flatnonzero(mask.any(axis=0))
        if not len(rows):
            raise InputError("a person's mask is empty")
        pixels = mask[rows[0] : rows[-1] + 1, columns[0] : columns[-1] + 1].astype(bool)
        return cls(pixels, int(columns[0]), int(rows[0]), confidence, id)

    @property
    def is_sure(self) -> bool:
        """Whether this is more likely a person than not."""
        return self.confidence > 0.5

    @property
    def box(self) -> tuple[int, int, int, int]:
        """As x, y, width and height."""
        return self.left, self.top, self.pixels.shape[1], self.pixels.shape[0]


@frozen(eq=False)
class Detections:
    """Everyone in one frame.

    Attributes
    ----------
    number, time_s, pixel_size
        As in `Frame`.
    shape : (int, int)
        The frame's rows and columns.
    people : tuple of Detection
    cropped : bool
        Whether the frame was cut out around one person, who may then touch its edges.
    """

    number: int
    time_s: float
    shape: tuple[int, ...]
    people: tuple[Detection, ...] = ()
    pixel_size: float = 1.0
    cropped: bool = False

    @classmethod
    def of(cls, frame: Frame, people: Iterable[Detection] = ()) -> Self:
        """Say who is in a frame.

        Parameters
        ----------
        frame
            Gives its number, time and size. Its pixels are not kept.
        people
            Those found in it.

        Returns
        -------
        Detections

        Examples
        --------
        >>> Detections.of(Frame(0, 0.0, np.zeros((120, 160), np.uint8))).shape
        (120, 160)
        """
        shape = frame.image.shape[:2]
        return cls(frame.number, frame.time_s, shape, tuple(people), frame.pixel_size)

    @property
    def pixels(self) -> Bools:
        """All their masks in one (y, x) array of the frame's size."""
        pixels = np.zeros(self.shape, bool)
        for person in self.people:
            left, top, width, height = person.box
            pixels[top : top + height, left : left + width] |= person.pixels
        return pixels
