"""A model that a package offers by name, which needs no file and no training."""

from collections.abc import Iterable, Iterator
from typing import Self

from attrs import evolve, frozen

from topogait.errors import RecipeError
from topogait.io.discovery import Source
from topogait.parallel.workers import Workers
from topogait.pipeline import batches
from topogait.pipeline.pipeline import Pipeline
from topogait.protocols import Labeller
from topogait.recipes.recipe import Recipe
from topogait.recipes.suiting import differing_stage
from topogait.results import Classification, Failure
from topogait.values.walks import Walk


@frozen(eq=False)
class ReadyMade:
    """A labeller, and the stages that find people for it."""

    labeller: Labeller
    pipeline: Pipeline

    @classmethod
    def of(cls, name: str, labeller: Labeller, pipeline: Pipeline) -> Self:
        """Refuse a recipe that asks for another signature, since the labeller makes its own."""
        usual = Recipe.load("default", registry=pipeline.recipe.registry).signature_stages
        if stage := differing_stage(usual, pipeline.recipe):
            raise RecipeError(f"the ready-made model {name} cannot take another {stage}")
        return cls(labeller, pipeline)

    def classify_all(
        self, sources: Iterable[Source], workers: Workers | None
    ) -> Iterator[Classification | Failure]:
        """Label each walk of each input."""
        task = _Labelling(self.labeller)
        for found in batches.described(self.pipeline, task, sources, workers):
            if isinstance(found, Failure):
                yield found
            else:
                yield from (evolve(answer, source=found.source) for _, answer in found.walks)

    def match(self, walk: Walk) -> Classification:
        """Label a walk that is already found."""
        return _Labelling(self.labeller)(self.pipeline, walk)


@frozen
class _Labelling:
    labeller: Labeller

    def __call__(self, _: Pipeline, walk: Walk) -> Classification:
        chances = self.labeller.chances(walk)
        best, neither = max(chances, key=chances.__getitem__), 1 - sum(chances.values())
        if neither > chances[best]:
            reason = f"it looks like none of these: {', '.join(chances)}"
            return Classification("", walk.span, None, None, {}, reason)
        shares = {label: round(own + neither / len(chances), 4) for label, own in chances.items()}
        return Classification("", walk.span, best, shares[best], shares)
