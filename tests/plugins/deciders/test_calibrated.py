"""The false-match promise, on seeded synthetic people whom the decider was not fitted on."""

from functools import cache

import numpy as np
import pytest

from topogait import Person, Pipeline
from topogait.recognition.deciding import Recogniser, with_fitted_decider
from topogait.synthetic.camera import Camera
from topogait.synthetic.population import observed
from topogait.synthetic.walker import Walker

PEOPLE = range(700, 760)
KINDS = {
    "one walk": ([(90, "")], (90, "")),
    "varied clothes": ([(90, ""), (90, "coat"), (90, "bag")], (90, "")),
    "two headings": ([(90, ""), (0, "")], (0, "")),
    "another heading": ([(90, "")], (45, "")),
}


@cache
def fitted(recipe):
    return with_fitted_decider(Pipeline(recipe).recipe)


@cache
def features(recipe, seed, heading_deg, worn, is_enrolled):
    random = np.random.default_rng([seed, heading_deg, len(worn), is_enrolled])
    walker = Walker.from_seed(seed, **({worn: True} if worn else {}))
    walk = observed(walker, Camera(heading_deg, 4, 4), random)
    return Pipeline(fitted(recipe)).features(walk, augment=is_enrolled)


def decisions(recipe, kind, size):
    """Whether each is of a member, and what became of it, over galleries from the first twelve."""
    enrolled, met = KINDS[kind]
    for start in range(0, 12, size):
        members = {
            str(seed): Person(str(seed), [features(recipe, seed, *each, True) for each in enrolled])
            for seed in PEOPLE[start : start + size]
        }
        recogniser = Recogniser.fit(fitted(recipe), members, members.__getitem__)
        probes = [[features(recipe, seed, *met, False)] for seed in PEOPLE]
        for seed, decision in zip(PEOPLE, recogniser.decide(probes), strict=True):
            yield str(seed) in members, str(seed), decision


@pytest.mark.parametrize(
    ("recipe", "kind"), [*(("default", kind) for kind in KINDS), ("gei", "one walk")]
)
def test_strangers_are_named_no_more_than_is_promised(recipe, kind):
    found = [each for size in (1, 3, 12) for each in decisions(recipe, kind, size)]
    rates = np.array(
        [decision.false_match_rate for is_member, _, decision in found if not is_member]
    )
    for promised in (0.002, 0.02, 0.1):
        assert np.mean(rates <= promised) <= promised
    # Naming nobody would keep the promise too. From the front, people differ least.
    if kind != "another heading":
        named = np.mean([d.identity == name for is_member, name, d in found if is_member])
        assert named > (0.2 if kind == "two headings" else 0.4)
