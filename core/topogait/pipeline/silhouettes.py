"""Each walk's masks as files, for a look or for other tools."""

import os
import pickle
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import Literal

import cv2
import numpy as np
from attrs import frozen

from topogait.errors import InputError, UsageError
from topogait.io.discovery import PathLike, Source, expand
from topogait.io.footage import source_name
from topogait.parallel.workers import Workers
from topogait.pipeline.pipeline import Pipeline
from topogait.pipeline.tracking import TrackingLog
from topogait.results import Failure
from topogait.values.detections import Detections
from topogait.values.walks import Walk

Format = Literal["png", "opengait"]
_Files = dict[str, bytes]

_OPENGAIT_PX = 64


@frozen
class SavedWalk:
    """One walk whose masks were saved, and in which folder."""

    source: str
    frames: tuple[int, int]
    folder: str


def save_silhouettes(
    folder: PathLike,
    sources: Iterable[Source],
    pipeline: Pipeline | None = None,
    workers: Workers | None = None,
    *,
    format: Format = "png",  # noqa: A002
) -> list[SavedWalk | Failure]:
    """Save the masks of every walk under ``folder/<input>/walk-01`` and so on.

    Parameters
    ----------
    folder
        Nothing in it is overwritten. An input whose place holds something else fails.
    sources
        Videos, folders of frames, arrays, or folders of those.
    pipeline
        Whose segmenter and tracker find the walks.
    workers
        Where the work runs.
    format
        ``"png"`` gives a picture for each frame, named by its number. ``"opengait"`` gives one
        pickle of centred 64 x 64 frames.

    Returns
    -------
    list of SavedWalk or Failure

    Examples
    --------
    >>> (saved,) = topogait.save_silhouettes("masks", ["bags/10-bag.npz"])
    >>> sorted(Path(saved.folder).iterdir())[0].as_posix()
    'masks/10-bag/walk-01/000000.png'
    """
    if format not in ("png", "opengait"):
        raise UsageError(f"no format is named {format!r}; choose from png, opengait")
    pipeline, inputs = pipeline or Pipeline(), expand(sources)
    Path(folder).mkdir(parents=True, exist_ok=True)
    outcomes: list[SavedWalk | Failure] = []
    found = pipeline.map(partial(_encoded_walks, format), inputs, workers)
    for walks, source, name in zip(found, inputs, _names(inputs), strict=True):
        if isinstance(walks, Failure):
            outcomes.append(walks)
            continue
        places = [Path(folder, name, f"walk-{k + 1:02d}") for k in range(len(walks))]
        pairs = list(zip(places, walks, strict=True))
        try:
            _write(Path(folder, name), {p / n: c for p, (_, w) in pairs for n, c in w.items()})
            outcomes += [SavedWalk(source_name(source), span, str(p)) for p, (span, _) in pairs]
        except InputError as error:
            outcomes.append(Failure(source_name(source), str(error)))
    return outcomes


def _names(inputs: Sequence[Source]) -> list[Path]:
    """As much of each input's path as tells it from the others."""
    paths = [
        Path(os.path.abspath(s if isinstance(s, str | os.PathLike) else f"array-{k + 1}"))  # noqa: PTH100
        for k, s in enumerate(inputs)
    ]
    bare = [path.with_suffix("") if path.is_file() else path for path in paths]
    counts = Counter(bare)
    named = [short if counts[short] == 1 else path for short, path in zip(bare, paths, strict=True)]
    shared = len(os.path.commonprefix([path.parts[:-1] for path in named]))  # noqa: RUF071
    return [Path(*path.parts[max(shared, 1) :]) for path in named]


def _encoded_walks(
    kind: Format, pipeline: Pipeline, source: Source
) -> list[tuple[tuple[int, int], _Files]]:
    shapes: dict[int, tuple[int, ...]] = {}

    def measured(frames: Iterable[Detections]) -> Iterator[Detections]:
        for frame in frames:
            shapes[frame.number] = frame.shape
            yield frame

    walks = TrackingLog().walks(pipeline.recipe.tracker, measured(pipeline.detections(source)))
    encoded = [
        (walk.span, _pictures(walk, shapes[walk.span[0]]) if kind == "png" else _pickled(walk))
        for walk in walks
    ]
    return sorted(encoded, key=lambda item: item[0])


def _pictures(walk: Walk, shape: tuple[int, ...]) -> _Files:
    files = {}
    for mask, (x, y, width, height), number in zip(
        walk.masks, walk.boxes, walk.numbers, strict=True
    ):
        picture = np.zeros(shape, np.uint8)
        picture[y : y + height, x : x + width] = 255 * mask[:height, :width]
        files[f"{number:06d}.png"] = cv2.imencode(".png", picture)[1].tobytes()
    return files


def _pickled(walk: Walk) -> _Files:
    """As OpenGait prepares a sequence: at one height, centred on the median column, by view."""
    frames, half = [], _OPENGAIT_PX // 2
    for mask, (_, _, width, height) in zip(walk.masks, walk.boxes.tolist(), strict=True):
        size = (max(1, round(width * _OPENGAIT_PX / height)), _OPENGAIT_PX)
        grey = mask[:height, :width] * np.uint8(255)
        scaled = cv2.resize(grey, size, interpolation=cv2.INTER_AREA)
        ink = scaled.sum(axis=0).cumsum()
        middle = int(np.searchsorted(ink, ink[-1] / 2))
        frames.append(np.pad(scaled, ((0, 0), (half, half)))[:, middle : middle + _OPENGAIT_PX])
    return {"000/000.pkl": pickle.dumps(np.stack(frames), protocol=4)}


def _write(folder: Path, files: dict[Path, bytes]) -> None:
    """Add the files. Those already there must be some of the same, as after an earlier run."""
    there = [folder] if folder.is_file() else filter(Path.is_file, folder.glob("walk-*/**/*"))
    if any(files.get(path) != path.read_bytes() for path in there):
        raise InputError(f"{folder} holds something else; remove it, or choose another folder")
    folder.mkdir(0o700, parents=True, exist_ok=True)
    for path, content in files.items():
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content)
