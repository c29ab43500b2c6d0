"""Classification with training and test people kept apart."""

from collections.abc import Iterator, Sequence

import numpy as np
from attrs import field, frozen
from attrs.validators import deep_iterable, ge, optional

from topogait import InputError, Record, Trial
from topogait_plugins.protocols.grouping import grouped


@frozen
class PeopleApart:
    """Cross-validate a classifier over people, so that it is never tested on someone it has seen.

    Parameters
    ----------
    label
        The field to predict.
    folds
        How many groups of people. By default each person is left out in turn.
    blocked_folds
        Also report, for each of these counts, folds of people who follow one another in the data.
        Such people were often filmed on one day, and random folds put that day on both sides.
    """

    label: str = "label"
    folds: int | None = field(default=None, validator=optional(ge(2)))
    blocked_folds: tuple[int, ...] = field(default=(), validator=deep_iterable(ge(2)))

    def split(self, records: Sequence[Record], seed: int) -> Iterator[Trial]:
        by_person = grouped(records, "subject")
        if len(by_person) < 2:
            raise InputError("keeping people apart needs at least two people")
        # Dealt out label by label, so that each fold has its share of a rare one.
        shuffled = np.random.default_rng(seed).permutation(list(by_person)).tolist()
        people = sorted(shuffled, key=lambda person: by_person[person][0][self.label])
        count = min(self.folds or len(people), len(people))
        for fold in range(count):
            yield self._trial(records, set(people[fold::count]), self.label)
        for count in dict.fromkeys(min(count, len(people)) for count in self.blocked_folds):
            for block in np.array_split(list(by_person), count):
                yield self._trial(
                    records, {*block.tolist()}, f"{self.label}, {count} blocked folds"
                )

    def _trial(self, records: Sequence[Record], tested: set[str], group: str) -> Trial:
        return Trial(
            [record for record in records if record["subject"] not in tested],
            {group: [record for record in records if record["subject"] in tested]},
            self.label,
        )
