"""Gathers what a recipe, the recipes it extends and its overrides say, the latest winning."""

import os
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any, Self, TypeAlias

from attrs import Factory, frozen

from topogait.errors import RecipeError
from topogait.io.files import from_folder
from topogait.protocols import STAGES
from topogait.recipes import text
from topogait.recipes.options import Setting
from topogait.registry.registry import Registry

Overrides: TypeAlias = Mapping[str, Any] | Iterable[str]
"""Changes to a recipe: ``{"vectoriser.cuts": 12}`` or ``["vectoriser.cuts=12"]``."""

MAX_EXTENDS = 16
KEYS = ("extends", "description", "seed", *STAGES, "data", "sweep")
_OPTIONAL = ("embedder", "protocol", "data", "sweep")
_WHOLE_VALUES = ("description", "seed", "augmenters")


@frozen
class Section:
    """One stage's plugin and options, or just the options of ``data`` or ``sweep``."""

    use: Setting | None = None
    options: Mapping[str, Setting] = Factory(dict)

    def updated(self, key: str, setting: Setting) -> Self:
        """Lay a name or a mapping over this. Another plugin starts from its own defaults."""
        value = setting.value
        if isinstance(value, str):
            value = {"use" if key in STAGES else "layout": value} if key != "sweep" else value
        if not isinstance(value, Mapping):
            raise RecipeError(f"{setting.origin}: {key} must be a name or a mapping, not {value!r}")
        given = {
            name: Setting(item, setting.origin, setting.folder) for name, item in value.items()
        }
        use = given.pop("use", self.use) if key in STAGES else None
        same = use is None or self.use is None or use.value == self.use.value
        return type(self)(use, {**self.options, **given} if same else given)


@frozen
class Draft:
    """A recipe before its names and values are checked."""

    values: Mapping[str, Setting] = Factory(dict)
    sections: Mapping[str, Section] = Factory(dict)

    def updated(self, layer: Setting) -> Self:
        """Lay a whole document over this."""
        values, sections = dict(self.values), dict(self.sections)
        for key, value in layer.value.items():
            setting = Setting(value, layer.origin, layer.folder)
            if key not in KEYS[1:]:
                raise RecipeError(
                    f"{layer.origin}: unknown key {key!r}; choose from {', '.join(KEYS)}"
                )
            if key in _WHOLE_VALUES:
                values[key] = setting
            elif value is None and key in _OPTIONAL:
                sections.pop(key, None)
            else:
                sections[key] = sections.get(key, Section()).updated(key, setting)
        return type(self)(values, sections)


def layers_of(
    recipe: str | os.PathLike[str] | Mapping[str, Any], overrides: Overrides, registry: Registry
) -> list[Setting]:
    """All that is said of a recipe, from ``default`` down to the last override."""
    if not isinstance(recipe, Mapping):
        return [*file_layers(recipe, registry), *override_layers(overrides)]
    own = Setting({k: value for k, value in recipe.items() if k != "extends"}, "recipe", Path())
    inherited = file_layers(recipe.get("extends", "default"), registry)
    return [*inherited, own, *override_layers(overrides)]


def file_layers(reference: str | os.PathLike[str], registry: Registry) -> list[Setting]:
    """The documents of a recipe, from ``default`` down to itself."""
    root = registry.find_recipe("default").path
    layers: list[Setting] = []
    seen: list[Path] = []
    name, folder = os.fspath(reference), Path()
    while root not in seen:
        try:
            path, origin = _locate(name, folder, registry)
        except RecipeError as error:
            raise (
                RecipeError(f"{layers[0].origin}: extends: {error}") if layers else error
            ) from None
        if path in seen or len(seen) == MAX_EXTENDS:
            raise RecipeError(f"{origin}: extends itself, or more than {MAX_EXTENDS} recipes")
        seen.append(path)
        document = read_document(path, origin)
        name, folder = document.pop("extends", "default"), path.parent
        if not isinstance(name, str):
            raise RecipeError(f"{origin}: extends must name one recipe, not {name!r}")
        layers.insert(0, Setting({"description": "", **document}, origin, folder))
    return layers


def override_layers(overrides: Overrides) -> Iterator[Setting]:
    """A one-key document for each override."""
    if isinstance(overrides, Mapping):
        changes = [(key, value, f"override {key}") for key, value in overrides.items()]
    else:
        changes = [
            _assignment(line) for line in ([overrides] if isinstance(overrides, str) else overrides)
        ]
    for key, value, origin in changes:
        section, _, option = key.partition(".")
        yield Setting({section: {option: value} if option else value}, origin, Path())


def _assignment(line: str) -> tuple[str, Any, str]:
    key, equals, value = (part.strip() for part in line.partition("="))
    if not equals:
        raise RecipeError(f"--set {line}: write it as stage=name or stage.option=value")
    origin = f"--set {line}"
    # A path pattern starts like a YAML mapping, and a shell has already taken its quotes.
    is_pattern = value.startswith("{") and ": " not in value and value != "{}"
    return key, value if is_pattern else text.parse(value, origin), origin


def _locate(name: str, folder: Path, registry: Registry) -> tuple[Path, str]:
    path = from_folder(folder, name)
    if path.is_file() and all(name != recipe.name for recipe in registry.recipes):
        return path.resolve(), str(path)
    return registry.find_recipe(name).path, f"recipe {name}"


def read_document(path: Path, origin: str) -> dict[str, Any]:
    """One recipe file, unchecked."""
    try:
        with path.open("rb") as file:
            document = text.parse(file.read(text.MAX_BYTES + 1), origin)
    except OSError as error:
        raise RecipeError(f"{origin}: {error.strerror}") from error
    if not isinstance(document, dict):
        raise RecipeError(f"{origin}: a recipe is a mapping of keys such as 'extends: default'")
    return document
