"""95 % intervals over people, who are the independent cases; their walks are not.

People are weighted at random (Rubin, "The Bayesian bootstrap", 1981). One more person joins them,
always wrong for the lower end and always right for the upper. With one probe each, that is the
interval of Clopper and Pearson (1934), which keeps its width when nobody made a mistake.
"""

from collections.abc import Hashable, Sequence
from typing import Any

import numpy as np
from attrs import frozen

from topogait.values.arrays import Floats, Ints

_RESAMPLES = 2000


@frozen
class Figure:
    """A value with its confidence interval."""

    value: float
    low: float
    high: float

    def __str__(self) -> str:
        return f"{self.value:.1f} ({self.low:.1f}-{self.high:.1f})"


class Resampling:
    """Row 0 of `weights` counts each person once, and every other row is one resample."""

    def __init__(self, subjects: Sequence[str], seed: int) -> None:
        self.people = np.unique(subjects, return_inverse=True)[1]
        count = self.people.max() + 1
        draws = np.random.default_rng(seed).exponential(size=(_RESAMPLES, 1 + count))
        self._unseen = draws[:, :1]
        self.weights = np.vstack([np.ones(count), draws[:, 1:]])

    def totals(self, people: Ints, columns: Ints, amounts: Any, width: int) -> Floats:
        """The (resamples, width) sums of amounts that each belong to a person and a column."""
        return self.weights @ self._by_person(people, columns, amounts, width)  # type: ignore[no-any-return]

    def mean_of_cells(self, amounts: Any, cells: Ints, people: Ints | None = None) -> Figure:
        """The mean of amounts from 0 to 1 in each cell, averaged over the cells."""
        people, width = self.people if people is None else people, cells.max() + 1
        counts = self._by_person(people, cells, None, width)
        shares = self.totals(people, cells, amounts, width) / (self.weights @ counts)
        return self.figure(shares, self.weights @ (counts > 0))

    def figure(self, shares: Floats, seen: Floats) -> Figure:
        """In per cent, from (resamples, cells) shares and the weight of the people behind each."""
        unseen = self._unseen / (self._unseen + seen[1:])
        lows = shares[1:] * (1 - unseen)
        value = shares[0].mean()
        low = min(value, np.quantile(lows.mean(axis=1), 0.025))
        high = max(value, np.quantile((lows + unseen).mean(axis=1), 0.975))
        return Figure(*(round(100 * float(share), 3) for share in (value, low, high)))

    def _by_person(self, people: Ints, columns: Ints, amounts: Any, width: int) -> Floats:
        sums = np.bincount(people * width + columns, amounts, self.weights.shape[1] * width)
        return sums.reshape(-1, width).astype(float)


def codes(keys: Sequence[Hashable]) -> Ints:
    """Number distinct keys from 0."""
    numbers: dict[Hashable, int] = {}
    return np.array([numbers.setdefault(key, len(numbers)) for key in keys])
