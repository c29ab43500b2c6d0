"""Best candidate, claim, decision. Galleries, the bag alarm and experiments all go through this."""

from collections.abc import Callable, Collection, Iterator, Sequence
from functools import lru_cache, partial
from typing import Self

import numpy as np
from attrs import frozen

from topogait.pipeline.pipeline import Pipeline
from topogait.protocols import FittedDecider
from topogait.recipes.recipe import Recipe
from topogait.recognition.embedding import embed, embed_probes, with_fitted_embedder
from topogait.recognition.matching import Templates, sample_of
from topogait.values.arrays import Floats
from topogait.values.signatures import Claim, Features, Person, Probe
from topogait.values.walks import Walk

PEOPLE_KEPT = 128
"""How many people's embedded walks stay in memory between probes."""


@frozen(eq=False)
class Decision:
    """What became of one probe.

    Attributes
    ----------
    scores : (people,) float
    claim : Claim
        That the probe is its best candidate.
    false_match_rate : float
        The least rate at which the claim is accepted.
    identity : str or None
        The candidate's name, if the decider's own rate allows it.
    """

    scores: Floats
    claim: Claim
    false_match_rate: float
    identity: str | None


@frozen(eq=False)
class Recogniser:
    """A fitted recipe and everyone's templates. `person` gives someone's walks, embedded."""

    recipe: Recipe
    templates: Templates
    person: Callable[[str], Person]

    @classmethod
    def fit(cls, recipe: Recipe, names: Collection[str], person: Callable[[str], Person]) -> Self:
        """Fit all that is not yet fitted, on the people that `person` gives by name."""
        if recipe.lacks_arrays("embedder"):
            recipe = with_fitted_embedder(recipe, sample_of(names, person))
        embedded = lru_cache(PEOPLE_KEPT)(partial(embedded_person, recipe, person))
        templates = Templates.fit(recipe.matcher, names, embedded)
        return cls(with_fitted_decider(recipe), templates, embedded)

    def scores(self, probes: Sequence[Probe]) -> Floats:
        """The (probes, people) scores, for ranking alone."""
        return self.templates.pooled_scores(embed_probes(self.recipe, probes))

    def claims(self, probes: Sequence[Probe]) -> Iterator[tuple[Floats, Claim]]:
        """Each probe's scores, and the claim that it is its best candidate."""
        templates, probes = self.templates, embed_probes(self.recipe, probes)
        for probe, scores in zip(probes, templates.pooled_scores(probes), strict=True):
            order = np.argsort(-scores, kind="stable")
            best, *runners_up = (self.person(templates.names[k]) for k in order[:3])
            own, rivals = float(scores[order[0]]), scores[order[1:]]
            yield scores, Claim(probe, best, own, rivals, templates.index.perfect_score, runners_up)

    def decide(self, probes: Sequence[Probe]) -> list[Decision]:
        """Name each probe's best candidate, or nobody."""
        decider, decisions = self.recipe.decider, []
        for scores, claim in self.claims(probes):
            rate = float(decider.evidence(claim))
            identity = claim.person.name if rate <= decider.false_match_rate else None
            decisions.append(Decision(scores, claim, rate, identity))
        return decisions


def embedded_person(recipe: Recipe, person: Callable[[str], Person], name: str) -> Person:
    """What `person` gives for `name`, through the recipe's embedder."""
    return Person(name, embed(recipe, person(name).walks))


def with_fitted_decider(recipe: Recipe) -> Recipe:
    """The recipe, with a decider that has measured its signatures if it needs to."""
    if not (isinstance(recipe.decider, FittedDecider) and recipe.lacks_arrays("decider")):
        return recipe
    pipeline = Pipeline(recipe)

    def describe(walk: Walk) -> Features:
        return embed(recipe, [pipeline.features(walk)])[0]

    return recipe.with_plugin("decider", recipe.decider.fit(describe))
