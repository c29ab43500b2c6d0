"""Training a classifier on labelled walks, and labelling new ones."""

import os
from collections.abc import Iterable, Iterator
from functools import cached_property, partial
from pathlib import Path

from topogait.errors import InputError
from topogait.io.discovery import PathLike, Source
from topogait.io.footage import source_name
from topogait.model import predictor
from topogait.model.examples import Example, laid_out, listed
from topogait.model.predictor import Predictor
from topogait.model.ready_made import ReadyMade
from topogait.parallel.workers import Workers
from topogait.pipeline import batches
from topogait.pipeline.pipeline import Pipeline
from topogait.recipes.recipe import Recipe
from topogait.registry.registry import Registry
from topogait.results import Classification, Failure, Training, or_raise
from topogait.storage import describing, stored_recipe
from topogait.storage.store import Store
from topogait.storage.tables import Tables
from topogait.values.signatures import Features
from topogait.values.walks import Walk


class Model(Store[Predictor]):
    """A classifier for gender, bag, action or any label, stored with the walks that trained it.

    Parameters
    ----------
    path
        A file, or else the name of a ready-made model.
    recipe, overrides
        What `train` uses. When classifying, they may change only how people are found, and the
        backend.
    registry
        The plugins to choose from. By default, all that are installed.
    background
        A picture or clip of the empty scene, for the inputs given to this object. It is not stored.
    inputs
        How to read inputs that do not speak for themselves.

    Examples
    --------
    >>> sorted(topogait.Model("bag.db").labels())
    ['bag', 'none']
    """

    _kind = "model"
    _fitted_keys = ("embedder", "classifier")
    _rebuilding = "training it again"

    _fitted_by = staticmethod(predictor.fitted_by)
    _needs_fit = staticmethod(predictor.needs_fit)
    _fit = staticmethod(predictor.fit)
    _engine = staticmethod(predictor.load)

    def train(
        self,
        examples: PathLike | Iterable[Example],
        workers: Workers | None = None,
        *,
        label: str | None = None,
    ) -> Training:
        """Make the model anew. An older one at this path is replaced only when that is done.

        Parameters
        ----------
        examples
            Tuples of input, label and subject, or a CSV file with those columns. Or a data set's
            folder, laid out as the recipe's ``data`` says, or else with a sub-folder per label.
        workers
        label
            The data set's field to learn. By default the recipe's protocol's, or ``label``.

        Returns
        -------
        Training

        Examples
        --------
        >>> topogait.Model("bag.db").train("labels.csv").kept_apart
        'people'
        """
        recipe = self._recipe_to_train()
        is_folder = isinstance(examples, str | os.PathLike) and Path(examples).is_dir()
        inputs = listed(laid_out(Path(str(examples)), recipe, label) if is_folder else examples)
        draft = self._draft(recipe)
        with draft._writing() as tables:
            pipeline = Pipeline(recipe, (), None, *self._reading)
            failures = list(self._file(tables, pipeline, inputs, workers))
            try:
                draft._update(tables, workers)
            except InputError as error:
                unused = f"; {len(failures)} inputs could not be used, such as " if failures else ""
                raise InputError(f"{error}{unused}{failures[0] if failures else ''}") from error
            counts, accuracy = tables.counts(), float(tables.meta("balanced_accuracy"))
        draft._database.replace()
        self._changes = {}
        return Training(counts, accuracy, "people" if inputs[0][2] else "inputs", tuple(failures))

    def load(self) -> Pipeline:
        """Get ready to answer, or raise `StoreError`, before any input is read.

        Returns
        -------
        Pipeline
            The stages for new inputs.

        Examples
        --------
        >>> pipeline = topogait.Model("bag.db").load()
        """
        if ready := self._ready_made():
            return ready.pipeline
        return self._read(lambda _, loaded: loaded.pipeline)

    def labels(self) -> dict[str, int]:
        """What it can answer.

        Returns
        -------
        dict
            How many training walks each label has.

        Examples
        --------
        >>> "bag" in topogait.Model("bag.db").labels()
        True
        """
        if ready := self._ready_made():
            return ready.labeller.labels()
        with self._database.transaction() as tables:
            return tables.counts()

    def classify(self, source: Source) -> list[Classification]:
        """Label each walk of an input. Raises `InputError` if it cannot be used.

        Parameters
        ----------
        source

        Returns
        -------
        list of Classification

        Examples
        --------
        >>> (answer,) = topogait.Model("bag.db").classify("probes/walker-1.mp4")
        """
        return or_raise(self.classify_all([source]))

    def classify_all(
        self, sources: Iterable[Source], workers: Workers | None = None
    ) -> Iterator[Classification | Failure]:
        """`classify` for many inputs.

        Parameters
        ----------
        sources
            Inputs, or folders of them.
        workers

        Returns
        -------
        iterator of Classification or Failure

        Examples
        --------
        >>> answers = list(topogait.Model("bag.db").classify_all(["bags"]))
        """
        if ready := self._ready_made():
            yield from ready.classify_all(sources, workers)
            return
        loaded = self._read(lambda _, loaded: loaded)
        for found in batches.described(loaded.pipeline, Pipeline.features, sources, workers):
            if isinstance(found, Failure):
                yield found
            else:
                yield from (loaded.engine.label(found.source, *walk) for walk in found.walks)

    def match(self, walk: Walk) -> Classification:
        """Label a walk that is already found.

        Parameters
        ----------
        walk

        Returns
        -------
        Classification
            Its `source` is empty.

        Examples
        --------
        >>> model = topogait.Model("bag.db")
        >>> answer = model.match(next(model.pipeline.walks("probes/walker-1.mp4")))
        """
        if ready := self._ready_made():
            return ready.match(walk)
        loaded = self._read(lambda _, loaded: loaded)
        return loaded.engine.label("", walk.span, loaded.pipeline.features(walk))

    @staticmethod
    def _describe(pipeline: Pipeline, walk: Walk) -> list[Features]:
        return [pipeline.features(walk)]  # a drawn-on bag would falsify the labels

    def _ready_made(self) -> ReadyMade | None:
        return None if self.path.is_file() else self._offered

    @cached_property
    def _offered(self) -> ReadyMade | None:
        name, (recipe, overrides) = str(self.path), self._asked
        if labeller := (self._registry or Registry.installed()).models.get(name):
            pipeline = Pipeline(recipe or "default", overrides, self._registry, *self._reading)
            return ReadyMade.of(name, labeller, pipeline)
        return None

    def _recipe_to_train(self) -> Recipe:
        recipe, overrides = self._asked
        if not self._database.exists:
            return self.recipe
        with self._database.transaction() as tables:
            chosen = Recipe.load(
                recipe or stored_recipe.document(tables), overrides, self._registry
            )
            return stored_recipe.with_own_arrays(tables, chosen)

    def _file(
        self, tables: Tables, pipeline: Pipeline, inputs: list[Example], workers: Workers | None
    ) -> Iterator[Failure]:
        task = partial(batches.of_one_person, partial(describing.packed, self._describe))
        prepared = pipeline.map(task, [source for source, _, _ in inputs], workers)
        for number, (walks, (source, label, who)) in enumerate(zip(prepared, inputs, strict=True)):
            if isinstance(walks, Failure):
                yield walks
                continue
            for _, walk in walks:
                if (other := tables.label_of(walk.digest)) is None:
                    tables.insert(walk, label, who or f"input {number}")
                elif other != label:
                    yield Failure(source_name(source), f"this walk is already labelled {other!r}")
