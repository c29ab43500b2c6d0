"""What an experiment found."""

from collections.abc import Mapping
from typing import Any

from attrs import frozen

from topogait.experiments.metrics import Scores


@frozen
class Mistake:
    """A probe that was answered wrongly. `margin` is how far the answer's score led the truth's."""

    source: str
    truth: str
    answer: str
    rank: int
    margin: float


@frozen
class Row:
    """One group of probes under one variant of a sweep."""

    variant: str
    group: str
    scores: Scores
    mistakes: list[Mistake]


@frozen
class Skipped:
    """A walk that took no part, or counted as wrong.

    `kind` is ``missing``, ``unusable``, ``no gallery entry`` or ``outside the layout``.
    """

    variant: str
    source: str
    kind: str
    reason: str


@frozen
class Results:
    """A whole experiment.

    Attributes
    ----------
    walks : int
        How many the data has, after the recipe's filters.
    computed : int
        How many walks were not in the cache.
    """

    recipe: Mapping[str, Any]
    versions: dict[str, str]
    seed: int
    walks: int
    computed: int
    rows: list[Row]
    skipped: list[Skipped]

    def table(self) -> tuple[list[str], list[list[str]]]:
        """The header and rows of the summary, with each figure's 95 % interval."""
        names = list(dict.fromkeys(name for row in self.rows for name in row.scores.figures))
        start = 0 if any(row.variant for row in self.rows) else 1
        lines = [
            [row.variant, row.group, str(row.scores.probes), str(row.scores.unusable)]
            + [str(row.scores.figures.get(name, "")) for name in names]
            for row in self.rows
        ]
        return ["variant", "probes", "count", "unusable", *names][start:], [
            line[start:] for line in lines
        ]
