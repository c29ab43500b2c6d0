"""The papers' matchers: block by block against the mean of each person's walks."""

from collections.abc import Sequence
from typing import ClassVar

import numpy as np
from attrs import field, frozen
from attrs.validators import deep_iterable, ge

from topogait import Index, Person, State
from topogait.values.arrays import Array, Floats
from topogait.values.signatures import block_cosines
from topogait_plugins.shared.blocks import block_weights


@frozen
class CosineSum:
    """Sum the cosines between the blocks of a probe and of a mean template (the barcode paper).

    Parameters
    ----------
    weights
        One for each block. By default the vectoriser's own, which for most are all 1.
    """

    weights: tuple[float, ...] = field(default=(), validator=deep_iterable(ge(0)))
    _sums_angles: ClassVar[bool] = False

    def fit(self, people: Sequence[Person]) -> Index:
        walk = people[0].walks[0]
        return self.restore(
            {"sizes": walk.block_sizes, "weights": block_weights(self.weights, walk)}
        )

    def restore(self, state: State) -> Index:
        return _BlockIndex(state, self._sums_angles)


@frozen
class AngleSum(CosineSum):
    """Sum the angles between the blocks, negated so that higher is closer (the Betti paper).

    Parameters
    ----------
    weights
        One for each block. By default the vectoriser's own, which for most are all 1.
    """

    _sums_angles: ClassVar[bool] = True


@frozen(eq=False)
class _BlockIndex:
    state: State
    sums_angles: bool

    @property
    def perfect_score(self) -> float:
        return 0.0 if self.sums_angles else float(self.state["weights"].sum())

    def template(self, person: Person) -> Array:
        return person.examples.mean(axis=0)  # type: ignore[no-any-return]

    def score(self, probes: Floats, templates: Array) -> Floats:
        cosines = block_cosines(probes, templates, self.state["sizes"])
        return (-np.arccos(cosines) if self.sums_angles else cosines) @ self.state["weights"]
