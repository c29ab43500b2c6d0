"""Joins an index on the signature, which is best from one angle, with traits that hold from any."""

from collections.abc import Sequence

import numpy as np
from attrs import frozen

from topogait import BatchIndex, Person, State
from topogait.values.arrays import Array, Floats
from topogait_plugins.shared.blocks import (
    ANY_ANGLE_SIZES,
    mean_traits,
    traits_and_headings,
    unit_rows,
)

_LEARNED = sum(ANY_ANGLE_SIZES)
# Of two guesses at a heading: the first is about 25 degrees apart, and the second about 15.
_LEAST_OVERLAP, _FULL_OVERLAP = 0.4, 0.7
_NEUTRAL_SCORE = 0.2  # what the whitened signature usually gives the best of the wrong people


@frozen(eq=False)
class JoinedIndex:
    """Scores by the signature, for people who are enrolled at a probe's heading, and by traits."""

    signatures: BatchIndex
    share: float
    perfect_score = 1.0

    @property
    def state(self) -> State:
        return self.signatures.state

    def template(self, person: Person) -> Array:
        return self.templates([person])[0]

    def templates(self, people: Sequence[Person]) -> list[Array]:
        """Each look, then the bytes of their mean traits and of all their headings."""
        return list(map(_with_traits, self.signatures.templates(people), people))

    def score(self, probes: Floats, templates: Array) -> Floats:
        width = 4 * _LEARNED // templates.itemsize
        ours, theirs = map(traits_and_headings, (probes, templates[:, -width:].copy().view("<f4")))
        traits, overlap = (unit_rows(a) @ b.T for a, b in zip(ours, theirs, strict=True))
        signature = self.signatures.score(probes[:, :-_LEARNED], templates[:, :-width])
        # From another angle the signature speaks neither for a person nor against them.
        trust = np.interp(overlap, (_LEAST_OVERLAP, _FULL_OVERLAP), (0, 1))
        signature = _NEUTRAL_SCORE + trust * (signature - _NEUTRAL_SCORE)
        return (self.share * signature + (1 - self.share) * traits).clip(-1, 1)


def _with_traits(looks: Array, person: Person) -> Array:
    headings = traits_and_headings(person.vectors)[1].max(axis=0)
    learned = np.concatenate([mean_traits(person), headings]).astype("<f4").view(looks.dtype)
    return np.hstack([looks, np.tile(learned, (len(looks), 1))])
