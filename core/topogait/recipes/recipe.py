"""A checked recipe, with a plugin object for every stage."""

import json
import os
import re
from collections.abc import Iterable, Iterator, Mapping
from functools import reduce
from hashlib import file_digest, sha256
from itertools import product
from math import prod
from pathlib import Path
from typing import Any, Self

import attrs
import yaml

from topogait import protocols
from topogait.errors import RecipeError
from topogait.recipes.data import DataSection
from topogait.recipes.estimators import SklearnClassifier, sklearn_classifier
from topogait.recipes.layers import Draft, Overrides, Section, file_layers, override_layers
from topogait.recipes.options import Setting, build, convert, plain
from topogait.registry.implementations import code_digest, options_of
from topogait.registry.registry import Registry

MAX_VARIANTS = 1000

DESCRIBING = ("cycle", "aligner", "complex", "filtration", "vectoriser", "augmenters", "seed")
"""The keys that decide what a walk's signatures are. Every backend gives the same bars."""


@attrs.frozen(eq=False, kw_only=True)
class Recipe:
    """Which plugin does each stage. Make one with `Recipe.load`.

    Attributes
    ----------
    document : dict
        The whole recipe as plain data, with every option spelled out.
    """

    grouper: protocols.Grouper
    segmenter: protocols.Segmenter
    tracker: protocols.Tracker
    cycle: protocols.CycleDetector
    aligner: protocols.Aligner
    complex: protocols.ComplexBuilder
    filtration: protocols.Filtration
    backend: protocols.PersistenceBackend
    vectoriser: protocols.Vectoriser
    augmenters: tuple[protocols.Augmenter, ...]
    matcher: protocols.Matcher
    decider: protocols.Decider
    classifier: protocols.Classifier
    protocol: protocols.Splitter | None = None
    data: DataSection | None = None
    seed: int
    document: Mapping[str, Any]
    registry: Registry = attrs.field(repr=False)
    _fingerprints: dict[str, str] = attrs.field(init=False, factory=dict, repr=False)

    @classmethod
    def load(
        cls,
        recipe: "str | os.PathLike[str] | Mapping[str, Any] | Recipe" = "default",
        overrides: Overrides = (),
        registry: Registry | None = None,
    ) -> "Recipe":
        """Read and check a recipe, given by bundled name, as a file, or as a document.

        Raises
        ------
        RecipeError
            Naming the file, the key and the valid choices.
        """
        if isinstance(recipe, Recipe):
            if not overrides and registry is None:
                return recipe
            registry, recipe = registry or recipe.registry, recipe.document
        registry = registry or Registry.installed()
        if isinstance(recipe, Mapping):
            own = {key: value for key, value in recipe.items() if key != "extends"}
            layers = file_layers(recipe.get("extends", "default"), registry)
            layers.append(Setting(own, "recipe", Path()))
        else:
            layers = file_layers(recipe, registry)
        draft = reduce(Draft.updated, [*layers, *override_layers(overrides)], Draft())
        loaded = cls._from_draft(draft, registry)
        try:
            list(loaded.variants())
        except RecipeError as error:
            origin = next(iter(draft.sections["sweep"].options.values())).origin
            raise RecipeError(f"{origin}: sweep: {error}") from None
        return loaded

    def variants(self) -> Iterator[tuple[str, "Recipe"]]:
        """Each combination of the ``sweep`` with its label, or else just this recipe."""
        sweep = self.document.get("sweep")
        if not sweep:
            yield "", self
            return
        if prod(map(len, sweep.values())) > MAX_VARIANTS:
            raise RecipeError(f"has more than {MAX_VARIANTS} combinations")
        for values in product(*sweep.values()):
            changes = dict(zip(sweep, values, strict=True))
            label = " ".join(f"{key}={_inline(value)}" for key, value in changes.items())
            yield label, Recipe.load(self, {**changes, "sweep": None})

    def fingerprint(self, keys: Iterable[str]) -> str:
        """A digest of some keys' options, of the files that they name, and of their code."""
        for key in (keys := list(keys)):
            if key not in self._fingerprints:
                text = json.dumps(getattr(self, key), default=_content)
                # A default of 1 comes back from a stored recipe as 1.0.
                self._fingerprints[key] = re.sub(r"(?<=\d)\.0\b", "", text)
        return sha256(repr([self._fingerprints[key] for key in keys]).encode()).hexdigest()

    def to_yaml(self) -> str:
        """The whole recipe, as a file that loads to the same."""
        return yaml.safe_dump(
            dict(self.document), sort_keys=False, default_flow_style=None, allow_unicode=True
        )

    @classmethod
    def _from_draft(cls, draft: Draft, registry: Registry) -> Self:
        fields: dict[str, Any] = {"seed": convert(draft.values["seed"], int, "seed")}
        if fields["seed"] < 0:
            raise RecipeError(f"{draft.values['seed'].origin}: seed must not be negative")
        description = convert(draft.values["description"], str | None, "description")
        document: dict[str, Any] = {"description": description or "", "seed": fields["seed"]}
        for stage in protocols.STAGES:
            if stage == "augmenters":
                built = [_plugin(stage, s, registry) for s in _listed(draft.values[stage])]
                fields[stage] = tuple(plugin for plugin, _ in built)
                document[stage] = [entry for _, entry in built]
            elif stage in draft.sections:
                fields[stage], document[stage] = _plugin(stage, draft.sections[stage], registry)
        if (data := draft.sections.get("data")) is not None:
            fields["data"] = build(DataSection, "data", data.options, "recipe")
            document["data"] = {key: value for key, value in plain(fields["data"]).items() if value}
        if (sweep := draft.sections.get("sweep")) is not None:
            document["sweep"] = {key: _choices(key, s) for key, s in sweep.options.items()}
        return cls(**fields, document=document, registry=registry)


def _plugin(stage: str, section: Section, registry: Registry) -> tuple[Any, dict[str, Any]]:
    """The object that a section asks for, and the section spelled out."""
    names = [offer.name for offer in registry.of_stage(stage)]
    if section.use is None:
        origin = next((setting.origin for setting in section.options.values()), "recipe")
        raise RecipeError(f"{origin}: {stage} needs 'use', one of {', '.join(names)}")
    name = convert(section.use, str, f"{stage}.use")
    if stage == "classifier" and name not in names:
        classifier: SklearnClassifier = sklearn_classifier(section.use, section.options, names)
        return classifier, {"use": name, **classifier.parameters}
    try:
        implementation = registry.find(stage, name)
    except RecipeError as error:
        raise RecipeError(f"{section.use.origin}: {error}") from None
    plugin: object = build(implementation.cls, stage, section.options, section.use.origin)
    return plugin, {"use": name, **plain(plugin)}


def _listed(setting: Setting) -> list[Section]:
    items = setting.value if isinstance(setting.value, list | tuple) else [setting.value]
    settings = [attrs.evolve(setting, value=item) for item in items if item is not None]
    return [Section().updated("augmenters", item) for item in settings]


def _choices(key: str, setting: Setting) -> list[Any]:
    if not (isinstance(setting.value, list | tuple) and setting.value) or key.startswith("sweep"):
        raise RecipeError(
            f"{setting.origin}: sweep.{key} must list the values of a stage or option"
        )
    return list(plain(setting.value))


def _inline(value: Any) -> str:
    if isinstance(value, dict):
        return f"{{{', '.join(f'{key}: {_inline(item)}' for key, item in value.items())}}}"
    return f"[{', '.join(map(_inline, value))}]" if isinstance(value, list) else str(value)


def _content(value: Any) -> Any:
    if attrs.has(cls := type(value)):
        return [code_digest(cls), {name: getattr(value, name) for name in options_of(cls)}]
    if not isinstance(value, Path):
        return repr(value)
    if not value.is_file():
        raise RecipeError(f"{value}: the recipe needs this file, which is missing")
    with value.open("rb") as file:
        return file_digest(file, "sha256").hexdigest()
