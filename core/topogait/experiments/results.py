"""What an experiment found."""

from collections.abc import Mapping, Sequence
from typing import Any

from attrs import Factory, frozen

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
    """One group of probes under one variant of a sweep.

    Attributes
    ----------
    recipe : dict
        The variant's own, with every option spelled out.
    sweeps : list of str
        The directions or values that its filtration swept.
    seeds : list of int
        Several, where the row pools the runs of a sweep over ``seed``.
    deviations : dict
        In such a row, each figure's standard deviation between the seeds.
    """

    variant: str
    group: str
    scores: Scores
    mistakes: list[Mistake]
    recipe: Mapping[str, Any]
    sweeps: list[str]
    seeds: list[int]
    deviations: dict[str, float] = Factory(dict)


@frozen
class Comparison:
    """A variant's figure minus the first variant's, in points, on the people whom both tested.

    Attributes
    ----------
    low, high : float
        The difference's 95 % interval over those people.
    p_value : float
        Corrected for the number of comparisons in the experiment.
    """

    variant: str
    baseline: str
    group: str
    metric: str
    people: int
    difference: float
    low: float
    high: float
    p_value: float
    p_uncorrected: float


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
    computed, barcodes_computed : int
        For how many walks signatures, and barcodes, were not in the cache.
    rows : list of Row
        On the test people.
    validation : list of Row
        With ``data.validation``, every variant on those people. Only `chosen` is then tested.
    comparisons : list of Comparison
        On the validation people, if there are any.
    """

    recipe: Mapping[str, Any]
    versions: dict[str, str]
    seed: int
    walks: int
    computed: int
    rows: list[Row]
    skipped: list[Skipped]
    barcodes_computed: int
    comparisons: list[Comparison]
    validation: list[Row]
    chosen: str | None

    def table(
        self, *, validation: bool = False, brief: bool = False
    ) -> tuple[list[str], list[list[str]]]:
        """The header and rows of the summary, with each figure's 95 % interval.

        Seeds that were swept are shown by their mean. A `brief` table has only the chief figures.
        """
        rows = summarised(self.validation if validation else self.rows)
        names = figure_names(rows, brief=brief)
        start = 0 if any(row.variant for row in rows) else 1
        lines = [
            [row.variant, row.group, str(row.scores.probes), str(row.scores.unusable)]
            + [_cell(row, name) for name in names]
            for row in rows
        ]
        header = ["variant", "probes", "count", "unusable", *names]
        return header[start:], [line[start:] for line in lines]

    def comparison_table(self) -> tuple[list[str], list[list[str]]]:
        """The header and rows of `comparisons`."""
        return ["variant", "probes", "figure", "difference", "p"], [
            [
                each.variant,
                each.group,
                each.metric,
                f"{each.difference:+.1f} ({each.low:+.1f} to {each.high:+.1f})",
                f"{each.p_value:.3f}" if each.p_value >= 0.001 else "<0.001",
            ]
            for each in self.comparisons
        ]


def summarised(rows: Sequence[Row]) -> list[Row]:
    """The means over seeds if there are any, and else all the rows."""
    return [row for row in rows if len(row.seeds) > 1] or list(rows)


def figure_names(rows: Sequence[Row], *, brief: bool = False) -> list[str]:
    """The figures that the rows have or, if `brief`, those that matter most for their task."""
    names = list(dict.fromkeys(name for row in rows for name in row.scores.figures))
    spared: Sequence[str] = ("mAP", "mINP")  # with one right entry, both are the mean of 1 / rank
    if "strangers named" in names:
        spared = ("rank-5", "ALS", "EER", *spared)
    elif any(row.scores.figures.get("mAP") != row.scores.figures.get("mINP") for row in rows):
        spared = ("ALS", "EER")
    return [name for name in names if not (brief and name in spared)]


def _cell(row: Row, name: str) -> str:
    deviation = f", sd {row.deviations[name]:.1f}" if name in row.deviations else ""
    return f"{row.scores.figures.get(name, '')}{deviation}"
