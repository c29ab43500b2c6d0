"""A decision at a chosen false-match rate, for any signature and any gallery."""

import json
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Self

import numpy as np
from attrs import evolve, field, frozen
from attrs.validators import ge, le

from topogait import Arrays, Claim, Features, RecipeError, Walk
from topogait_plugins.deciders.calibrated import stand_ins
from topogait_plugins.deciders.calibrated.measures import measure
from topogait_plugins.deciders.calibrated.weighing import Weighing, rate_of, strength
from topogait_plugins.shared.blocks import has_traits

SETTINGS = Path(__file__).with_name("settings.json")
_LEAST_RATE = 1e-6
_SAME_WALK = -5  # only an enrolled walk itself comes this near, and the trials hold none


@frozen
class Calibrated:
    """Name someone only on evidence that strangers rarely match, in any kind of trial.

    Parameters
    ----------
    false_match_rate
        The share of strangers' walks that may be given an enrolled person's name.
    margin
        How much more strength a claim needs if the signature is not the default one with its
        embedder. Recipes that the decider was fitted on set 0.
    stand_ins
        What the recipe's signature makes of some synthetic walks. It is measured by itself.
    """

    false_match_rate: float = field(default=0.02, validator=[ge(_LEAST_RATE), le(0.5)])
    margin: float = field(default=1.25, validator=ge(0))
    stand_ins: Arrays | None = None

    def fit(self, describe: Callable[[Walk], Features]) -> Self:
        return evolve(self, stand_ins=stand_ins.measured(describe))

    def evidence(self, claim: Claim) -> float:
        if self.stand_ins is None:
            raise RecipeError("decider calibrated has not been fitted")
        measured = measure(claim, self.stand_ins)
        if measured.near < _SAME_WALK and not measured.rival_near < _SAME_WALK:
            return _LEAST_RATE
        is_default = has_traits(claim.probe[0])
        weighing = _weighings()["with traits" if is_default else "any signature"]
        strengths = strength(np.array([measured]), weighing) - (0 if is_default else self.margin)
        return float(rate_of(strengths, weighing)[0])


@cache
def _weighings() -> dict[str, Weighing]:
    return dict(json.loads(SETTINGS.read_bytes()))
