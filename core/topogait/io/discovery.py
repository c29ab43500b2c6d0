"""Finds the inputs under a path."""

import os
import re
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import TypeAlias

from topogait.errors import InputError, UsageError
from topogait.io.files import DRAFT_SUFFIX
from topogait.io.sequences import are_one_sequence, likeliest_silhouettes
from topogait.values.arrays import Array

PathLike: TypeAlias = str | os.PathLike[str]
Source: TypeAlias = PathLike | Array
"""A video, a folder of frames, an array file, or a (t, y, x) array itself."""

IMAGE_SUFFIXES = (
    *(".png", ".jpg", ".jpeg", ".jfif", ".bmp", ".tif", ".tiff", ".webp", ".gif", ".jp2", ".tga"),
    *(".pgm", ".ppm", ".pbm", ".pnm"),
)
ARRAY_SUFFIXES = (".npy", ".npz", ".pkl")
# These count as inputs even when they are broken. Any other file does if FFmpeg finds video in it.
VIDEO_SUFFIXES = (
    *(".mp4", ".m4v", ".mov", ".avi", ".mkv", ".webm", ".mpg", ".mpeg", ".ts", ".mts", ".m2ts"),
    *(".wmv", ".asf", ".flv", ".3gp", ".ogv", ".y4m", ".mjpeg", ".mjpg", ".mxf", ".dv", ".vob"),
    *(".h264", ".264", ".h265", ".265", ".hevc", ".dav"),
)
_DOCUMENT_SUFFIXES = (".txt", ".csv", ".json", ".xml", ".yaml", ".md", ".html", ".db", ".ini")
_KNOWN_SUFFIXES = IMAGE_SUFFIXES + ARRAY_SUFFIXES + VIDEO_SUFFIXES + _DOCUMENT_SUFFIXES

# So few pictures beside other inputs are thumbnails or portraits, and not a walk.
_MAX_STRAY_IMAGES = 3
_FEWEST_FRAMES = 14
_NUMBER = re.compile("([0-9]+)")

_Entry: TypeAlias = os.DirEntry[str]


def natural_order(name: str) -> list[str | int]:
    """A sort key that puts ``2.png`` before ``10.png``."""
    parts = _NUMBER.split(name.casefold())
    parts[1::2] = map(int, parts[1::2])
    return parts


def entries(folder: PathLike) -> list[_Entry]:
    """What is in a folder, in natural order, without what operating systems leave there."""
    return sorted(_unsorted_entries(folder), key=_by_name)


def _unsorted_entries(folder: PathLike) -> list[_Entry]:
    try:
        with os.scandir(folder) as listing:
            return [
                entry
                for entry in listing
                if not entry.name.startswith(".")
                and not entry.name.endswith(("__MACOSX", DRAFT_SUFFIX))
            ]
    except OSError as error:
        raise InputError(f"cannot be listed: {error.strerror}") from error


def _by_name(entry: _Entry) -> list[str | int]:
    return natural_order(entry.name)


def image_files(listing: Sequence[_Entry]) -> list[str]:
    """The paths of the single frames among `entries`, one of each name."""
    by_stem: dict[str, str] = {}
    for entry in _single_frames(listing):
        stem, _, suffix = entry.name.rpartition(".")
        if stem not in by_stem or suffix.lower() == "png":
            by_stem[stem] = entry.path
    return list(by_stem.values())


def _single_frames(listing: Sequence[_Entry]) -> list[_Entry]:
    """Pictures that are not stacks, and arrays if each is one frame."""
    by_suffix: dict[str, list[_Entry]] = {}
    for entry in listing:
        suffix = "." + entry.name.rpartition(".")[2].lower()
        if (suffix in IMAGE_SUFFIXES or suffix == ".npy") and not entry.is_dir():
            by_suffix.setdefault(suffix, []).append(entry)
    frames: set[_Entry] = set()
    for suffix, files in by_suffix.items():
        # In a long row, the first by name speaks for all.
        is_long, first = len(files) >= _FEWEST_FRAMES, min(entry.path for entry in files)
        if suffix == ".npy":
            from topogait.io.arrays import is_array_frame

            frames.update(files if is_long and is_array_frame(Path(first)) else ())
        else:
            from topogait.io.images import is_stack

            are_single = is_long and not is_stack(first)
            frames.update(files if are_single else (e for e in files if not is_stack(e.path)))
    return [entry for entry in listing if entry in frames]


def find_inputs(path: PathLike) -> list[str]:
    """Every video, stack, array file and folder of frames at or under `path`, following links.

    A path with nothing usable under it is returned itself, so that reading it says what is wrong.
    """
    typed = os.fspath(path)
    return list(_inputs_under(typed, frozenset())) or [typed]


def expand(sources: Iterable[Source]) -> list[Source]:
    """Replace each folder of several inputs by those inputs. The rest stay as they were typed."""
    expanded: list[Source] = []
    for source in [sources] if isinstance(sources, str | os.PathLike) else sources:
        if isinstance(source, str) and not source:  # it would stand for the current folder
            raise UsageError("an input's path is empty")
        found = find_inputs(source) if isinstance(source, str | os.PathLike) else []
        expanded += found if len(found) > 1 else [source]
    return expanded


def _inputs_under(folder: str, ancestors: frozenset[Path]) -> Iterator[str]:
    if not Path(folder).is_dir() or (real := Path(folder).resolve()) in ancestors:
        return
    try:
        listing = _unsorted_entries(folder)
    except InputError:
        yield folder
        return
    frames = set(_single_frames(listing))
    held = sorted((e for e in listing if e not in frames and _may_be_input(e)), key=_by_name)
    if are_one_sequence(pickles := [e.path for e in held if e.name.lower().endswith(".pkl")]):
        held = [entry for entry in held if entry.path not in likeliest_silhouettes(pickles)[1:]]
    others: list[str] = []
    for entry in held:
        if not entry.is_dir():
            others.append(entry.path)
        elif not (frames and entry.name.lower().startswith(("thumb", "@eadir"))):
            others += _inputs_under(entry.path, ancestors | {real})
    if len(frames) > (_MAX_STRAY_IMAGES if others else 0):
        yield folder
    yield from others


def _may_be_input(entry: _Entry) -> bool:
    name = entry.name.lower()
    if entry.is_dir() or name.endswith(_KNOWN_SUFFIXES):
        return entry.is_dir() or not name.endswith(_DOCUMENT_SUFFIXES)
    from topogait.io.containers import is_video

    return entry.is_file() and is_video(Path(entry.path))
