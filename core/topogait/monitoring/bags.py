"""The barcode paper's alarm: someone seen with a bag is later seen without it."""

from collections.abc import Mapping

from attrs import Factory, define, frozen

from topogait.pipeline.pipeline import Pipeline
from topogait.recognition.deciding import Recogniser
from topogait.values.signatures import Person
from topogait.values.walks import Walk

_SURE = 0.7
_MOST_CARRIERS = 50


@frozen
class Carrier:
    """Someone who was last seen with a bag."""

    track: int
    time_s: float
    identity: str | None
    person: Person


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
            return earlier
        person = Person(str(track), self.pipeline.stretches(walk, augment=True))
        self._carriers[person.name] = Carrier(track, float(walk.times_s[-1]), identity, person)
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
