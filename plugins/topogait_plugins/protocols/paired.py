"""The barcode paper's leave-one-pair-out scheme."""

from collections.abc import Iterator, Sequence

import numpy as np
from attrs import field, frozen
from attrs.validators import ge

from topogait import InputError, Record, Trial
from topogait_plugins.protocols.grouping import grouped


@frozen
class Paired:
    """Pick equally many people for each of two labels, and leave out one of each in turn.

    Someone who has both labels is paired with themselves, so no test person is ever trained on.

    Parameters
    ----------
    label
        The field to predict.
    pairs
        How many people for each label, picked by the seed.
    """

    label: str = "label"
    pairs: int = field(default=25, validator=ge(2))

    def split(self, records: Sequence[Record], seed: int) -> Iterator[Trial]:
        sides = [grouped(group, "subject") for group in grouped(records, self.label).values()]
        if len(sides) != 2:
            raise InputError(
                f"pairs need two values of {self.label}, and the data has {len(sides)}"
            )
        first, second = sides
        people = np.random.default_rng(seed).permutation(sorted({*first, *second})).tolist()
        pairs = [
            first[person] + second[person]
            for person in people
            if person in first and person in second
        ]
        pairs += [
            one + other
            for one, other in zip(
                (first[person] for person in people if person not in second),
                (second[person] for person in people if person not in first),
                strict=False,
            )
        ]
        if len(pairs) < self.pairs:
            raise InputError(f"the data has people for {len(pairs)} pairs, not {self.pairs}")
        pairs = pairs[: self.pairs]
        for tested in pairs:
            training = [record for pair in pairs if pair is not tested for record in pair]
            yield Trial(training, {self.label: tested}, self.label)
