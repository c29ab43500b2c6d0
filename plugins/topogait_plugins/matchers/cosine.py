"""Plain cosine."""

from collections.abc import Sequence

from attrs import field, frozen
from attrs.validators import deep_iterable, ge

from topogait import Index, Person, State
from topogait.values.arrays import Array, Floats
from topogait_plugins.shared.blocks import number_weights, unit_rows


@frozen
class Cosine:
    """The cosine between a whole signature and a person's mean. It learns nothing.

    Parameters
    ----------
    weights
        One for each block. By default the vectoriser's own, which for most are all 1.
    """

    weights: tuple[float, ...] = field(default=(), validator=deep_iterable(ge(0)))

    def fit(self, people: Sequence[Person]) -> Index:
        return self.restore({"scales": number_weights(self.weights, people[0].walks[0])})

    def restore(self, state: State) -> Index:
        return _CosineIndex(state)


@frozen(eq=False)
class _CosineIndex:
    state: State
    perfect_score = 1.0

    def template(self, person: Person) -> Array:
        return unit_rows(person.examples.mean(axis=0) * self.state["scales"])

    def score(self, probes: Floats, templates: Array) -> Floats:
        return unit_rows(probes * self.state["scales"]) @ templates.T
