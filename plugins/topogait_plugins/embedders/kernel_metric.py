"""The kernel metric, ahead of any matcher, decider and classifier."""

from collections.abc import Iterable, Sequence
from typing import Self

from attrs import frozen

from topogait import Features, Person
from topogait.values.signatures import map_rows
from topogait_plugins.shared.kernel_metric import KernelMetric


@frozen
class KernelEmbedder(KernelMetric):
    """Embed by likeness to training people, which carries across views and outfits."""

    def fit(self, people: Iterable[Person]) -> Self:
        return self.train(people)

    def transform(self, walks: Sequence[Features]) -> list[Features]:
        return map_rows(walks, self.embed)
