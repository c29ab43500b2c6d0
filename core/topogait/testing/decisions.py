"""Checks for the stages from signatures to answers."""

from collections.abc import Callable
from typing import Any

import numpy as np
from attrs import evolve

from topogait.experiments.evaluation import check_trial
from topogait.protocols import Classifier, Decider, Matcher, Splitter
from topogait.recognition.matching import Lineup
from topogait.storage import packing
from topogait.testing import samples
from topogait.testing.expectations import expect


def _lineup(matcher: Matcher, count: int = 3) -> Lineup:
    people = {person.name: person for person in samples.people(count)}
    return Lineup.fit(matcher, people, people.__getitem__)


def check_ranks_the_right_person_first(matcher: Matcher) -> None:
    """Higher scores are closer, and none is above the perfect score."""
    lineup = _lineup(matcher)
    scores = lineup.scores([samples.features(seed, 2) for seed in range(3)])
    expect(scores.argmax(axis=1).tolist() == [0, 1, 2], "must score the right person highest")
    expect(scores.max() <= lineup.index.perfect_score + 1e-4, "must not score above perfect_score")


def check_state_restores(matcher: Matcher) -> None:
    """A gallery saves the state as plain arrays, and scores with what it loads."""
    lineup, probes = _lineup(matcher), [samples.features(0, 2)]
    state = {
        name: packing.unpack(packing.pack([array]))[0] for name, array in lineup.index.state.items()
    }
    restored = evolve(lineup, index=matcher.restore(state))
    expect(
        np.allclose(lineup.scores(probes), restored.scores(probes)),
        "must score the same when restored",
    )


def check_works_from_one_walk(matcher: Matcher) -> None:
    """Every gallery starts with one."""
    person = evolve(samples.people(1)[0], walks=[samples.features(0, 0)])
    lineup = Lineup.fit(matcher, [person.name], lambda _: person)
    own, other = lineup.scores([samples.features(0, 2), samples.features(1, 2)])[:, 0]
    expect(own > other, "must score a person above a stranger in a gallery of one walk")


def check_accepts_only_the_leader(decider: Decider) -> None:
    """Someone's own walk is accepted for them, and not for another."""
    lineup, people = _lineup(samples.pipeline().recipe.matcher), samples.people()
    probe = samples.features(0, 0)
    (scores,) = lineup.scores([probe])
    expect(decider.accepts(lineup.claim(probe, scores, people[0])), "must accept an enrolled walk")
    expect(
        not decider.accepts(lineup.claim(probe, scores, people[1])),
        "must refuse it for someone else",
    )


def check_gives_a_fresh_classifier(classifier: Classifier) -> None:
    """Each fold needs its own, and it must learn a plain difference."""
    estimator = classifier.estimator(0)
    expect(estimator is not classifier.estimator(0), "must return a new estimator every time")
    classes = np.arange(40) % 2
    rows = np.random.default_rng(0).random((40, 5)) + 3 * np.eye(5)[classes]
    expect(
        (estimator.fit(rows, classes).predict(rows) == classes).all(),
        "must separate two far clusters",
    )


def check_keeps_probes_out_of_the_fit(splitter: Splitter) -> None:
    """No probe is enrolled, and no test person is learned from."""
    trials = list(splitter.split(samples.records(), 0))
    expect(trials, "must give at least one trial")
    for trial in trials:
        check_trial(trial)


def check_splits_are_seeded(splitter: Splitter) -> None:
    """A result must be repeatable."""
    first, second = (
        [[r.path for r in t.enrolled] for t in splitter.split(samples.records(), 1)]
        for _ in range(2)
    )
    expect(first == second, "must give the same trials for the same seed")


CHECKS: dict[str, list[Callable[[Any], None]]] = {
    "matcher": [
        check_ranks_the_right_person_first,
        check_state_restores,
        check_works_from_one_walk,
    ],
    "decider": [check_accepts_only_the_leader],
    "classifier": [check_gives_a_fresh_classifier],
    "protocol": [check_keeps_probes_out_of_the_fit, check_splits_are_seeded],
}
