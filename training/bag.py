"""Trains a bag model on synthetic people as ``activity.py`` does, and tries it on real ones.

    python training/bag.py DATA

It is not shipped: that would take 90 % on both CASIA-B and CASIA-C.
"""

from pathlib import Path

import numpy as np
from activity import train
from attrs import evolve
from drawing import arguments, signed

from topogait import Arrays, InputError, Pipeline
from topogait.synthetic.population import any_camera, observed, on_any_day, with_any_bag
from topogait_plugins.models.activity import described, logits

REAL = {
    "CASIA-B, side view": ("casia-b/0[0-6]?/nm-01/090", "casia-b/0[0-6]?/bg-01/090"),
    "CASIA-C": ("casia-c/*/fn0[01]", "casia-c/*/fb0[01]"),
}


def bags(walker, random):
    for has_bag in (0, 1) * 4:
        plain = evolve(on_any_day(walker, random), bag=None)
        camera = any_camera(random, random.choice([-90, 90]) + random.normal(0, 35))
        carrier = with_any_bag(plain, random) if has_bag else plain
        yield observed(carrier, camera, random, random.uniform(1.1, 2.2)), has_bag


def sees_a_bag(pipeline, arrays, path):
    try:
        row = described(pipeline, max(pipeline.walks(path), key=len))
    except InputError:
        return None
    return logits(arrays, row[None]).item() > 0


if __name__ == "__main__":
    parser = arguments(__doc__, people=750)
    parser.add_argument("data", type=Path)
    options, pipeline = parser.parse_args(), Pipeline()
    rows, _, classes = signed(bags, options, describe=described)
    arrays = Arrays.of(train(rows, classes))
    for name, patterns in REAL.items():
        right = [
            np.mean([sees_a_bag(pipeline, arrays, p) == truth for p in options.data.glob(pattern)])
            for truth, pattern in enumerate(patterns)
        ]
        print(f"{name}: {np.mean(right):.1%} balanced; none {right[0]:.1%}, bag {right[1]:.1%}")
