"""What a gallery and a model have in common: a store, and a recipe that must agree with it."""

import json
import logging
import os
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path
from typing import ClassVar

from topogait.errors import RecipeError, StoreError
from topogait.io.discovery import PathLike
from topogait.pipeline.pipeline import Pipeline, RecipeLike
from topogait.recipes.layers import Overrides
from topogait.recipes.recipe import DESCRIBING, Recipe
from topogait.registry.registry import Registry
from topogait.storage.database import get_meta
from topogait.storage.store import Store

_log = logging.getLogger(__name__)


class Holder:
    """A file of labelled walks that remembers its recipe. The file is open only during a call."""

    kind: ClassVar[str]
    fitted_stage: ClassVar[str]

    def __init__(
        self,
        path: PathLike,
        recipe: RecipeLike | None = None,
        overrides: Overrides = (),
        registry: Registry | None = None,
        background: PathLike | None = None,
    ) -> None:
        self.path = Path(path)
        self._store = Store(self.path, self.kind)
        self._asked = (recipe, overrides)
        self._background = background
        self._registry = registry or (recipe.registry if isinstance(recipe, Recipe) else None)

    @cached_property
    def recipe(self) -> Recipe:
        """The file's own recipe, or for a file not yet made, the one that it will keep."""
        recipe, overrides = self._asked
        if not self.path.exists():
            return Recipe.load(recipe or "default", overrides, self._registry)
        document = self._store.recipe_document()
        try:
            return Recipe.load(document, registry=self._registry)
        except RecipeError as error:
            raise StoreError(
                f"{self.path}: its {error}. Install what it names, or choose another recipe by "
                f"{self._store.rebuild_command}"
            ) from error

    @cached_property
    def pipeline(self) -> Pipeline:
        """The stages for new inputs: the file's own, with the changes asked for on opening."""
        recipe, overrides = self._asked
        asked = Recipe.load(recipe or self.recipe, overrides, self._registry)
        for key in (*DESCRIBING, self.fitted_stage):
            if asked.document[key] != self.recipe.document[key]:
                raise RecipeError(
                    f"{self.path} was made with another {key}; to change that, give the recipe "
                    f"to {self._store.rebuild_command}"
                )
        return self._for_inputs(asked)

    def _for_inputs(self, recipe: Recipe) -> Pipeline:
        scene = {"segmenter": {"use": "given-background", "image": self._background}}
        return Pipeline(recipe, scene if self._background else ())

    def _adopt(self, recipe: Recipe) -> None:
        """Note that the file now has this recipe."""
        self.recipe, self._asked = recipe, (None, ())
        vars(self).pop("pipeline", None)

    def _is_current(self, connection: sqlite3.Connection) -> bool:
        raise NotImplementedError

    def _fit(self, connection: sqlite3.Connection) -> None:
        raise NotImplementedError

    @contextmanager
    def _writing(self) -> Iterator[sqlite3.Connection]:
        """A write transaction, in which the stored descriptions are those of today's stages."""
        recipe = self.recipe
        with self._store.transaction(write=True) as connection:
            stored = Recipe.load(
                json.loads(get_meta(connection, "recipe")), registry=recipe.registry
            )
            if any(
                stored.document[k] != recipe.document[k] for k in (*DESCRIBING, self.fitted_stage)
            ):
                raise StoreError(f"{self.path}: its recipe has just changed; open it again")
            if not self._store.is_current(connection, recipe):
                _log.info("%s: was made by other versions of its stages; rebuilding.", self.path)
                self._store.describe_again(connection, stored)
            yield connection

    @contextmanager
    def _reading(self) -> Iterator[sqlite3.Connection]:
        """A transaction in which all that is derived from the walks is up to date."""
        with self._store.transaction() as connection:
            if self._is_current(connection):
                yield connection
                return
        if not os.access(self.path, os.W_OK):
            raise StoreError(
                f"{self.path}: is read-only and out of date; make it writable, or update it by "
                f"{self._store.rebuild_command}"
            )
        with self._writing() as connection:
            if not self._is_current(connection):
                self._fit(connection)
            yield connection

    def _refresh(self) -> None:
        with self._reading():
            pass
