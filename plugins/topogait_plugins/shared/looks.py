"""A person is several looks, one for each heading or scene that they were enrolled in."""

import numpy as np

from topogait import Person
from topogait.values.arrays import Floats
from topogait_plugins.shared.blocks import signature_block_count
from topogait_plugins.shared.cosines import bounds_of, cosines_within

_MOST_LOOKS = 12
_ALIKE = 1.3  # walks are one look within so many times a walk's distance to its augmented versions
# A look is mostly the person's mean, or it would attract all who share its heading.
_OWN_SHARE = 0.35


def looks_of(person: Person) -> Floats:
    """The (looks, d) templates. Walks that are all alike give their mean."""
    mean, first = person.kept_examples.mean(axis=0), person.walks[0]
    if len(person.walks) == 1 or not len(first.augmented):
        return mean[None]  # type: ignore[no-any-return]
    bounds, vectors = bounds_of(first)[: signature_block_count(first)], person.vectors
    reach = _ALIKE * (1 - cosines_within(vectors[:1], first.augmented, bounds)).mean()
    distances = 1 - cosines_within(vectors, vectors, bounds).mean(axis=-1)
    leaders = [int(distances.sum(axis=0).argmin())]
    while len(leaders) < _MOST_LOOKS and (gaps := distances[leaders].min(axis=0)).max() > reach:
        leaders.append(int(gaps.argmax()))
    if len(leaders) == 1:
        return mean[None]  # type: ignore[no-any-return]
    nearest = distances[leaders].argmin(axis=0)
    groups = [
        [w for w, k in zip(person.walks, nearest, strict=True) if k == look]
        for look in set(nearest)
    ]
    own = np.stack([Person(person.name, walks).examples.mean(axis=0) for walks in groups])
    return mean + np.float32(_OWN_SHARE) * (own - mean)  # type: ignore[no-any-return]
