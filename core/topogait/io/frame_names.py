"""Reads the order and the times of frames from the names of their files."""

import re
from collections import Counter
from collections.abc import Sequence
from datetime import UTC, datetime

import numpy as np

from topogait.errors import InputError
from topogait.values.arrays import Floats
from topogait.values.walks import NOMINAL_RATE_HZ

NUMBER = re.compile(r"([0-9]+(?:\.[0-9]+)?)")

_DATE = r"((?:19|20)\d\d)[-_.]?(\d\d)[-_.]?(\d\d)(?:[T _-]| at )?"
_CLOCK = re.compile(
    rf"(?<!\d)(?:{_DATE}|(?=\d\d[-_.:h]\d\d[-_.:m]))([01]\d|2[0-3])[-_.:h]?([0-5]\d)[-_.:m]?([0-5]\d)"
    r"(?:[-_.,:s]?(\d+))?",
    re.ASCII,
)
_UNIX_CLOCK = re.compile(r"(?<!\d)([12]\d{9})(?:[-_.,]?(\d+))?(?!\d)", re.ASCII)
_UNITS = re.compile(r"(\d+)_?(ms|us|ns)(?![a-z])", re.ASCII)
_UNITS_S = {"ms": 1e-3, "us": 1e-6, "ns": 1e-9}
_PERIODS_S = (1 / 250, 0.5)  # what a camera of walkers may have
_LONGEST_STRIDE, _SHORTEST_TICKS = 6, 16


def frame_times(stems: Sequence[str], fps: float | None) -> tuple[Floats, list[str]]:
    """When each frame of one series was taken, from 0, and a notice of anything assumed.

    Names that tell no order keep the one that they come in.
    """
    evenly = np.arange(len(stems)) / (fps or NOMINAL_RATE_HZ)
    if len(stems) < 3:
        return evenly, []
    rows = [NUMBER.findall(stem) for stem in stems]
    columns = [c for c in zip(*rows, strict=False) if len(set(c)) > 1]
    numbers = [_as_numbers(column) for column in columns]
    counters = [each for each in numbers if len(set(each.tolist())) == len(stems)]
    counter = min(counters, key=lambda each: abs(np.log(_usual_step(each))), default=None)
    for times_s in (_by_clock(stems, counter), _by_units(stems), *map(_by_decimals, columns)):
        if times_s is not None and _PERIODS_S[0] <= _usual_step(times_s) <= _PERIODS_S[1]:
            return times_s - times_s.min(), []
    if counter is not None and (counter == counter.round()).all():
        return _by_counter(counter - counter.min(), fps)
    if len(set(map(len, rows))) == 1:
        _check_one_series(stems, numbers)
    return evenly, []


def _usual_step(values: Floats) -> float:
    steps = np.sort(np.diff(np.sort(values)))
    return float(steps[(len(steps) - 1) // 2])


def _as_numbers(column: Sequence[str]) -> Floats:
    """In ``take2.7`` and ``take2.10``, the dot only parts two numbers."""
    if "." in column[0] and len({text.partition(".")[0] for text in column}) == 1:
        column = [text.partition(".")[2] or "0" for text in column]
    return np.array([text[-300:] for text in column], float)


def _by_decimals(column: Sequence[str]) -> Floats | None:
    if not any("." in text for text in column):
        return None
    times_s = _as_numbers(column)
    is_time = (times_s != times_s.round()).any() and len(set(times_s.tolist())) == len(times_s)
    return times_s if is_time else None


def _by_units(stems: Sequence[str]) -> Floats | None:
    found = []
    for stem in stems:
        if not (match := _UNITS.search(stem)):
            return None
        found.append(int(match[1]) * _UNITS_S[match[2]])
    return np.array(found)


def _by_clock(stems: Sequence[str], counter: Floats | None) -> Floats | None:
    """From a time of day or a Unix time, with a fraction or a count of frames after its second."""
    readings = []
    for stem in stems:
        if (reading := _clock_reading(stem)) is None:
            return None
        readings.append(reading)
    seconds = np.array([second for second, _, _ in readings], float)
    seconds -= seconds.min()
    if not seconds.any():  # when the recording began
        return None
    digits = max(len(rest) for _, rest, _ in readings)
    is_decimal = all(dotted for _, _, dotted in readings)
    rests = np.array([int(r.ljust(digits * is_decimal, "0") or 0) for _, r, _ in readings], float)
    ticks = seconds * 10.0**digits + rests
    if digits and _usual_step(ticks) > 1:
        return np.asarray(ticks / 10.0**digits)
    # Only whole seconds are known, and the first and the last may be partly recorded.
    order = np.lexsort((rests if counter is None else counter, seconds))
    counts = Counter(seconds.tolist())
    rate = np.median(list(counts.values())) if len(counts) > 4 else max(counts.values())
    ordered = seconds[order]
    places = np.arange(len(order)) - np.searchsorted(ordered, ordered)
    places = places + (ordered == 0) * max(rate - counts[0], 0)
    seconds[order] += places / np.maximum([counts[second] for second in ordered.tolist()], rate)
    return seconds


def _clock_reading(stem: str) -> tuple[int, str, bool] | None:
    """The second, the digits after it, and whether a decimal point parts them."""
    if match := _CLOCK.search(stem):
        year, month, day, hour, minute, second = (int(part or 1) for part in match.groups()[:6])
        try:
            when = int(datetime(year, month, day, hour, minute, second, tzinfo=UTC).timestamp())
        except ValueError:
            match = None
    if not match:
        if not (match := _UNIX_CLOCK.search(stem)):
            return None
        when = int(match[1])
    rest = match.groups()[-1] or ""
    return when, rest, not rest or stem[match.end() - len(rest) - 1] == "."


def _by_counter(counter: Floats, fps: float | None) -> tuple[Floats, list[str]]:
    """From frame numbers, of which some may be missing, or from a clock's ticks."""
    step = _usual_step(counter)
    steps = np.diff(np.sort(counter))
    if step > _LONGEST_STRIDE and np.mean(np.abs(steps / step - 1) < 0.5) < 0.6:
        # As uneven as the keys of a database.
        return counter.argsort().argsort() / (fps or NOMINAL_RATE_HZ), []
    if fps or step == 1:
        usual_steps = steps[steps < 1.5 * step] if step > _LONGEST_STRIDE else np.array([step])
        return counter / usual_steps.mean() / (fps or NOMINAL_RATE_HZ), []
    for unit_s in (1 / NOMINAL_RATE_HZ,) if step <= _LONGEST_STRIDE else _UNITS_S.values():
        if step <= _LONGEST_STRIDE or _SHORTEST_TICKS / 1000 <= step * unit_s <= _PERIODS_S[1]:
            return counter * unit_s, [
                f"has frames numbered {step:g} apart, which is taken as "
                f"{1 / (step * unit_s):.3g} frames a second; --fps gives another rate"
            ]
    raise InputError(f"has frames numbered {step:g} apart; give their rate with --fps")


def _check_one_series(stems: Sequence[str], numbers: Sequence[Floats]) -> None:
    """Refuse names such as ``cam1_007`` and ``cam2_007``, or a frame's number with a person's."""
    fewest = min(numbers, key=lambda each: len(set(each.tolist())), default=None)
    if fewest is not None and len(numbers) > 1:
        firsts = np.unique(fewest, return_index=True)[1]
        if 4 * len(firsts) <= len(stems):
            raise several_series([stems[first] for first in firsts])


def several_series(examples: Sequence[str]) -> InputError:
    """The error for a folder in which it cannot be told which frames are meant."""
    return InputError(
        f"holds {len(examples)} series of frames, such as {examples[0]} and {examples[1]}; "
        "give each a folder of its own"
    )
