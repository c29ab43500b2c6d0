"""Every way of enrolling some of each person's walks."""

from collections.abc import Iterator, Sequence
from itertools import combinations
from math import comb

from attrs import field, frozen
from attrs.validators import ge

from topogait import InputError, Record, Trial
from topogait_plugins.protocols.grouping import by_view, grouped

_MOST_SPLITS = 5000


@frozen
class AllSplits:
    """Enrol every choice of so many of each person's walks and identify the rest, view by view.

    Parameters
    ----------
    enrolled
        How many walks are enrolled.
    """

    enrolled: int = field(default=4, validator=ge(1))

    def split(self, records: Sequence[Record], seed: int) -> Iterator[Trial]:
        for view in by_view(records):
            people = grouped(view, "subject").values()
            most = max(map(len, people))
            if most <= self.enrolled:
                raise InputError(
                    f"enrolling {self.enrolled} walks leaves no probe: nobody has more"
                )
            if comb(most, self.enrolled) > _MOST_SPLITS:
                raise InputError(
                    f"{self.enrolled} of {most} walks make more than {_MOST_SPLITS} splits"
                )
            for chosen in combinations(range(most), self.enrolled):
                gallery = [walks[k] for walks in people for k in chosen if k < len(walks)]
                probes = [r for walks in people for k, r in enumerate(walks) if k not in chosen]
                yield Trial(gallery, {"probes": probes})
