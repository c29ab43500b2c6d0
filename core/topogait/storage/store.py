"""What a gallery and a model have in common: walks, a recipe, and caches that follow both."""

import logging
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, ClassVar, Generic, Self, TypeVar

from attrs import frozen

from topogait.errors import RebuiltError, RecipeError, StoreError
from topogait.io.discovery import PathLike
from topogait.io.options import InputOptions
from topogait.parallel.workers import Workers
from topogait.pipeline.pipeline import Pipeline, RecipeLike
from topogait.recipes.layers import Overrides
from topogait.recipes.recipe import Recipe
from topogait.registry.registry import Registry
from topogait.storage import describing, stored_recipe
from topogait.storage.database import Access, Database
from topogait.storage.fingerprints import features_fingerprint, fingerprint
from topogait.storage.packing import DamageError
from topogait.storage.tables import Tables
from topogait.values.signatures import Features
from topogait.values.walks import Walk

Engine = TypeVar("Engine")
Result = TypeVar("Result")

_log = logging.getLogger(__name__)


@frozen(eq=False)
class Loaded(Generic[Engine]):
    """One revision of a file, ready to answer: its fitted pipeline, and what gives the answers."""

    revision: str
    pipeline: Pipeline
    engine: Engine

    def check(self, pipeline: Pipeline) -> None:
        """Raise `RebuiltError` unless what `pipeline` has made can be compared with the file."""
        keys = ("cycle", "aligner", "encoder")
        if fingerprint(pipeline.recipe, keys) != fingerprint(self.pipeline.recipe, keys):
            raise RebuiltError("the file's recipe has just changed; ask again")


class Store(ABC, Generic[Engine]):
    """A file of labelled walks that remembers its recipe. The file is open only during a call."""

    _kind: ClassVar[str]
    _fitted_keys: ClassVar[tuple[str, ...]]
    _rebuilding: ClassVar[str]

    def __init__(
        self,
        path: PathLike,
        recipe: RecipeLike | None = None,
        overrides: Overrides = (),
        registry: Registry | None = None,
        background: PathLike | None = None,
        inputs: InputOptions | None = None,
    ) -> None:
        self.path = Path(path)
        self._database = Database(self.path, self._kind)
        self._asked = (recipe, overrides)
        self._reading = (background, inputs)
        self._registry = registry or (recipe.registry if isinstance(recipe, Recipe) else None)
        self._own: tuple[str, Recipe] | None = None
        self._changes: dict[str, Any] | None = None
        self._loaded: Loaded[Engine] | None = None

    @property
    def recipe(self) -> Recipe:
        """The file's own recipe, or for a file not yet made, the one that it will keep."""
        if not self._database.exists:
            return Recipe.load(self._asked[0] or "default", self._asked[1], self._registry)
        with self._database.transaction() as tables:
            return self._recipe_in(tables)

    @property
    def pipeline(self) -> Pipeline:
        """The stages for new inputs: the file's own, with the changes asked for on opening."""
        pipeline = self._for_inputs(self.recipe)
        if pipeline.needs_fit and self._database.exists:
            return self._read(lambda _, loaded: loaded.pipeline)
        return pipeline

    @staticmethod
    @abstractmethod
    def _describe(pipeline: Pipeline, walk: Walk) -> list[Features]:
        """The features that are kept for a walk."""

    @abstractmethod
    def _fitted_by(self, recipe: Recipe) -> str:
        """A fingerprint of all that `_fit` runs."""

    @abstractmethod
    def _fit(self, tables: Tables, recipe: Recipe) -> None:
        """Fit whatever the caches lack."""

    @abstractmethod
    def _engine(self, tables: Tables, recipe: Recipe) -> Engine:
        """Load what `_fit` stored."""

    def _needs_fit(self, tables: Tables) -> bool:
        return False

    def _drop_outgrown(self, tables: Tables) -> None:
        return

    def _recipe_in(self, tables: Tables) -> Recipe:
        key = tables.meta("recipe") + tables.meta("arrays")
        if self._own is None or self._own[0] != key:
            try:
                # An embedder is gained by a rebuild, and never by opening.
                document = {"embedder": None, **stored_recipe.document(tables)}
                recipe = Recipe.load(document, registry=self._registry)
            except RecipeError as error:
                raise StoreError(
                    f"{self.path}: its {error}. Install what it names, or choose another recipe "
                    f"by {self._rebuilding.format(self.path)}"
                ) from error
            self._own = key, stored_recipe.with_own_arrays(tables, recipe)
        return self._own[1]

    def _for_inputs(self, own: Recipe, fitted: Recipe | None = None) -> Pipeline:
        if self._changes is None:
            recipe, overrides = self._asked
            if recipe and self._own and '"embedder"' not in self._own[0]:
                # What a recipe has gained since format 1 waits for a rebuild.
                kept = {key: own.document[key] for key in ("embedder", "augmenters")}
                recipe = Recipe.load(recipe, kept, self._registry)
            asked = Recipe.load(recipe or own, overrides, self._registry)
            changes, refused = stored_recipe.changes(own, asked.inheriting(own), self._fitted_keys)
            if refused:
                raise RecipeError(
                    f"{self.path} was made with another {refused[0]}; to change that, give the "
                    f"recipe to {self._rebuilding.format(self.path)}"
                )
            self._changes = changes
        recipe = Recipe.load(own, self._changes).inheriting(fitted or own)
        return Pipeline(recipe, (), None, *self._reading)

    def _read(self, work: Callable[[Tables, Loaded[Engine]], Result]) -> Result:
        """Do `work` on a view in which the caches are up to date, and sound."""
        with suppress(DamageError):
            with self._database.transaction() as tables:
                if loaded := self._current(tables):
                    return work(tables, loaded)
            with self._writing("cache") as tables:
                return work(tables, self._current(tables) or self._update(tables))
        _log.warning("%s: a cache is damaged; making it again.", self.path)
        with self._writing("cache") as tables:
            tables.caches.clear_features()
            tables.caches.clear_fitted()
            return work(tables, self._update(tables))

    @contextmanager
    def _writing(self, access: Access = "write") -> Iterator[Tables]:
        """A transaction in which no cache is from other stages than today's."""
        with self._database.transaction(access) as tables:
            self._drop_stale(tables)
            yield tables

    def _drop_stale(self, tables: Tables) -> None:
        for key, today in self._fingerprints(self._recipe_in(tables)).items():
            if (before := tables.meta(key)) != today:
                if key == "described_by":
                    if before:
                        _log.info("%s: its stages have changed; rebuilding.", self.path)
                    tables.caches.clear_features()
                tables.caches.clear_fitted()
                tables.set_meta(key, today)

    def _fingerprints(self, recipe: Recipe) -> dict[str, str]:
        return {"described_by": features_fingerprint(recipe), "fitted_by": self._fitted_by(recipe)}

    def _current(self, tables: Tables) -> Loaded[Engine] | None:
        if self._loaded is None or self._loaded.revision != tables.meta("revision"):
            marks = self._fingerprints(self._recipe_in(tables))
            is_stale = any(tables.meta(key) != today for key, today in marks.items())
            if is_stale or tables.caches.without_features() or self._needs_fit(tables):
                return None
            self._loaded = self._load(tables)
        return self._loaded

    def _update(self, tables: Tables, workers: Workers | None = None) -> Loaded[Engine]:
        self._drop_outgrown(tables)
        pipeline = Pipeline(stored_recipe.with_cached_arrays(tables, self._recipe_in(tables)))
        if pipeline.needs_fit and tables.counts():
            pipeline = pipeline.fit(describing.stored_walks(tables))
            tables.caches.clear_features()
            tables.caches.clear_fitted()
            stored_recipe.cache_arrays(tables, pipeline.recipe, "vectoriser")
        describing.describe_missing(tables, self._describe, pipeline, self.path, workers)
        self._fit(tables, pipeline.recipe)
        self._loaded = None
        return self._load(tables)

    def _load(self, tables: Tables) -> Loaded[Engine]:
        own = self._recipe_in(tables)
        pipeline = self._for_inputs(own, stored_recipe.with_cached_arrays(tables, own))
        return Loaded(tables.meta("revision"), pipeline, self._engine(tables, pipeline.recipe))

    def _draft(self, recipe: Recipe) -> Self:
        """A store like this one with no walks yet, in memory."""
        draft = type(self)(self.path, registry=recipe.registry)
        draft._database = Database.blank(self.path, self._kind)
        with draft._database.transaction("write") as tables:
            stored_recipe.keep(tables, recipe)
        return draft
