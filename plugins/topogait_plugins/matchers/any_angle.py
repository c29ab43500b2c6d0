"""Joins the whitened signature, which is best from one angle, with traits that hold across them."""

from collections.abc import Sequence

import numpy as np
from attrs import evolve, field, frozen
from attrs.validators import ge, le

from topogait import Index, Person, State
from topogait.values.arrays import Array, Floats
from topogait.values.signatures import map_rows
from topogait_plugins.matchers.whitened import Whitened
from topogait_plugins.shared.blocks import ANY_ANGLE_SIZES, unit_rows

_TRAITS, _LEARNED = ANY_ANGLE_SIZES[0], sum(ANY_ANGLE_SIZES)
_LEAST_OVERLAP = 0.75  # of two guesses at a heading, when they are about 18 degrees apart
_NEUTRAL_SCORE = 0.2  # what the whitened signature usually gives the best of the wrong people


@frozen
class AnyAngleMatcher(Whitened):
    """As ``whitened``, joined with the embedder ``any-angle``, which alone counts across angles.

    Parameters
    ----------
    signature_share
        The whitened signature's part in the score, for someone enrolled at the probe's heading.
    """

    signature_share: float = field(default=0.6, validator=[ge(0), le(1)])

    def fit(self, people: Sequence[Person]) -> Index:
        if tuple(people[0].walks[0].block_sizes[-2:]) != ANY_ANGLE_SIZES:
            return super().fit(people)  # the recipe runs without the embedder
        index = super().fit([_signatures_of(person) for person in people])
        return _JoinedIndex(index, self.signature_share)

    def restore(self, state: State) -> Index:
        index = super().restore(state)
        return _JoinedIndex(index, float(state["share"])) if "share" in state else index


@frozen(eq=False)
class _JoinedIndex:
    whitened: Index
    share: float
    perfect_score = 1.0

    @property
    def state(self) -> State:
        return {**self.whitened.state, "share": np.array(self.share)}

    def template(self, person: Person) -> Array:
        """Each whitened look, then the bytes of their mean traits and of all their headings."""
        looks = np.atleast_2d(self.whitened.template(_signatures_of(person)))
        traits = unit_rows(person.examples[:, -_LEARNED:][:, :_TRAITS].mean(axis=0))
        headings = person.vectors[:, -_LEARNED:][:, _TRAITS:].max(axis=0)
        learned = np.concatenate([traits, headings]).astype("<f4").view(looks.dtype)
        return np.hstack([looks, np.tile(learned, (len(looks), 1))])

    def score(self, probes: Floats, templates: Array) -> Floats:
        width = 4 * _LEARNED // templates.itemsize
        ours = np.hsplit(probes[:, -_LEARNED:], [_TRAITS])
        theirs = np.hsplit(templates[:, -width:].copy().view("<f4"), [_TRAITS])
        traits, overlap = (unit_rows(a) @ b.T for a, b in zip(ours, theirs, strict=True))
        signature = self.whitened.score(probes[:, :-_LEARNED], templates[:, :-width])
        # From another angle the signature speaks neither for a person nor against them.
        trust = ((overlap - _LEAST_OVERLAP) / (1 - _LEAST_OVERLAP)).clip(0, 1)
        signature = _NEUTRAL_SCORE + trust * (signature - _NEUTRAL_SCORE)
        return (self.share * signature + (1 - self.share) * traits).clip(-1, 1)  # type: ignore[no-any-return]


def _signatures_of(person: Person) -> Person:
    """The person without the learned blocks."""
    sizes, weights = person.walks[0].block_sizes[:-2], person.walks[0].block_weights[:-2]
    walks = map_rows(person.walks, lambda rows: rows[:, :-_LEARNED], [*sizes], [*weights])
    return evolve(person, walks=walks)
