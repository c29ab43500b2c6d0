"""A recipe as a file keeps it: as plain data, beside its own copies of any arrays."""

import json
from contextlib import suppress
from typing import Any

import numpy as np

from topogait.errors import RecipeError
from topogait.recipes.recipe import Recipe
from topogait.storage.fingerprints import DESCRIBING, fingerprint
from topogait.storage.tables import Tables
from topogait.values.fitted import Arrays

_EXPERIMENT = ("data", "protocol", "sweep")


def keep(tables: Tables, recipe: Recipe) -> None:
    """Make `recipe` the file's own."""
    given = {name: arrays for name, arrays in recipe.arrays.items() if arrays}
    document = {key: value for key, value in recipe.document.items() if key not in _EXPERIMENT}
    for key, _, option in (name.partition(".") for name in given):
        document[key] = {**document[key], option: None}
    tables.set_arrays(given)
    tables.set_meta("recipe", json.dumps(document))
    tables.set_meta("arrays", " ".join(arrays.digest for arrays in given.values()))


def document(tables: Tables) -> dict[str, Any]:
    """The file's recipe, unchecked."""
    try:
        return dict(json.loads(tables.meta("recipe")))
    except (ValueError, TypeError) as error:
        raise RecipeError("recipe is damaged") from error


def with_own_segmenter(tables: Tables, recipe: Recipe) -> Recipe:
    """`recipe`, with the segmenter that made the file's silhouettes, if that is still installed."""
    own = document(tables)["segmenter"]
    with suppress(RecipeError):
        return Recipe.load({**recipe.document, "segmenter": own}, registry=recipe.registry)
    return recipe


def with_own_arrays(tables: Tables, recipe: Recipe) -> Recipe:
    """`recipe`, with the file's arrays wherever it has the same plugin and names no others."""
    stored, unfitted = document(tables), {}
    for name, arrays in tables.arrays().items():
        key = name.partition(".")[0]
        is_same = (recipe.document[key] or {}).get("use") == stored[key]["use"]
        if is_same and recipe.arrays.get(name) is None:
            unfitted[name] = arrays
    return recipe.with_arrays(unfitted)


def cache_arrays(tables: Tables, recipe: Recipe, key: str) -> None:
    """Keep what a stage has just been fitted to."""
    fitted = {name: a for name, a in recipe.arrays.items() if a and name.startswith(f"{key}.")}
    contents = {name: np.frombuffer(a.content, np.uint8) for name, a in fitted.items()}
    tables.caches.set_fitted(key, contents)


def with_cached_arrays(tables: Tables, recipe: Recipe) -> Recipe:
    """`recipe`, with what `cache_arrays` kept for its unfitted stages."""
    for key in {name.partition(".")[0] for name, arrays in recipe.arrays.items() if not arrays}:
        cached = tables.caches.fitted(key) or {}
        names = cached.keys() & recipe.arrays.keys()
        recipe = recipe.with_arrays({name: Arrays(cached[name].tobytes()) for name in names})
    return recipe


def changes(own: Recipe, asked: Recipe, fixed: tuple[str, ...]) -> tuple[dict[str, Any], list[str]]:
    """The keys that `asked` changes for one call, and those that only a rebuild may change."""
    kept = {*DESCRIBING, *own.signature_stages, *fixed}
    differing = [
        key
        for key in own.document
        if key not in (*_EXPERIMENT, "description") and asked.document[key] != own.document[key]
    ]
    refused = [
        key
        for key in differing
        if key in kept and fingerprint(asked, (key,)) != fingerprint(own, (key,))
    ]
    return {key: asked.document[key] for key in differing if key not in kept}, refused
