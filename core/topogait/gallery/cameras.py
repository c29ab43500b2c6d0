"""A camera has a mean signature. Taking it off, and putting the gallery's on, needs no names."""

import json
from collections.abc import Sequence

import numpy as np
from attrs import evolve

from topogait.errors import InputError, StoreError, UsageError
from topogait.recipes.recipe import Recipe
from topogait.recipes.suiting import differing_stage
from topogait.storage.packing import DamageError
from topogait.storage.tables import Tables
from topogait.values.arrays import Floats
from topogait.values.names import name_key
from topogait.values.signatures import Probe

FEWEST_WALKS = 4
"""The mean of fewer would be some passer-by's own signature."""


def adapt(tables: Tables, recipe: Recipe, name: str, walks: Sequence[Probe]) -> None:
    """Keep the mean of passers-by's walks as the camera's, in place of any earlier one."""
    if len(walks) < FEWEST_WALKS:
        raise InputError(
            f"adapting needs at least {FEWEST_WALKS} walks of several people, not {len(walks)}"
        )
    vector = np.mean([stretch.vector for walk in walks for stretch in walk], axis=0)
    tables.set_camera(
        _stored(tables, name) or name, _made_with(recipe), [vector, np.array(len(walks))]
    )


def mean(tables: Tables, recipe: Recipe, typed: str) -> Floats:
    """The mean signature of a camera that was adapted."""
    if (name := _stored(tables, typed)) is None:
        known = ", ".join(tables.cameras()) or "none yet"
        raise UsageError(f"no camera is named {typed!r}; 'topogait adapt' has learned {known}")
    stages, fitted = json.loads(tables.cameras()[name])
    if differing_stage(stages, recipe) or fitted != _fitted(recipe):
        raise StoreError(f"the camera {name!r} was learned with another signature; adapt it again")
    try:
        return tables.camera(name)[0]
    except DamageError as error:
        raise StoreError(f"the camera {name!r} is damaged; adapt it again") from error


def shifted(probe: Probe, camera: Floats, gallery: Floats, people: int) -> Probe:
    """A probe from a camera with one mean, as if it had passed the gallery's, which has another."""
    # A few people's mean is largely themselves, and would draw every stranger toward them.
    offset = (gallery - camera) * np.float32(1 - 1 / people)
    return [evolve(stretch, orientations=stretch.orientations + offset) for stretch in probe]


def _stored(tables: Tables, typed: str) -> str | None:
    return next((name for name in tables.cameras() if name_key(name) == name_key(typed)), None)


def _made_with(recipe: Recipe) -> str:
    return json.dumps([recipe.signature_stages, _fitted(recipe)])


def _fitted(recipe: Recipe) -> list[str]:
    return [a.digest for name, a in recipe.arrays.items() if a and name.startswith("vectoriser.")]
