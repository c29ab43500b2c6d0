"""Training a classifier on labelled walks, and labelling new ones."""

import sqlite3
from collections.abc import Iterable, Iterator
from functools import partial

from attrs import frozen

from topogait.errors import InputError
from topogait.gallery import intake
from topogait.gallery.holder import Holder
from topogait.io.discovery import PathLike, Source, expand
from topogait.io.files import replacing
from topogait.io.footage import source_name
from topogait.io.tables import read_table
from topogait.model import model_fitting
from topogait.parallel.workers import Workers
from topogait.recipes.recipe import Recipe
from topogait.results import Classification, Failure, or_raise
from topogait.storage.database import get_meta
from topogait.storage.store import Store, checked_label
from topogait.values.signatures import Features
from topogait.values.spelling import check_spelled_alike

Example = tuple[Source, str, str | None]
"""An input, its label, and whose walks it holds if that is known."""


@frozen
class Training:
    """How a model's training went.

    Attributes
    ----------
    walks : dict
        How many walks each label has.
    balanced_accuracy : float
        Cross-validated, from 0 to 1.
    kept_apart : str
        ``"people"``, or ``"inputs"`` if subjects were not given.
    failures : tuple of Failure
    """

    walks: dict[str, int]
    balanced_accuracy: float
    kept_apart: str
    failures: tuple[Failure, ...]


class Model(Holder):
    """A classifier for gender, bag, action or any label, stored with the walks that taught it.

    Parameters
    ----------
    path
    recipe, overrides
        What `train` uses. When classifying, they may change only the segmenter, tracker and
        backend.
    registry
        The plugins to choose from. By default, all that are installed.
    background
        A picture or clip of the empty scene, for the inputs given to this object. It is not stored.
    """

    kind = "model"
    fitted_stage = "classifier"
    _loaded: tuple[str, model_fitting.Predictor] | None = None

    def train(
        self, examples: PathLike | Iterable[Example], workers: Workers | None = None
    ) -> Training:
        """Make the model anew, from tuples or a CSV file of path, label and subject.

        An older model at this path is replaced only when the new one is whole.
        """
        stored = self._store.recipe_document() if self.path.exists() else "default"
        recipe = Recipe.load(self._asked[0] or stored, self._asked[1], self._registry)
        listed = _listed(examples)
        task = partial(intake.walks_to_store, kind=self.kind)
        failures = []
        with replacing(self.path) as draft:
            draft.unlink()
            store = Store(draft, self.kind)
            store.create(recipe)
            with store.transaction(write=True) as connection:
                prepared = self._for_inputs(recipe).map(
                    task, [source for source, _, _ in listed], workers
                )
                for number, (walks, (source, label, subject)) in enumerate(
                    zip(prepared, listed, strict=True)
                ):
                    if isinstance(walks, Failure):
                        failures.append(walks)
                        continue
                    try:
                        for _, walk in walks:
                            store.insert(connection, walk, label, subject or f"input {number}")
                    except InputError as error:
                        failures.append(Failure(source_name(source), str(error)))
                try:
                    accuracy = model_fitting.fit(store, connection, recipe)
                except InputError as error:
                    unused = (
                        f"; {len(failures)} inputs could not be used, such as {failures[0]}"
                        if failures
                        else ""
                    )
                    raise InputError(f"{error}{unused}") from error
        self._adopt(recipe)
        kept_apart = "people" if listed[0][2] else "inputs"
        return Training(self.labels(), accuracy, kept_apart, tuple(failures))

    def load(self) -> None:
        """Get ready to answer, or raise `StoreError`, before any input is read."""
        self._predictor()

    def labels(self) -> dict[str, int]:
        """How many training walks each label has."""
        return self._store.counts()

    def classify(self, source: Source) -> list[Classification]:
        """Label each walk of an input. Raises `InputError` if it cannot be used."""
        return or_raise(self.classify_all([source]))

    def classify_all(
        self, sources: Iterable[Source], workers: Workers | None = None
    ) -> Iterator[Classification | Failure]:
        """`classify` for many inputs, or folders of them. A bad one gives a `Failure`."""
        self.load()
        for probe in intake.probes(self.pipeline, sources, workers):
            yield (
                probe
                if isinstance(probe, Failure)
                else Classification(*probe[:2], *self.match(probe[2]))
            )

    def probabilities(self, probe: Features) -> dict[str, float]:
        """The probability of each label, for what ``pipeline.features`` gave."""
        return self._predictor()(probe)

    def match(self, probe: Features) -> tuple[str, float]:
        """The likeliest label and its probability."""
        label, probability = max(self.probabilities(probe).items(), key=lambda item: item[1])
        return label, round(probability, 4)

    def _predictor(self) -> model_fitting.Predictor:
        with self._reading() as connection:
            revision = get_meta(connection, "revision")
            if self._loaded is None or self._loaded[0] != revision:
                self._loaded = (
                    revision,
                    model_fitting.predictor(self._store, connection, self.recipe),
                )
        return self._loaded[1]

    def _is_current(self, connection: sqlite3.Connection) -> bool:
        fitted = get_meta(connection, "fitted_by") == model_fitting.fingerprint(self.recipe)
        return fitted and self._store.is_current(connection, self.recipe)

    def _fit(self, connection: sqlite3.Connection) -> None:
        model_fitting.fit(self._store, connection, self.recipe)


def _listed(examples: PathLike | Iterable[Example]) -> list[Example]:
    if not isinstance(examples, Iterable) or isinstance(examples, str):
        examples = [
            (r["path"], r["label"], r.get("subject"))
            for r in read_table(examples, ["path", "label"])
        ]
    listed = [
        (each, checked_label(label), who)
        for source, label, who in examples
        for each in expand([source])
    ]
    if any(who for _, _, who in listed):
        for source, _, who in listed:
            if not who:
                raise InputError(f"{source_name(source)}: has no subject, though other inputs have")
    check_spelled_alike(label for _, label, _ in listed)
    check_spelled_alike(who for _, _, who in listed if who)
    return listed
