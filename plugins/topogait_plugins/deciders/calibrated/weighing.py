"""From measures to the strength of a claim, and from that to a false-match rate.

A strength is a weighted sum of terms, plus a few soft switches on other such sums. The switches
let nearness count on the same day, and the lead in another scene.
"""

from collections.abc import Mapping, Sequence
from typing import TypedDict

import numpy as np

from topogait.values.arrays import Floats
from topogait_plugins.deciders.calibrated.measures import Measures


class Weighing(TypedDict):
    """Fitted coefficients, and rising pairs of a strength and the rate that it stands for."""

    direct: Mapping[str, float]
    switches: Sequence[tuple[float, Mapping[str, float]]]
    rates: Sequence[tuple[float, float]]


def terms(measures: Floats) -> dict[str, Floats]:
    """What is weighed of (n, measures) rows, each held to the range that it was fitted on."""
    m = Measures._make(measures.T)
    quality = m.separation / 1.25
    bounded = {
        "one": (quality, 1, 1),
        "near": (m.near + 0.8, -2, 2),
        "half": (m.half - m.near + 0.5, -1, 0.5),
        "stand-in near": (m.stand_in_near - m.near - 0.5, -1, 2),
        "stand-in spread": (m.stand_in_spread, -1, 1),
        "has second": (1.0 * np.isfinite(m.own_spread), 0, 1),
        "own spread": (m.own_spread + 1, -1, 0.7),
        "has rivals": (1.0 * np.isfinite(m.lead), 0, 1),
        "rival near": (m.rival_near - m.near, -1, 2),
        "rival half": (m.rival_half - m.half, -1, 2),
        "rival spread": (m.rival_spread, -1.5, 1.5),
        "traits": (3 * m.traits - 1.8, -2, 1.2),
        "lead in traits": (3 * (m.traits - m.rival_traits), -1, 2),
        "heading": (3 * (m.heading - 1), -1.5, 0),
        "lead": (2 * m.lead, 0, 3),
        "log lead": (np.log(m.lead + 0.05) + 1.5, -1.5, 2),
        "standing": (2 * m.standing, 0, 3),
        "rival deviation": (4 * m.rival_deviation, 0, 2),
        "people": (m.people / 3, 0, 2),
        "walks": (m.walks, 0, 2.5),
        "frames": (m.frames - 4, -1, 1.5),
        "stretches": (m.stretches, 0, 2),
        "quality": (2 * quality - 2, -1.5, 1),
        "swing": (15 * m.swing - 1.5, -1.5, 0),
    }
    rows, lows, highs = zip(*bounded.values(), strict=True)
    held = np.clip(np.transpose(rows), lows, highs)
    return dict(zip(bounded, np.where(np.isnan(held), 0, held).T, strict=True))


def strength(measures: Floats, weighing: Weighing) -> Floats:
    """The (n,) strengths of claims."""
    values = terms(measures)
    gains = [gain for gain, _ in weighing["switches"]]
    sums = [weighing["direct"], *(weights for _, weights in weighing["switches"])]
    weights = np.array([[each.get(name, 0.0) for name in values] for each in sums])
    direct, *switched = weights @ np.array(list(values.values()))
    return direct + np.dot(gains, np.tanh(switched))  # type: ignore[no-any-return]


def rate_of(strengths: Floats, weighing: Weighing) -> Floats:
    """The (n,) false-match rates that strengths stand for."""
    knots, rates = np.transpose(weighing["rates"])
    return np.exp(np.interp(strengths, knots, np.log(rates), left=0))
