"""The barcode paper's alarm: someone seen with a bag is later seen without it."""

from collections.abc import Mapping

import numpy as np
from attrs import Factory, define, frozen

from topogait.pipeline.pipeline import Pipeline
from topogait.recognition.deciding import Recogniser
from topogait.recognition.outlines import COLUMNS, outlines
from topogait.values.arrays import Floats
from topogait.values.signatures import Person
from topogait.values.walks import Walk

_SURE = 0.7
_MOST_CARRIERS = 50
# In 64ths of the height.
_STEADY_ROWS, _BAG_ROWS = np.r_[0:7, 52:60], slice(14, 56)
_COLLAR_ROWS, _TRUNK_ROWS = slice(9, 14), slice(10, 28)
_LEAST_BULGE, _MOST_PADDING = 2.0, 0.2


@frozen
class Carrier:
    """Someone who was last seen with a bag."""

    track: int
    time_s: float
    identity: str | None
    person: Person
    sides: Floats


@define
class BagWatch:
    """Remembers who carried a bag, in memory only: by name if they have one, else by their gait."""

    pipeline: Pipeline
    _carriers: dict[str, Carrier] = Factory(dict)

    def observe(
        self, track: int, identity: str | None, walk: Walk, probabilities: Mapping[str, float]
    ) -> Carrier | None:
        """Note one model's view of a walk, and return the earlier sighting if a bag has gone."""
        plain = self.pipeline.recipe.registry.labels
        words = {label: plain.get(label.casefold(), label.casefold()) for label in probabilities}
        chances = [chance for label, chance in probabilities.items() if words[label] == "bag"]
        if not chances or 1 - _SURE < sum(chances) < _SURE:
            return None
        self.pipeline = self.pipeline.fit([walk])
        earlier = self._carriers.pop(self._recognise(track, identity, walk), None)
        if sum(chances) < _SURE:
            return earlier if earlier and _has_lost_a_bulge(earlier.sides, _sides(walk)) else None
        person = Person(str(track), self.pipeline.stretches(walk, augment=True))
        self._carriers[person.name] = Carrier(
            track, float(walk.times_s[-1]), identity, person, _sides(walk)
        )
        if len(self._carriers) > _MOST_CARRIERS:
            del self._carriers[next(iter(self._carriers))]
        return None

    def _recognise(self, track: int, identity: str | None, walk: Walk) -> str:
        for key, carrier in self._carriers.items():
            if carrier.track == track or (identity and carrier.identity == identity):
                return key
        people = {
            key: c.person for key, c in self._carriers.items() if not (identity and c.identity)
        }
        if not people:
            return ""
        recogniser = Recogniser.fit(self.pipeline.recipe, people, people.__getitem__)
        self.pipeline = self.pipeline.with_recipe(recogniser.recipe)  # so it is fitted only once
        (decision,) = recogniser.decide([self.pipeline.stretches(walk)])
        return decision.identity or ""


def _sides(walk: Walk) -> Floats:
    """The (2, 64) mean widths to the left and the right of the line through head and feet."""
    mean, columns = (
        outlines(max(walk.split(), key=len, default=walk)).mean(axis=0),
        np.arange(COLUMNS),
    )
    middle = np.average(columns + 0.5, weights=mean[_STEADY_ROWS].sum(axis=0) + 1e-6)
    is_left = np.clip(middle - columns, 0, 1)
    return np.stack([mean @ is_left, mean @ (1 - is_left)])


def _has_lost_a_bulge(before: Floats, now: Floats) -> bool:
    """A bag is one bulge, while a coat, which models often take for one, pads all round."""
    lost = min(before - now, before - now[::-1], key=lambda change: np.abs(change).sum())
    side = int(lost[:, _BAG_ROWS].max(axis=1).argmax())
    bulge = lost[side, _BAG_ROWS].max()
    padding = (
        np.abs(lost[1 - side, _TRUNK_ROWS]).mean() + np.abs(lost[side, _COLLAR_ROWS]).mean() / 2
    )
    return bool(bulge > _LEAST_BULGE and padding < _MOST_PADDING * bulge)
