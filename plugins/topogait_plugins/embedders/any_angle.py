"""What a walk says of a person from any angle, as learned from synthetic people."""

from collections.abc import Iterable, Sequence
from typing import Self

import numpy as np
from attrs import field, frozen

from topogait import Arrays, Features, Person
from topogait.values.arrays import Floats
from topogait.values.signatures import map_rows
from topogait_plugins.shared import band_network
from topogait_plugins.shared.blocks import ANY_ANGLE_SIZES, unit_rows


@frozen
class AnyAngle:
    """Append traits that hold across angles, and the heading, as learned from synthetic people."""

    weights: Arrays = field(init=False, default=band_network.SHIPPED)

    def fit(self, people: Iterable[Person]) -> Self:
        return self

    def transform(self, walks: Sequence[Features]) -> list[Features]:
        sizes = [*walks[0].block_sizes, *ANY_ANGLE_SIZES]
        # The matcher `whitened` reads these; the weight 0 lets others pass over them.
        return map_rows(walks, self._appended, sizes, [*walks[0].block_weights, 0, 0])

    def _appended(self, rows: Floats) -> Floats:
        traits, logits = band_network.outputs(self.weights, rows)
        return np.hstack([rows, unit_rows(traits), band_network.headings(logits)])
