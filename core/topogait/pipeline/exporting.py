"""What exports share: finding the walks, and saying where each came from."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import partial
from pathlib import Path
from typing import Any, Generic, TypeVar

import numpy as np
from attrs import Factory, define

from topogait.io.discovery import PathLike, Source, expand
from topogait.io.files import replacing
from topogait.parallel.workers import Workers
from topogait.pipeline.batches import Span, described
from topogait.pipeline.datasets import read_records
from topogait.pipeline.pipeline import Pipeline
from topogait.pipeline.records import by_input, described_records
from topogait.recipes.data import DataLike
from topogait.results import Exported, Failure
from topogait.values.trials import Record
from topogait.values.walks import Walk

Item = TypeVar("Item")


@define
class Export(Generic[Item]):
    """Inputs on their way to a file: loose ones, and the records of data sets."""

    loose: list[Source]
    records: list[Record]
    outcomes: list[Exported | Failure] = Factory(list)
    _fields: list[Mapping[str, str]] = Factory(list)

    @classmethod
    def of(
        cls, sources: Iterable[Source], pipeline: Pipeline, layout: DataLike | None
    ) -> "Export[Item]":
        """With a layout, or a recipe that has ``data``, each folder is a data set."""
        data, export = layout or pipeline.recipe.data, cls([], [])
        for source in sources:
            if data and isinstance(source, str | Path) and (layout or Path(source).is_dir()):
                export.records += read_records(data, source, pipeline.recipe.registry)
            else:
                export.loose += expand([source])
        return export

    @property
    def inputs(self) -> list[Source]:
        return [*self.loose, *by_input(self.records)]

    def items(
        self, pipeline: Pipeline, work: Callable[[Pipeline, Walk], Item], workers: Workers | None
    ) -> Iterator[Item]:
        """What `work` makes of each usable walk, while `outcomes` grows."""
        for found in described(pipeline, work, self.loose, workers):
            if isinstance(found, Failure):
                self.outcomes.append(found)
                continue
            for span, item in found.walks:
                self._note(found.source, span, {})
                yield item
        spanned = partial(_with_span, work)
        for record, made in described_records(pipeline, spanned, self.records, workers):
            if isinstance(made, Failure):
                self.outcomes.append(made)
                continue
            self._note(record.path, made[0], record.fields)
            yield made[1]

    def save(self, path: PathLike, pipeline: Pipeline, arrays: Mapping[str, Any]) -> None:
        """Write `arrays`, with each walk's source, frames and fields, and the recipe."""
        walks = [outcome for outcome in self.outcomes if isinstance(outcome, Exported)]
        content = {
            **arrays,
            "sources": [walk.source for walk in walks],
            "frames": [walk.frames for walk in walks],
            "recipe": pipeline.recipe.to_yaml(),
        }
        taken = {*content, "file", "allow_pickle"}
        for name in dict.fromkeys(name for fields in self._fields for name in fields):
            column = [fields.get(name, "") for fields in self._fields]
            content[f"data.{name}" if name in taken else name] = column
        with replacing(path) as draft, draft.open("wb") as file:
            np.savez(file, **content)

    def _note(self, source: str, span: Span, fields: Mapping[str, str]) -> None:
        self.outcomes.append(Exported(source, span, len(self._fields)))
        self._fields.append(fields)


def _with_span(
    work: Callable[[Pipeline, Walk], Item], pipeline: Pipeline, walk: Walk
) -> tuple[Span, Item]:
    return walk.span, work(pipeline, walk)
