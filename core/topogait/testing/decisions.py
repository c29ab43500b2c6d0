"""Checks for the stages from signatures to answers."""

from collections.abc import Callable
from typing import Any

import numpy as np
from attrs import evolve

from topogait.experiments.plans import check_trial
from topogait.protocols import Classifier, Decider, Embedder, Matcher, Splitter
from topogait.recognition.deciding import Recogniser, with_fitted_decider
from topogait.recognition.matching import Templates
from topogait.storage import packing
from topogait.testing import samples
from topogait.testing.expectations import expect, expect_fit_in_arrays


def _templates(matcher: Matcher, count: int = 3) -> Templates:
    people = {person.name: person for person in samples.people(count)}
    return Templates.fit(matcher, people, people.__getitem__)


def check_ranks_the_right_person_first(matcher: Matcher) -> None:
    """Higher scores are closer, and none is above the perfect score."""
    templates = _templates(matcher)
    scores = templates.scores([samples.features(seed, 2) for seed in range(3)])
    expect(scores.argmax(axis=1).tolist() == [0, 1, 2], "must score the right person highest")
    expect(
        scores.max() <= templates.index.perfect_score + 1e-4, "must not score above perfect_score"
    )


def check_state_restores(matcher: Matcher) -> None:
    """A gallery saves the state as plain arrays, and scores with what it loads."""
    templates, probes = _templates(matcher), [samples.features(0, 2)]
    state = {
        name: packing.unpack(packing.pack([array]))[0]
        for name, array in templates.index.state.items()
    }
    restored = evolve(templates, index=matcher.restore(state))
    expect(
        np.allclose(templates.scores(probes), restored.scores(probes)),
        "must score the same when restored",
    )


def check_works_from_one_walk(matcher: Matcher) -> None:
    """Every gallery starts with one."""
    person = evolve(samples.people(1)[0], walks=[samples.features(0, 0)])
    templates = Templates.fit(matcher, [person.name], lambda _: person)
    own, other = templates.scores([samples.features(0, 2), samples.features(1, 2)])[:, 0]
    expect(own > other, "must score a person above a stranger in a gallery of one walk")


def _fitted(embedder: Embedder) -> Embedder:
    return embedder.fit(samples.people(7)[3:])


def check_embedder_keeps_its_fit(embedder: Embedder) -> None:
    """A gallery keeps only the options of type `Arrays`."""
    expect_fit_in_arrays(embedder, _fitted(embedder))


def check_embeds_each_row_by_itself(embedder: Embedder) -> None:
    """A probe's numbers must not depend on what it is batched with."""
    walks, embedder = [samples.features(seed, 2) for seed in range(3)], _fitted(embedder)
    (alone,), together = embedder.transform(walks[:1]), embedder.transform(walks)
    expect(len(together) == len(walks), "must give one walk for each")
    expect(len(alone.augmented) == len(walks[0].augmented), "must keep every row of a walk")
    expect(alone.block_sizes.sum() == len(alone.vector), "block_sizes must add up to a row")
    is_same = np.allclose(alone.vector, together[0].vector, atol=1e-4)
    expect(is_same, "must not depend on the other walks of a batch")
    expect(not np.allclose(alone.vector, together[1].vector), "must tell two walkers apart")


def check_evidence_is_a_rate(decider: Decider) -> None:
    """It is from 0 to 1, and lets an enrolled walk in before a stranger's."""
    people = {person.name: person for person in samples.people()}
    recogniser = Recogniser.fit(samples.with_plugin("decider", decider), people, people.__getitem__)
    own, stranger = recogniser.decide([[samples.features(0, 0)], [samples.features(5, 0)]])
    rates = own.false_match_rate, stranger.false_match_rate
    expect(all(0 <= rate <= 1 for rate in rates), "must give a rate from 0 to 1")
    expect(rates[0] <= rates[1], "must give a lower rate for stronger evidence")
    expect(own.identity == "0", "must accept an enrolled walk")


def check_decider_keeps_its_fit(decider: Decider) -> None:
    """A gallery keeps only the options of type `Arrays`."""
    expect_fit_in_arrays(
        decider, with_fitted_decider(samples.with_plugin("decider", decider)).decider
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
    "embedder": [check_embedder_keeps_its_fit, check_embeds_each_row_by_itself],
    "decider": [check_evidence_is_a_rate, check_decider_keeps_its_fit],
    "classifier": [check_gives_a_fresh_classifier],
    "protocol": [check_keeps_probes_out_of_the_fit, check_splits_are_seeded],
}
