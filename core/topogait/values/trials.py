"""The walks of a data set, and the ways an experiment divides them."""

import re
from collections.abc import Callable, Mapping, Sequence
from fnmatch import fnmatchcase
from functools import lru_cache, partial
from glob import escape
from typing import Literal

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
        """Whether each selected field is among its listed values."""
        return all(is_among(self[field], values) for field, values in selection.items())


def is_among(value: str, wanted: Sequence[str]) -> bool:
    """Whether a value is listed, lies in a range such as ``001..020``, or fits a ``*bag*``."""
    return value in wanted or any(fits(value) for fits in _tests(tuple(wanted)))


@lru_cache(256)
def _tests(wanted: tuple[str, ...]) -> list[Callable[[str], bool]]:
    tests: list[Callable[[str], bool]] = []
    for text in wanted:
        if found := _RANGE.fullmatch(text):
            if not (numbers := range(int(found["first"]), int(found["last"]) + 1)):
                raise InputError(f"the range {text} is empty; give its lower end first")
            tests.append(partial(_is_within, found["stem"], numbers))
        elif "*" in text:
            tests.append(partial(fnmatchcase, pat="*".join(map(escape, text.split("*")))))
    return tests


def _is_within(stem: str, numbers: range, value: str) -> bool:
    return (
        value.startswith(stem) and (rest := value[len(stem) :]).isdecimal() and int(rest) in numbers
    )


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
    strangers : mapping of str to sequence of Record
        For groups of `probes`, the walks of people who are not enrolled and must not be named.
    entries : str
        What a probe ranks: the ``people``, the enrolled ``walks``, or those ``walks in other
        views``, which leaves out the probe's own person as seen in the probe's own view.
    """

    enrolled: Sequence[Record]
    probes: Mapping[str, Sequence[Record]]
    label: str | None = None
    training: Sequence[Record] = Factory(tuple)
    strangers: Mapping[str, Sequence[Record]] = Factory(dict)
    entries: Literal["people", "walks", "walks in other views"] = "people"

    @property
    def tested(self) -> list[Record]:
        """The probes and the strangers of every group."""
        return [r for group in (*self.probes.values(), *self.strangers.values()) for r in group]
