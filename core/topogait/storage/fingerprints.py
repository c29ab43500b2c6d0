"""Digests of all that made a cache: options, the files that they name, code and libraries."""

import json
import re
from collections.abc import Iterable
from functools import lru_cache
from hashlib import file_digest, sha256
from pathlib import Path
from typing import Any

import attrs

from topogait.errors import RecipeError
from topogait.pipeline import features
from topogait.pipeline.pipeline import Pipeline
from topogait.recipes.recipe import Recipe
from topogait.storage import code, packing
from topogait.values.fitted import Arrays

DESCRIBING = ("cycle", "aligner", "encoder", "augmenters", "seed")
"""The keys that decide what a walk's features are. The encoder brings its parts with it."""


@lru_cache(64)
def fingerprint(recipe: Recipe, keys: tuple[str, ...], modules: tuple[str, ...] = ()) -> str:
    """A digest of some of a recipe's stages, and of the core's `modules` that run them."""
    text = json.dumps([getattr(recipe, key) for key in keys], default=_content)
    # A default of 1 comes back from a stored recipe as 1.0.
    text = re.sub(r"(?<=\d)\.0\b", "", text)
    return sha256(repr([text, *map(code.module_digest, modules)]).encode()).hexdigest()


def features_fingerprint(recipe: Recipe, also: Iterable[str] = ()) -> str:
    """Changes when a walk's stored features may, or the stages that are `also` given."""
    stages = fingerprint(recipe, (*DESCRIBING, *also), (features.__name__, packing.__name__))
    # Only its own file: what it imports reads inputs, and cannot change a walk's features.
    return stages + code.file_digest(Pipeline)[:16]


def _content(value: Any) -> Any:
    if isinstance(value, Arrays):
        return value.digest
    if attrs.has(cls := type(value)):
        return [code.class_digest(cls), attrs.asdict(value, recurse=False)]
    if not isinstance(value, Path):
        return repr(value)
    if not value.is_file():
        raise RecipeError(f"{value}: the recipe needs this file, which is missing")
    with value.open("rb") as file:
        return file_digest(file, "sha256").hexdigest()
