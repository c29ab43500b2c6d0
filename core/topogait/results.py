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

    Attributes
    ----------
    candidates : tuple of Candidate
        Best first.
    false_match_rate : float
        The least rate at which the best candidate would be named.
    advice : str or None
        If nobody is named, what would help.
    """

    source: str
    frames: tuple[int, int]
    identity: str | None
    candidates: tuple[Candidate, ...]
    false_match_rate: float
    advice: str | None


@frozen
class Verification:
    """Whether one walk was made by the named person, and the least rate that would accept it."""

    source: str
    frames: tuple[int, int]
    name: str
    accepted: bool
    score: float
    false_match_rate: float


@frozen
class Enrolment:
    """One walk filed under a name. `added` is false if it was there already."""

    source: str
    frames: tuple[int, int]
    name: str
    added: bool


@frozen
class EnrolledWalk:
    """One walk in a gallery. `walk` is the number by which it is removed."""

    name: str
    walk: int
    frames: tuple[int, int]
    duration_s: float


@frozen
class Adaptation:
    """A camera whose mean was learned, from how many walks in all, and the inputs that failed."""

    camera: str
    walks: int
    failures: tuple[Failure, ...]


@frozen
class Training:
    """How a model's training went.

    Attributes
    ----------
    walks : dict
        How many walks each label has.
    balanced_accuracy : float
        Cross-validated, from 0 to 1.
    kept_apart : str
        ``"people"``, or ``"inputs"`` if subjects were not given.
    failures : tuple of Failure
    """

    walks: dict[str, int]
    balanced_accuracy: float
    kept_apart: str
    failures: tuple[Failure, ...]


@frozen
class Classification:
    """The likeliest label of one walk, or None with the `reason` if the model abstains."""

    source: str
    frames: tuple[int, int]
    label: str | None
    probability: float | None
    probabilities: dict[str, float]
    reason: str | None = None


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
