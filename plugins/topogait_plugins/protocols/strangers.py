"""Takes people as members and as strangers in turn."""

from collections.abc import Iterator, Sequence

import numpy as np

from topogait import InputError


def members_in_turn(people: Sequence[str], size: int, seed: int) -> Iterator[set[str]]:
    """Galleries of `size` people, so that everyone is a member and a stranger at least once."""
    if not 0 < size < len(people):
        raise InputError(f"a gallery of {size} of {len(people)} people lacks members or strangers")
    ring = np.random.default_rng(seed).permutation(sorted(people)).tolist() * 2
    step = min(size, len(people) - size)
    for start in range(0, len(people), step):
        yield set(ring[start : start + size])
