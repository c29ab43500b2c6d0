"""Scores probes against everyone's templates."""

import zlib
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from itertools import islice
from typing import Self

import numpy as np
from attrs import frozen

from topogait.protocols import BatchIndex, Index, Matcher
from topogait.recognition import orientations
from topogait.values.arrays import Array, Floats, Ints
from topogait.values.signatures import Features, Person, Probe

MAX_SAMPLE_ROWS = 3000
"""A matcher is fitted on at most about this many signatures, which bounds its cost."""
_PEOPLE_AT_ONCE = 64


def sample_of(names: Iterable[str], person: Callable[[str], Person]) -> list[Person]:
    """As many people as the cap allows, picked by a hash of their names."""
    sample, rows = [], 0
    for name in sorted(names, key=lambda name: (zlib.crc32(name.encode()), name)):
        if not (walks := (whole := person(name)).walks):
            continue
        per_walk = 1 + len(walks[0].augmented)
        # No one person may crowd out the rest.
        most = max(1, MAX_SAMPLE_ROWS // 20 // per_walk)
        sample.append(Person(name, walks[:most]) if len(walks) > most else whole)
        rows += per_walk * len(sample[-1].walks)
        if rows >= MAX_SAMPLE_ROWS:
            break
    return sample


def templates_of(index: Index, people: Iterable[Person]) -> Iterator[Array]:
    """Each one's template, with only a few of them in memory."""
    people = iter(people)
    if isinstance(index, BatchIndex):
        while some := list(islice(people, _PEOPLE_AT_ONCE)):
            yield from index.templates(some)
    else:
        yield from map(index.template, people)


@frozen(eq=False)
class Templates:
    """Everyone whom a probe is compared with.

    Attributes
    ----------
    index : Index
    names : sequence of str
    rows : (looks, k)
        Each person's looks, person by person.
    starts : (people,) int
        Where each person's looks begin.
    """

    index: Index
    names: Sequence[str]
    rows: Array
    starts: Ints

    @classmethod
    def of(cls, index: Index, templates: Mapping[str, Array]) -> Self:
        """Stack what `index` made of each person."""
        looks = [np.atleast_2d(template) for template in templates.values()]
        counts = np.array([len(each) for each in looks])
        return cls(index, list(templates), np.concatenate(looks), np.cumsum(counts) - counts)

    @classmethod
    def fit(cls, matcher: Matcher, names: Collection[str], person: Callable[[str], Person]) -> Self:
        """Fit on a sample and make everyone's template, asking for one `person` at a time."""
        index = matcher.fit(sample_of(names, person))
        return cls.of(index, dict(zip(names, templates_of(index, map(person, names)), strict=True)))

    def scores(self, stretches: Sequence[Features]) -> Floats:
        """The (stretches, people) scores, each against that person's best look."""
        rows, counts = orientations.stacked(stretches)
        scores = np.maximum.reduceat(self.index.score(rows, self.rows), self.starts, axis=1)
        shortfalls = self.index.perfect_score - scores.max(axis=1)
        return scores[orientations.better_rows(shortfalls, counts)]

    def pooled_scores(self, probes: Sequence[Probe]) -> Floats:
        """The (probes, people) means of their stretches' scores, by length."""
        stretches = [stretch for probe in probes for stretch in probe]
        lengths = np.array([[stretch.frame_count] for stretch in stretches])
        starts = np.cumsum([0, *map(len, probes[:-1])])
        totals = np.add.reduceat(self.scores(stretches) * lengths, starts)
        return totals / np.add.reduceat(lengths, starts)
