"""How well the traits from ``any_angle.py`` name CASIA-B's tuning people across views, alone.

    python training/across_views.py CASIA_B_FOLDER WEIGHTS.npz...

The folder holds ``001/nm-01/018.npz`` and the like. People are enrolled from nm-01 to 04 at one
view, and met in nm-05, bg-01 and cl-01 at the other ten.
"""

import json
import sys
from functools import cache
from pathlib import Path

import numpy as np

from topogait import Arrays, InputError, Pipeline
from topogait_plugins.shared.band_network import outputs
from topogait_plugins.shared.blocks import unit_rows

PEOPLE = [number for number in range(1, 75) if number != 5]
VIEWS, ENROLLED_VIEWS = range(0, 181, 18), (0, 36, 90, 126, 162)


@cache
def pipeline_of(stages):
    return Pipeline(json.loads(stages))


@cache
def signature(stages, path):
    try:
        return pipeline_of(stages).signatures(path)[0].vector
    except InputError:
        return None


def first_rates(folder, weights):
    """Per cent of normal, bag and coat walks whose person comes first. A refused one is a miss."""

    @cache
    def traits(person, walk, view):
        path = folder / f"{person:03d}/{walk}/{view:03d}.npz"
        row = signature(json.dumps(weights.made_with), path)
        return None if row is None else unit_rows(outputs(weights, row[None])[0][0])

    hits = {"nm-05": [], "bg-01": [], "cl-01": []}
    for enrolled in ENROLLED_VIEWS:
        walks = {p: [traits(p, f"nm-0{k}", enrolled) for k in range(1, 5)] for p in PEOPLE}
        usable = {p: [row for row in rows if row is not None] for p, rows in walks.items()}
        people = [person for person in PEOPLE if usable[person]]
        templates = unit_rows(np.array([np.mean(usable[person], axis=0) for person in people]))
        for walk, found in hits.items():
            probes = [(p, traits(p, walk, v)) for p in people for v in VIEWS if v != enrolled]
            found += [x is not None and people[(templates @ x).argmax()] == p for p, x in probes]
    return [100 * np.mean(found) for found in hits.values()]


if __name__ == "__main__":
    for name in sys.argv[2:]:
        rates = first_rates(Path(sys.argv[1]), Arrays(Path(name)))
        print(f"{name}: " + " / ".join(f"{rate:.1f}" for rate in rates))
