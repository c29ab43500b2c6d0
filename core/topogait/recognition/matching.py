"""Scores probes against a fitted set of people. Galleries and experiments both go through this."""

import zlib
from collections.abc import Callable, Collection, Iterable, Sequence
from typing import Self

import numpy as np
from attrs import frozen

from topogait.protocols import Index, Matcher
from topogait.values.arrays import Array, Floats
from topogait.values.signatures import Claim, Features, Person

MAX_SAMPLE_ROWS = 3000
"""A matcher is fitted on at most about this many signatures, which bounds its cost."""

# The aligner usually guesses right, and a wrong mirror image can resemble a wrong person.
_MIRROR_SHORTFALL = 0.8


def sample_of(names: Iterable[str], person: Callable[[str], Person]) -> list[Person]:
    """As many people as the cap allows, picked by a hash of their names."""
    sample, rows = [], 0
    for name in sorted(names, key=lambda name: (zlib.crc32(name.encode()), name)):
        walks = person(name).walks
        per_walk = 1 + len(walks[0].augmented)
        # No one person may crowd out the rest.
        sample.append(Person(name, walks[: max(1, MAX_SAMPLE_ROWS // 20 // per_walk)]))
        rows += per_walk * len(sample[-1].walks)
        if rows >= MAX_SAMPLE_ROWS:
            break
    return sample


@frozen(eq=False)
class Lineup:
    """Everyone whom a probe is compared with.

    Attributes
    ----------
    index : Index
    names : sequence of str
    templates : (people, k)
    """

    index: Index
    names: Sequence[str]
    templates: Array

    @classmethod
    def fit(cls, matcher: Matcher, names: Collection[str], person: Callable[[str], Person]) -> Self:
        """Fit on a sample and make everyone's template, asking for one `person` at a time."""
        index = matcher.fit(sample_of(names, person))
        return cls(index, list(names), np.stack([index.template(person(name)) for name in names]))

    def scores(self, probes: Sequence[Features]) -> Floats:
        """The (probes, people) scores. A mirror image counts only if it matches clearly better."""
        scores = self.index.score(np.concatenate([p.orientations for p in probes]), self.templates)
        counts = np.array([len(probe.orientations) for probe in probes])
        mirrored = np.cumsum(counts) - 1
        aligned = mirrored - counts + 1
        shortfall = self.index.perfect_score - scores.max(axis=1)
        is_better = shortfall[mirrored] < _MIRROR_SHORTFALL * shortfall[aligned]
        chosen: Floats = scores[np.where(is_better, mirrored, aligned)]
        return chosen

    def claim(self, probe: Features, scores: Floats, person: Person) -> Claim:
        """The proposal that `probe`, with its row of `scores`, is `person`."""
        position = self.names.index(person.name)
        return Claim(
            probe,
            person,
            float(scores[position]),
            np.delete(scores, position),
            self.index.perfect_score,
        )
