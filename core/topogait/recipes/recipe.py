"""A checked recipe, with a plugin object for every stage."""

import os
from collections.abc import Callable, Iterator, Mapping
from functools import reduce
from itertools import product
from math import prod
from typing import Any, Self

import attrs
import yaml

from topogait import protocols
from topogait.errors import RecipeError
from topogait.recipes.data import DataSection
from topogait.recipes.estimators import SklearnClassifier, sklearn_classifier
from topogait.recipes.layers import Draft, Overrides, Section, file_layers, layers_of
from topogait.recipes.options import Setting, build, convert, plain
from topogait.registry.implementations import Implementation, fitted_options, options_of, parts_of
from topogait.registry.registry import Registry
from topogait.values.fitted import Arrays

MAX_VARIANTS = 1000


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
    encoder: protocols.Encoder
    complex: protocols.ComplexBuilder
    filtration: protocols.Filtration
    backend: protocols.PersistenceBackend
    vectoriser: protocols.Vectoriser
    augmenters: tuple[protocols.Augmenter, ...]
    embedder: protocols.Embedder | None = None
    matcher: protocols.Matcher
    decider: protocols.Decider
    classifier: protocols.Classifier
    protocol: protocols.Splitter | None = None
    data: DataSection | None = None
    seed: int
    document: Mapping[str, Any]
    registry: Registry = attrs.field(repr=False)

    @classmethod
    def load(
        cls,
        recipe: "str | os.PathLike[str] | Mapping[str, Any] | Recipe" = "default",
        overrides: Overrides = (),
        registry: Registry | None = None,
    ) -> "Recipe":
        """Read and check a recipe, given by bundled name, as a file, or as a document.

        Parameters
        ----------
        recipe
        overrides
            Changes to it, as ``{"vectoriser.cuts": 12}`` or ``["vectoriser.cuts=12"]``.
        registry
            The plugins to choose from. By default, all that are installed.

        Returns
        -------
        Recipe

        Raises
        ------
        RecipeError
            Naming the file, the key and the valid choices.

        Examples
        --------
        >>> Recipe.load("paper-barcode", {"vectoriser.cuts": 12}).vectoriser.cuts
        12
        """
        if isinstance(recipe, Recipe):
            if not overrides and registry is None:
                return recipe
            registry, recipe = registry or recipe.registry, recipe.document
        registry = registry or Registry.installed()
        draft = reduce(Draft.updated, layers_of(recipe, overrides, registry), Draft())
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

    @property
    def signature_stages(self) -> dict[str, Any]:
        """The part of `document` that gives a signature's numbers their meaning."""
        # Every backend gives the same bars.
        parts = [key for key in parts_of(type(self.encoder)) if key != "backend"]
        return {key: self.document[key] for key in ("aligner", "encoder", *parts)}

    @property
    def arrays(self) -> dict[str, Arrays | None]:
        """Every ``stage.option`` that holds `Arrays`, with None where they are not fitted."""
        return {
            f"{key}.{option}": getattr(plugin, option)
            for key in protocols.STAGES
            if attrs.has(type(plugin := getattr(self, key)))
            for option in fitted_options(type(plugin))
        }

    def lacks_arrays(self, key: str) -> bool:
        """Whether a stage has yet to be fitted."""
        plugin = getattr(self, key)
        options = fitted_options(type(plugin)) if plugin else []
        return any(getattr(plugin, option) is None for option in options)

    def with_arrays(self, arrays: Mapping[str, Arrays | None]) -> "Recipe":
        """A copy with other values for some of `arrays`."""
        recipe = self
        for name in arrays.keys() & self.arrays.keys():
            key, _, option = name.partition(".")
            plugin = attrs.evolve(getattr(recipe, key), **{option: arrays[name]})
            recipe = recipe.with_plugin(key, plugin)
        return recipe

    def with_plugin(self, key: str, plugin: Any) -> "Recipe":
        """A copy with another object for a stage, such as a fitted one. `document` stays."""
        changes = {key: plugin}
        for other in protocols.STAGES:
            if attrs.has(type(whole := getattr(self, other))) and key in parts_of(type(whole)):
                changes[other] = attrs.evolve(whole, **{key: plugin})
        return attrs.evolve(self, **changes)

    def inheriting(self, other: "Recipe") -> "Recipe":
        """A copy whose unfitted stages have the arrays of the same plugins in `other`."""
        theirs, inherited = other.arrays, {}
        for name, arrays in self.arrays.items():
            key = name.partition(".")[0]
            if arrays is None and type(getattr(self, key)) is type(getattr(other, key)):
                inherited[name] = theirs[name]
        return self.with_arrays(inherited)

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
        entries: dict[str, Any] = {"embedder": None}

        def stage(key: str) -> Any:
            if key not in fields:
                fields[key], entries[key] = _plugin(key, draft.sections[key], registry, stage)
            return fields[key]

        for key in protocols.STAGES:
            if key == "augmenters":
                built = [_plugin(key, s, registry, stage) for s in _listed(draft.values[key])]
                fields[key] = tuple(plugin for plugin, _ in built)
                entries[key] = [entry for _, entry in built]
            elif key in draft.sections:
                stage(key)
        document |= {key: entries[key] for key in protocols.STAGES if key in entries}
        if (data := draft.sections.get("data")) is not None:
            section = build(DataSection, "data", data.options, "recipe")
            document["data"] = {key: value for key, value in plain(section).items() if value}
            try:
                fields["data"] = section.laid_out(registry)
            except ValueError as error:
                origin = next((setting.origin for setting in data.options.values()), "recipe")
                raise RecipeError(f"{origin}: data: {error}") from error
        if (sweep := draft.sections.get("sweep")) is not None:
            document["sweep"] = {key: _choices(key, s) for key, s in sweep.options.items()}
        return cls(**fields, document=document, registry=registry)


def _plugin(
    stage: str, section: Section, registry: Registry, part: Callable[[str], Any]
) -> tuple[Any, dict[str, Any]]:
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
    _check_options_belong(stage, section, implementation, registry)
    parts = {key: part(key) for key in parts_of(implementation.cls)}
    plugin: object = build(implementation.cls, stage, section.options, section.use.origin, **parts)
    return plugin, {"use": name, **plain(plugin)}


def _check_options_belong(
    stage: str, section: Section, used: Implementation, registry: Registry
) -> None:
    """Refuse an option of another plugin, naming a bundled recipe that differs only by using it."""
    for option in section.options.keys() - options_of(used.cls).keys():
        owners = [
            offer.name for offer in registry.of_stage(stage) if option in options_of(offer.cls)
        ]
        for bundled in registry.recipes if owners else ():
            *_, own = file_layers(bundled.name, registry)
            changes = {key: value for key, value in own.value.items() if key != "description"}
            if any(changes == {stage: owner} for owner in owners):
                raise RecipeError(
                    f"{section.options[option].origin}: {stage} {used.name} has no option "
                    f"{option!r}; it needs '--recipe {bundled.name}'"
                )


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
