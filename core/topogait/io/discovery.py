"""Finds the inputs under a path."""

import os
import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import TypeAlias

from topogait.errors import InputError, UsageError
from topogait.io.files import DRAFT_SUFFIX
from topogait.io.sequences import are_one_sequence, likeliest_silhouettes
from topogait.values.arrays import Array

PathLike: TypeAlias = str | os.PathLike[str]
Source: TypeAlias = PathLike | Array
"""A video, a folder of frames, an array file, or a (t, y, x) array itself."""

IMAGE_SUFFIXES = (".png", ".jpg", ".jpeg", ".bmp", ".tif", ".tiff", ".pgm", ".ppm", ".pbm", ".webp")
ARRAY_SUFFIXES = (".npy", ".npz", ".pkl")
VIDEO_SUFFIXES = (
    *(".mp4", ".m4v", ".mov", ".avi", ".mkv", ".webm", ".mpg", ".mpeg", ".ts", ".mts", ".m2ts"),
    *(".wmv", ".asf", ".flv", ".3gp", ".ogv", ".gif", ".y4m", ".mjpeg", ".mxf", ".dv"),
    *(".h264", ".264", ".h265", ".265", ".hevc"),
)

# So few pictures beside other inputs are thumbnails or portraits, and not a walk.
_MAX_STRAY_IMAGES = 3
_NUMBER = re.compile("([0-9]+)")


def natural_order(name: str) -> list[str | int]:
    """A sort key that puts ``2.png`` before ``10.png``."""
    parts = _NUMBER.split(name.casefold())
    parts[1::2] = map(int, parts[1::2])
    return parts


def entries(folder: PathLike) -> list[os.DirEntry[str]]:
    """What is in a folder, in natural order, without what operating systems leave there."""
    return sorted(_unsorted_entries(folder), key=_by_name)


def _unsorted_entries(folder: PathLike) -> list[os.DirEntry[str]]:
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


def _by_name(entry: os.DirEntry[str]) -> list[str | int]:
    return natural_order(entry.name)


def image_files(listing: Iterable[os.DirEntry[str]]) -> list[str]:
    """The paths of the frames among `entries`: one picture of each name, without thumbnails."""
    by_stem: dict[str, str] = {}
    for entry in listing:
        stem, dot, suffix = entry.name.rpartition(".")
        is_picture = dot + suffix.lower() in IMAGE_SUFFIXES and not entry.is_dir()
        if is_picture and (stem not in by_stem or suffix.lower() == "png"):
            by_stem[stem] = entry.path
    numbered = [path for stem, path in by_stem.items() if _NUMBER.search(stem)]
    few_others = len(by_stem) - len(numbered) <= _MAX_STRAY_IMAGES < len(numbered)
    return numbered if few_others else list(by_stem.values())


def find_inputs(path: PathLike) -> list[str]:
    """Every video, array file and folder of frames at or under `path`, following links.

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
    others: list[str] = []
    suffixes = ARRAY_SUFFIXES + VIDEO_SUFFIXES
    held = [entry for entry in listing if entry.is_dir() or entry.name.lower().endswith(suffixes)]
    held.sort(key=_by_name)
    if are_one_sequence(pickles := [e.path for e in held if e.name.lower().endswith(".pkl")]):
        held = [entry for entry in held if entry.path not in likeliest_silhouettes(pickles)[1:]]
    for entry in held:
        others += _inputs_under(entry.path, ancestors | {real}) if entry.is_dir() else [entry.path]
    if len(image_files(listing)) > (_MAX_STRAY_IMAGES if others else 0):
        yield folder
    yield from others
