"""The answers that commands print and Python calls return. Their fields are the JSON keys."""

from collections.abc import Iterable
from typing import TypeVar

from attrs import frozen

from topogait.errors import InputError

Answer = TypeVar("Answer")


@frozen
class Failure:
    """An input that could not be used."""

    source: str
    error: str

    def __str__(self) -> str:
        return f"{self.source}: {self.error}"


@frozen
class Candidate:
    """An enrolled person, and how like them a walk is. Higher is closer."""

    name: str
    score: float


@frozen
class Identification:
    """Who made one walk. `identity` is None if nobody enrolled is convincing.

    In every result, `frames` counts from 0 and leaves out its end, as a slice does.
    """

    source: str
    frames: tuple[int, int]
    identity: str | None
    candidates: tuple[Candidate, ...]


@frozen
class Verification:
    """Whether one walk was made by the named person."""

    source: str
    frames: tuple[int, int]
    name: str
    accepted: bool
    score: float


@frozen
class Enrolment:
    """One walk filed under a name. `added` is false if it was there already."""

    source: str
    frames: tuple[int, int]
    name: str
    added: bool


@frozen
class Classification:
    """The likeliest label of one walk."""

    source: str
    frames: tuple[int, int]
    label: str
    probability: float


@frozen
class Exported:
    """One walk whose signature was saved, and in which row."""

    source: str
    frames: tuple[int, int]
    row: int


def or_raise(outcomes: Iterable[Answer | Failure]) -> list[Answer]:
    """All the answers, or `InputError` for the first failure among them."""
    answers = []
    for outcome in list(outcomes):
        if isinstance(outcome, Failure):
            raise InputError(str(outcome))
        answers.append(outcome)
    return answers
