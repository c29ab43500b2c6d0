"""The walks of a data set, and the ways an experiment divides them."""

import re
from collections.abc import Mapping, Sequence
from functools import lru_cache

from attrs import Factory, frozen

from topogait.errors import InputError
from topogait.values.names import loosely

_RANGE = re.compile(r"(?P<stem>(?:.*\D)?)(?P<first>\d{1,18})\.\.(?P=stem)?(?P<last>\d{1,18})")


@frozen(eq=False)
class Record:
    """One walk of a data set.

    Attributes
    ----------
    path : str
        Its input.
    fields : mapping of str to str
        What is known of it, such as ``subject``, ``condition``, ``walk``, ``view`` and ``label``.
    frames : (int, int) or None
        Where in the input it lies, as a slice. None means the input's longest walk.
    """

    path: str
    fields: Mapping[str, str]
    frames: tuple[int, int] | None = None

    def __getitem__(self, field: str) -> str:
        if field not in self.fields:
            raise InputError(f"{self.path}: has no {field}, only {', '.join(self.fields)}")
        return self.fields[field]

    @property
    def name(self) -> str:
        """Its path and frames or, for a walk that is missing, its fields."""
        if not self.path:
            return " ".join(f"{key}={text}" for key, text in self.fields.items() if key != "number")
        return self.path + ("" if self.frames is None else " [{}:{}]".format(*self.frames))

    def matches(self, selection: Mapping[str, Sequence[str]]) -> bool:
        """Whether each selected field has one of its listed values, or lies in a listed range."""
        return all(is_among(self[field], values) for field, values in selection.items())


def is_among(value: str, wanted: Sequence[str]) -> bool:
    """Whether a value is listed, or lies in a range such as ``001..020`` or ``nm-01..nm-04``."""
    return value in wanted or any(
        value.startswith(stem) and (rest := value[len(stem) :]).isdecimal() and int(rest) in numbers
        for stem, numbers in _ranges(tuple(wanted))
    )


@lru_cache(256)
def _ranges(wanted: tuple[str, ...]) -> list[tuple[str, range]]:
    ranges = []
    for found in filter(None, map(_RANGE.fullmatch, wanted)):
        if not (numbers := range(int(found["first"]), int(found["last"]) + 1)):
            raise InputError(f"the range {found[0]} is empty; give its lower end first")
        ranges.append((found["stem"], numbers))
    return ranges


def absent_values(records: Sequence[Record], selection: Mapping[str, Sequence[str]]) -> list[str]:
    """What a selection asks for and no record has. Raises `InputError` for a near miss."""
    absent = []
    for field, values in selection.items():
        present = {record.fields[field] for record in records if field in record.fields}
        if not present:
            continue  # `Record.matches` will name the fields that there are
        near = {loosely(value): value for value in present}
        for value in (value for value in values if value not in present):
            if any(is_among(each, [value]) for each in present):
                continue
            if meant := near.get(loosely(value)):
                raise InputError(f"no walk has {field} {value}; the data spells it {meant}")
            absent.append(f"{field} {value}")
    return absent


@frozen(eq=False)
class Trial:
    """One fit, and the probes that test it.

    Attributes
    ----------
    enrolled : sequence of Record
        The gallery, or a classifier's training set.
    probes : mapping of str to sequence of Record
        Named groups, which are scored apart.
    label : str or None
        The field that a classifier predicts. None asks for identification by ``subject``.
    training : sequence of Record
        Other people's walks, from which to learn a metric first.
    """

    enrolled: Sequence[Record]
    probes: Mapping[str, Sequence[Record]]
    label: str | None = None
    training: Sequence[Record] = Factory(tuple)
