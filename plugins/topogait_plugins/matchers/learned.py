"""Cosine under the kernel metric, which also matches across views."""

from collections.abc import Sequence

import numpy as np
from attrs import frozen

from topogait import Index, Person, State
from topogait.values.arrays import Array, Floats
from topogait_plugins.shared.blocks import unit_rows
from topogait_plugins.shared.kernel_metric import KernelMetric


@frozen
class Learned(KernelMetric):
    """Compare by a metric from `topogait learn`, or from an experiment's training people."""

    def fit(self, people: Sequence[Person]) -> Index:
        return self.restore({})

    def restore(self, state: State) -> Index:
        return _LearnedIndex(self, state)


@frozen(eq=False)
class _LearnedIndex:
    metric: KernelMetric
    state: State
    perfect_score = 1.0

    def template(self, person: Person) -> Array:
        return self.templates([person])[0]

    def templates(self, people: Sequence[Person]) -> list[Array]:
        examples = [person.examples for person in people]
        ends = np.cumsum([len(rows) for rows in examples[:-1]], dtype=int)
        embedded = np.split(self.metric.embed(np.concatenate(examples)), ends)
        return [unit_rows(rows.mean(axis=0)) for rows in embedded]

    def score(self, probes: Floats, templates: Array) -> Floats:
        return self.metric.embed(probes) @ templates.T
