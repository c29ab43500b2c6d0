"""From pictures to a volume: frames, silhouettes, walks."""

from collections.abc import Sequence
from typing import Self

import numpy as np
from attrs import Factory, astuple, evolve, frozen

from topogait.errors import InputError
from topogait.values.arrays import Array, Bools, Floats, Ints

NOMINAL_RATE_HZ = 25.0
"""The frame rate assumed for inputs without timestamps."""

KNEE_LEVEL = 0.72
"""Where the knees are, from 0 at the head to 1 at the feet."""


def column_counts(masks: Bools) -> Ints:
    """The (t, x) set pixels of (t, y, x) masks. Sums are fastest in the narrowest type."""
    return masks.view(np.uint8).sum(axis=1, dtype=np.min_scalar_type(masks.shape[1]))  # type: ignore[no-any-return]


def leg_spread(legs: Ints) -> Floats:
    """The (t,) width in pixels of the (t, x) counts of pixels below the knees."""
    shares = legs / legs.sum(axis=1, keepdims=True).clip(min=1)
    offsets = np.arange(legs.shape[1]) - (shares @ np.arange(legs.shape[1]))[:, None]
    return 3 * np.sqrt((shares * offsets**2).sum(axis=1))  # type: ignore[no-any-return]


@frozen(eq=False)
class Frame:
    """One picture of an input.

    Attributes
    ----------
    number : int
        Its position in the input, from 0.
    time_s : float
    image : (y, x) or (y, x, 3) uint8
        Grey or BGR.
    pixel_size : float
        How many of the input's own pixels one pixel of `image` spans.
    """

    number: int
    time_s: float
    image: Array
    pixel_size: float = 1.0


@frozen(eq=False)
class Mask:
    """The foreground of one frame.

    Attributes
    ----------
    number, time_s, pixel_size
        As in `Frame`.
    pixels : (y, x) bool
    ready_made : bool
        Whether the input held it as a silhouette. If so, the grouper judges from its proportions
        whether it is `cropped` too.
    ids : (y, x) int or None
        Which person each pixel shows, and 0 for nobody, if the input tells people apart.
    cropped : bool
        Whether the input is known to be cut out around one person, frame by frame.
    """

    number: int
    time_s: float
    pixels: Bools
    pixel_size: float = 1.0
    ready_made: bool = False
    ids: Ints | None = None
    cropped: bool = False


@frozen(eq=False)
class Silhouette:
    """One person in one mask, cropped.

    Attributes
    ----------
    number, time_s
        As in `Frame`.
    pixels : (y, x) bool
    left, top : int
        Where the crop lies in the mask.
    heading_deg : float or None
        As in `Detection`.
    """

    number: int
    time_s: float
    pixels: Bools
    left: int
    top: int
    heading_deg: float | None = None


@frozen(eq=False)
class Walk:
    """One person's silhouettes over one pass.

    Attributes
    ----------
    masks : (t, y, x) bool
        Each silhouette, cropped, in the top left corner of its frame.
    boxes : (t, 4) int
        Each silhouette's x, y, width and height in the mask that it came from.
    numbers : (t,) int
        Frame numbers, rising. Frames where the person was not wholly visible are missing.
    times_s : (t,) float
    stretches : (t,) int
        Which stretch of one heading each frame belongs to, from 0, or -1 where they stand.
    """

    masks: Bools
    boxes: Ints
    numbers: Ints
    times_s: Floats
    stretches: Ints = Factory(lambda self: np.zeros(len(self.masks), int), takes_self=True)

    @classmethod
    def of(cls, silhouettes: Sequence[Silhouette]) -> Self:
        """Stack one or more silhouettes."""
        boxes = np.array([(s.left, s.top, *s.pixels.shape[::-1]) for s in silhouettes])
        masks = np.zeros((len(boxes), boxes[:, 3].max(), boxes[:, 2].max()), bool)
        for mask, silhouette in zip(masks, silhouettes, strict=True):
            height, width = silhouette.pixels.shape
            mask[:height, :width] = silhouette.pixels
        numbers = np.array([s.number for s in silhouettes])
        return cls(masks, boxes, numbers, np.array([s.time_s for s in silhouettes], float))

    def __len__(self) -> int:
        return len(self.masks)

    def __getitem__(self, frames: slice | Ints | Bools) -> Self:
        return type(self)(*(column[frames] for column in astuple(self, recurse=False)))

    def split(self) -> list[Self]:
        """The stretches in which they walk on one heading, in order."""
        if not self.stretches.any():
            return [self]
        return [self[self.stretches == k] for k in np.unique(self.stretches) if k >= 0]

    @property
    def span(self) -> tuple[int, int]:
        """The first frame's number, and one past the last's."""
        return int(self.numbers[0]), int(self.numbers[-1]) + 1

    @property
    def frame_period_s(self) -> float:
        """The usual time from one frame to the next."""
        steps_s = np.sort(np.diff(self.times_s))
        return float(steps_s[(len(steps_s) - 1) // 2]) if len(steps_s) else 1 / NOMINAL_RATE_HZ

    @property
    def duration_s(self) -> float:
        """How long the walker is seen for, not counting missing frames."""
        return len(self) * self.frame_period_s

    def stride_widths(self) -> Floats:
        """The (t,) spread of the legs, as a share of the height. It peaks once in each step."""
        heights = self.boxes[:, 3]
        below_knee = np.arange(self.masks.shape[1]) >= KNEE_LEVEL * heights[:, None]
        legs = column_counts(self.masks & below_knee[..., None])
        return leg_spread(legs) / heights


@frozen(eq=False)
class Volume:
    """Aligned silhouettes, stacked in time.

    Attributes
    ----------
    voxels : (t, y, x) bool
    may_be_mirrored : bool
        Whether the walker might face the other way than the aligner meant. If so, the mirror
        image is matched too.
    band : (float, float)
        The part of the body that the rows show, from 0 at the head to 1 at the feet.
    """

    voxels: Bools
    may_be_mirrored: bool = False
    band: tuple[float, float] = (0.0, 1.0)

    def __attrs_post_init__(self) -> None:
        if self.voxels.ndim != 3 or self.voxels.dtype != bool:
            raise InputError(
                f"a volume is a boolean array of shape (t, y, x), "
                f"not {self.voxels.dtype} of shape {self.voxels.shape}"
            )

    def orientations(self) -> list[Self]:
        """The volume, and then its mirror image if the walker may face either way."""
        return [self, self.mirrored()] if self.may_be_mirrored else [self]

    def mirrored(self) -> Self:
        """The same walk, facing the other way."""
        return evolve(self, voxels=np.ascontiguousarray(self.voxels[:, :, ::-1]))
