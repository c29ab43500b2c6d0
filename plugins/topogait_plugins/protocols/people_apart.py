"""Classification with training and test people kept apart."""

from collections.abc import Iterator, Sequence

import numpy as np
from attrs import field, frozen
from attrs.validators import ge, optional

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
    """

    label: str = "label"
    folds: int | None = field(default=None, validator=optional(ge(2)))

    def split(self, records: Sequence[Record], seed: int) -> Iterator[Trial]:
        by_person = grouped(records, "subject")
        if len(by_person) < 2:
            raise InputError("keeping people apart needs at least two people")
        # Dealt out label by label, so that each fold has its share of a rare one.
        shuffled = np.random.default_rng(seed).permutation(list(by_person)).tolist()
        people = sorted(shuffled, key=lambda person: by_person[person][0][self.label])
        count = min(self.folds or len(people), len(people))
        for fold in range(count):
            tested = set(people[fold::count])
            yield Trial(
                [record for record in records if record["subject"] not in tested],
                {self.label: [record for record in records if record["subject"] in tested]},
                self.label,
            )
