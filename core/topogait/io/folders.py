"""Reads a folder of frames, which may hold other series and stray pictures too."""

import os
import re
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from topogait.io import limits
from topogait.io.arrays import read_array_frame
from topogait.io.frame_names import NUMBER, frame_times, several_series
from topogait.io.images import image_area, read_image
from topogait.io.recording import Lazy, Recording
from topogait.values.arrays import Array

_MOST_STRAYS = 3
_MASKS = re.compile("(?<![a-z])(mask|sil|silhouette|seg|alpha|matte)s?(?![a-z])")
_BY_PRODUCTS = re.compile("thumb|preview|analy[sz]e|overlay|annotated|debug|depth|flow")


def open_frames(paths: Sequence[str], fps: float | None) -> Recording:
    """The main series among the pictures of one folder, which come in natural order."""
    limits.check_frame_count(len(paths), limits.MAX_FOLDER_FRAMES)
    by_stem = {path.rpartition(os.sep)[2].rpartition(".")[0]: path for path in paths}
    stems, notices = _main_series(by_stem)
    times_s, assumed = frame_times(stems, fps)
    order = np.argsort(times_s, kind="stable")
    chosen = [by_stem[stems[position]] for position in order]
    images = Lazy(lambda number: _read(chosen[number]), len(chosen))
    return Recording.of(images, times_s[order].tolist(), notices + assumed)


def _read(path: str) -> Array:
    return read_array_frame(Path(path)) if path.lower().endswith(".npy") else read_image(path)


def _main_series(by_stem: dict[str, str]) -> tuple[list[str], list[str]]:
    """The names of the frames, and a notice if another series is left out."""
    by_form: dict[str, list[str]] = {}
    for stem in by_stem:
        by_form.setdefault(NUMBER.sub("#", stem).casefold(), []).append(stem)
    series = {form: stems for form, stems in by_form.items() if len(stems) > _MOST_STRAYS}
    regular = [stem for stems in series.values() for stem in stems]
    if 2 * len(regular) <= len(by_stem):  # each name has words or a hash of its own
        numbered = [stem for stem in by_stem if NUMBER.search(stem)]
        return numbered if 2 * len(numbered) > len(by_stem) else list(by_stem), []
    if len(series) == 1 or _take_turns(list(series.values())):
        return regular, []
    longest = max(map(len, series.values()))

    def rank(form: str) -> tuple[bool, bool, bool, int]:
        stems = series[form]
        is_whole, is_original = 4 * len(stems) > longest, not _BY_PRODUCTS.search(form)
        path = by_stem[stems[0]]
        area = 0 if path.lower().endswith(".npy") else image_area(path)
        return is_whole, is_original, bool(_MASKS.search(form)), area

    best, second, *_ = sorted(series, key=rank, reverse=True)
    if rank(best) == rank(second):
        raise several_series([stems[0] for stems in series.values()])
    notice = f"holds {len(series)} series of frames; reading the one with {series[best][0]}"
    return series[best], [notice]


def _take_turns(series: Sequence[Sequence[str]]) -> bool:
    """Whether one count runs through them all, as in ``7_idle`` and ``8_motion``."""
    firsts = [NUMBER.findall(stem)[:1] for stems in series for stem in stems]
    counts = {float(first[0]) for first in firsts if first}
    return len(counts) == len(firsts) and max(counts) - min(counts) < 2 * len(counts)
