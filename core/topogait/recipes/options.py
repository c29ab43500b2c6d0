"""Builds an attrs object from recipe options, strictly, with errors that say what is right."""

import math
import os
from collections.abc import Mapping
from functools import partial
from pathlib import Path
from types import NoneType, UnionType
from typing import Any, Literal, TypeVar, Union, get_args, get_origin

import attrs
import cattrs

from topogait.errors import RecipeError
from topogait.io.files import from_folder
from topogait.registry.implementations import options_of
from topogait.values.fitted import Arrays

Built = TypeVar("Built")

_TRUTHS = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}
_KINDS = {
    bool: "true or false",
    int: "a whole number",
    float: "a number",
    str: "text",
    Path: "a file's path",
    Arrays: "the path of an .npz file",
    NoneType: "null",
}


@attrs.frozen
class Setting:
    """A value as typed, where it was typed, and the folder that its paths start from."""

    value: Any
    origin: str
    folder: Path


def build(
    cls: type[Built], key: str, settings: Mapping[str, Setting], origin: str, **parts: Any
) -> Built:
    """Make a `cls` from its settings. `key` and `origin` say where the recipe asks for it."""
    options = options_of(cls)
    arguments = dict(parts)
    for name, setting in settings.items():
        if name not in options:
            choices = f"choose from {', '.join(options)}" if options else "it takes none"
            raise RecipeError(f"{setting.origin}: {key} has no option {name!r}; {choices}")
        arguments[name] = convert(setting, options[name].annotation, f"{key}.{name}")
        origin = setting.origin
    for option in options.values():
        if option.default is attrs.NOTHING and option.name not in arguments:
            raise RecipeError(f"{origin}: {key} needs the option {option.name!r}")
    try:
        return cls(**arguments)
    except (ValueError, TypeError) as error:
        raise RecipeError(f"{origin}: {key}: {error.args[0]}") from error


def convert(setting: Setting, annotation: Any, key: str) -> Any:
    """The setting's value as its annotated type."""
    try:
        value = _converter.structure(setting.value, annotation)
    except (ValueError, TypeError, cattrs.BaseValidationError) as error:
        raise RecipeError(
            f"{setting.origin}: {key} must be {wanted(annotation)}, not {setting.value!r}"
        ) from error
    if isinstance(value, Arrays) and isinstance(value.source, Path):
        return Arrays(from_folder(setting.folder, value.source).absolute())
    return from_folder(setting.folder, value).absolute() if isinstance(value, Path) else value


def plain(value: Any) -> Any:
    """A value as JSON and YAML can hold it."""
    if isinstance(value, Arrays):
        return str(value.source) if isinstance(value.source, Path) else None
    if attrs.has(type(value)):
        return {name: plain(getattr(value, name)) for name in options_of(type(value))}
    if isinstance(value, Mapping):
        return {key: plain(item) for key, item in value.items()}
    if isinstance(value, tuple | list):
        return [plain(item) for item in value]
    return str(value) if isinstance(value, Path) else value


def wanted(annotation: Any) -> str:
    """A type, in words."""
    origin, arguments = get_origin(annotation), get_args(annotation)
    if origin is Literal:
        return f"one of {', '.join(map(str, arguments))}"
    if origin in (Union, UnionType):
        return " or ".join(map(wanted, arguments))
    if origin in (tuple, list):
        size = "" if origin is list or ... in arguments else f" of {len(arguments)}"
        return f"a list{size}, each {wanted(arguments[0])}"
    if origin is dict:
        return f"a mapping, each value {wanted(arguments[1])}"
    return _KINDS.get(annotation, "any value")


def _text(value: Any, _: Any = None) -> str:
    if value is None or isinstance(value, dict | list | tuple):
        raise TypeError
    return os.fspath(value) if isinstance(value, Path) else str(value)


def _truth(value: Any, _: Any) -> bool:
    if _text(value).lower() not in _TRUTHS:
        raise ValueError
    return _TRUTHS[_text(value).lower()]


def _number(value: Any, _: Any) -> float:
    if not math.isfinite(number := float(_text(value))):
        raise ValueError
    return number


def _choice(value: Any, annotation: Any) -> Any:
    for choice in get_args(annotation):
        if str(choice) == _text(value):
            return choice
    raise ValueError


def _sequence(value: Any, annotation: Any) -> Any:
    # One item may stand without brackets. cattrs would take a word for a list of its letters.
    items = value if isinstance(value, list | tuple) else [value]
    kinds = get_args(annotation)
    if get_origin(annotation) is list or ... in kinds:
        kinds = kinds[:1] * len(items)
    pairs = zip(items, kinds, strict=True)
    return get_origin(annotation)(_converter.structure(item, kind) for item, kind in pairs)


def _mapping(value: Any, annotation: Any) -> Any:
    if not isinstance(value, Mapping):
        raise TypeError
    kind = get_args(annotation)[1]
    return {_text(key): _converter.structure(item, kind) for key, item in value.items()}


def _is_generic(origin: Any, annotation: Any) -> bool:
    return get_origin(annotation) is origin


# cattrs by itself turns 2.7 into 2, "false" into True and a list into text.
_converter = cattrs.BaseConverter(detailed_validation=False)
_converter.register_structure_hook(str, _text)
_converter.register_structure_hook(float, _number)
_converter.register_structure_hook(int, lambda value, _: int(_text(value)))
_converter.register_structure_hook(bool, _truth)
_converter.register_structure_hook(Path, lambda value, _: Path(_text(value)))
_converter.register_structure_hook(Arrays, lambda value, _: Arrays(Path(_text(value))))
for _origin, _hook in ((Literal, _choice), (tuple, _sequence), (list, _sequence), (dict, _mapping)):
    _converter.register_structure_hook_func(partial(_is_generic, _origin), _hook)
