"""A person is several looks, one for each heading or scene that they were enrolled in."""

import numpy as np

from topogait import Person
from topogait.values.arrays import Floats
from topogait.values.signatures import block_cosines

_MOST_LOOKS = 12
_ALIKE = 1.3  # walks are one look within so many times a walk's distance to its augmented versions
_OWN_SHARE = (
    0.35  # a look is mostly the person's mean, or it would attract all who share its heading
)


def looks_of(person: Person) -> Floats:
    """The (looks, d) templates. Walks that are all alike give their mean."""
    mean, first = person.examples.mean(axis=0), person.walks[0]
    if len(person.walks) == 1 or not len(first.augmented):
        return mean[None]  # type: ignore[no-any-return]
    reach = (
        _ALIKE * (1 - block_cosines(first.vector[None], first.augmented, first.block_sizes)).mean()
    )
    distances = 1 - block_cosines(person.vectors, person.vectors, first.block_sizes).mean(axis=-1)
    leaders = [int(distances.sum(axis=0).argmin())]
    while len(leaders) < _MOST_LOOKS and (gaps := distances[leaders].min(axis=0)).max() > reach:
        leaders.append(int(gaps.argmax()))
    nearest = distances[leaders].argmin(axis=0)
    groups = [
        [w for w, k in zip(person.walks, nearest, strict=True) if k == look]
        for look in set(nearest)
    ]
    own = np.stack([Person(person.name, walks).examples.mean(axis=0) for walks in groups])
    return mean + np.float32(_OWN_SHARE) * (own - mean)  # type: ignore[no-any-return]
