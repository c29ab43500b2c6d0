"""A few synthetic walks, which show how any signature spreads people and one person's walks.

``python benchmarks/fit_decider.py`` draws them. They also stand in for a small gallery's rivals.
"""

from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path

import numpy as np

from topogait import NOMINAL_RATE_HZ, Arrays, Features, InputError, Person, RecipeError, Walk
from topogait_plugins.deciders.calibrated.measures import log_distances

FILE = Path(__file__).with_name("stand_ins.npz")


def measured(describe: Callable[[Walk], Features]) -> Arrays:
    """The stand-ins' signatures, and the log distances within and between them from the side."""
    walks, people = [], []
    for person, walk in _walks():
        with suppress(InputError):
            walks.append(describe(walk))
            people.append(person)
    everyone, owners = Person("", walks), np.array(people)
    pairs = np.triu(np.outer(owners >= 0, owners >= 0), 1)
    same = owners[:, None] == owners
    if not (pairs & same).any():
        raise RecipeError("the calibrated decider needs a recipe that takes walks of 2.4 s")
    distances = np.stack([log_distances(walk, everyone)[0, :, 0] for walk in walks])
    return Arrays.of(
        {
            "signatures": everyone.vectors,
            "within": distances[pairs & same].mean(),
            "between": distances[pairs & ~same].mean(),
        }
    )


def _walks() -> Iterator[tuple[int, Walk]]:
    """Each with its person's number, which is negative unless it is seen from the side."""
    with np.load(FILE) as file:
        people, boxes, bits = file["people"], file["boxes"], file["masks"]
    numbers = np.arange(bits.shape[1])
    for person, masks, own in zip(people, np.unpackbits(bits, axis=3), boxes, strict=True):
        yield person, Walk(masks.view(bool), own.astype(int), numbers, numbers / NOMINAL_RATE_HZ)
