"""The page that shows why an input gave no usable walk."""

from collections.abc import Iterable, Iterator, Sequence

import numpy as np
from attrs import Factory, define

from topogait.pictures import pages
from topogait.values.arrays import Bools
from topogait.values.detections import Detections
from topogait.values.scenes import DroppedTrack
from topogait.values.walks import Walk

_SHOWN = 8


@define
class FrameSample:
    """Keeps a few evenly spaced frames of an input whose length is not known beforehand."""

    frames: list[Detections] = Factory(list)

    def taken_from(self, frames: Iterable[Detections]) -> Iterator[Detections]:
        """Pass the frames on."""
        step = 1
        for position, frame in enumerate(frames):
            if position % step == 0:
                self.frames.append(frame)
                if len(self.frames) > 2 * _SHOWN:
                    self.frames, step = self.frames[::2], 2 * step
            yield frame


def nobody_page(
    source: str,
    cause: str,
    sample: FrameSample,
    dropped: Sequence[DroppedTrack],
    refused: Sequence[tuple[Walk, str]],
    recipe: str,
) -> str:
    """The page's text. `refused` has the walks that a later stage could not use, and why."""
    tracks = [
        (track.span, f"it {track.reason}", [(s.number, s.pixels) for s in track.silhouettes])
        for track in dropped
    ]
    tracks += [
        (walk.span, reason, list(zip(walk.numbers, walk.masks, strict=True)))
        for walk, reason in refused
    ]
    tracks.sort(key=lambda track: track[0])
    return pages.render(
        "nobody.html",
        source=source,
        cause=cause,
        masks=_strip([(frame.number, frame.pixels) for frame in sample.frames]),
        tracks=[(span, reason, _strip(masks)) for span, reason, masks in tracks],
        recipe=recipe,
    )


def _strip(masks: Sequence[tuple[int, Bools]]) -> str:
    figure, axes = pages.figure(1, _SHOWN, (10, 1.7))
    figure.subplots_adjust(0.01, 0.02, 0.99, 0.85, 0.08)
    picks = np.unique(np.linspace(0, len(masks) - 1, _SHOWN).round().astype(int))
    for axis, pick in zip(axes, picks, strict=False):
        number, pixels = masks[pick]
        axis.imshow(pixels, "gray_r", vmin=-0.06, vmax=1)
        axis.set_title(str(number), fontsize=9)
    for axis in axes:
        axis.set_axis_off()
    return pages.inline(figure)
