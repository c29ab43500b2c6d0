"""Fits a recipe's embedder, and puts it ahead of whatever reads signatures."""

import logging
from collections.abc import Iterable, Sequence
from functools import cache, lru_cache
from itertools import islice

import attrs

from topogait.errors import RecipeError
from topogait.protocols import Embedder, TrainableMatcher
from topogait.recipes.recipe import Recipe
from topogait.recipes.suiting import differing_stage
from topogait.values.fitted import Arrays
from topogait.values.signatures import Features, Person, Probe

_log = logging.getLogger(__name__)


def embed(recipe: Recipe, walks: Sequence[Features]) -> list[Features]:
    """The walks as the matcher, the decider and the classifier see them."""
    embedder = embedder_of(recipe)
    return embedder.transform(walks) if embedder and walks else list(walks)


def embed_probes(recipe: Recipe, probes: Sequence[Probe]) -> list[Probe]:
    """`embed` the stretches of many probes together."""
    stretches = iter(embed(recipe, [stretch for probe in probes for stretch in probe]))
    return [list(islice(stretches, len(probe))) for probe in probes]


def is_trainable(recipe: Recipe) -> bool:
    """Whether the matcher or the embedder can learn from training people."""
    has_arrays = any(name.startswith("embedder.") for name in recipe.arrays)
    return has_arrays or isinstance(recipe.matcher, TrainableMatcher)


def trainable_key(recipe: Recipe) -> str:
    """The stage that learns from training people."""
    if not is_trainable(recipe):
        raise RecipeError(
            "this recipe cannot learn from other people; start from 'trained', or name an embedder"
        )
    return "matcher" if isinstance(recipe.matcher, TrainableMatcher) else "embedder"


def trained(recipe: Recipe, people: Iterable[Person]) -> Recipe:
    """The recipe, with its trainable stage fitted on people who will not be enrolled."""
    key = trainable_key(recipe)
    stage = getattr(recipe, key)
    return recipe.with_plugin(key, stage.train(people) if key == "matcher" else stage.fit(people))


def with_fitted_embedder(recipe: Recipe, enrolled: Iterable[Person]) -> Recipe:
    """The recipe, with an embedder that has had no training fitted on the enrolled people."""
    embedder = embedder_of(recipe)
    if embedder is None or not recipe.lacks_arrays("embedder"):
        return recipe
    return recipe.with_plugin("embedder", embedder.fit(enrolled))


@lru_cache(16)
def embedder_of(recipe: Recipe) -> Embedder | None:
    """The embedder, unless it ships with arrays for another signature than the recipe's."""
    if recipe.embedder is None or isinstance(recipe.matcher, TrainableMatcher):
        return None
    for value in attrs.astuple(recipe.embedder, recurse=False):  # type: ignore[arg-type]
        if isinstance(value, Arrays) and (stage := differing_stage(value.made_with, recipe)):
            _say_once(recipe.document["embedder"]["use"], stage)
            return None
    return recipe.embedder


@cache
def _say_once(name: str, stage: str) -> None:
    _log.warning("The embedder %s was trained with another %s; running without it.", name, stage)
