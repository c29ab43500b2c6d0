"""Describes the installed plugins and recipes: as plain data, and as a JSON Schema."""

from types import NoneType, UnionType
from typing import Any, Literal, Union, get_args, get_origin

import attrs

from topogait.protocols import STAGES
from topogait.recipes.data import DataSection, layouts
from topogait.recipes.layers import read_document
from topogait.recipes.options import plain, wanted
from topogait.registry.implementations import Implementation, Option, options_of
from topogait.registry.registry import Registry

Schema = dict[str, Any]

# An editor reads 001 or 2024 as a number, where a recipe takes it as the text that was typed.
_JSON_TYPES = {bool: "boolean", int: "integer", float: "number", NoneType: "null"}
_TEXT = {"type": ["string", "number"]}


def plugin_entries(registry: Registry) -> list[dict[str, Any]]:
    """Each implementation, by stage, with its package, summary and options."""
    return [
        {
            "stage": stage,
            "name": offer.name,
            "package": offer.package,
            "summary": offer.summary,
            "options": [
                {
                    "name": option.name,
                    "takes": wanted(option.annotation),
                    "required": option.default is attrs.NOTHING,
                    "default": None if option.default is attrs.NOTHING else plain(option.default),
                    "summary": option.summary,
                }
                for option in offer.options.values()
            ],
        }
        for stage in STAGES
        for offer in registry.of_stage(stage)
    ]


def recipe_entries(registry: Registry) -> list[dict[str, str]]:
    """Each bundled recipe, with its package and description."""
    return [
        {
            "name": recipe.name,
            "package": recipe.package,
            "description": str(read_document(recipe.path, recipe.name).get("description", "")),
        }
        for recipe in registry.recipes
    ]


def recipe_schema(registry: Registry) -> Schema:
    """A JSON Schema with which editors complete and check recipes."""
    stages = {stage: _stage_schema(stage, registry.of_stage(stage)) for stage in STAGES}
    data = _mapping_schema(options_of(DataSection), {"layout": {"enum": list(layouts(registry))}})
    return {
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "title": "topogait recipe",
        "type": "object",
        "additionalProperties": False,
        "properties": {
            "extends": {"type": "string", "examples": [recipe.name for recipe in registry.recipes]},
            "description": {"type": "string"},
            "seed": {"type": "integer", "minimum": 0},
            **stages,
            "embedder": {"anyOf": [stages["embedder"], {"type": "null"}]},
            "augmenters": _list_schema(stages["augmenters"]),
            "data": {"anyOf": [{"enum": list(layouts(registry))}, data]},
            "sweep": {"type": ["object", "null"], "additionalProperties": {"type": "array"}},
        },
    }


def _stage_schema(stage: str, offers: list[Implementation]) -> Schema:
    forms: list[Schema] = [{"enum": [offer.name for offer in offers]}]
    for offer in offers:
        form = _mapping_schema(offer.options, {"use": {"const": offer.name}})
        forms.append({"title": offer.name, "description": offer.summary, **form})
    if stage == "classifier":  # scikit-learn's are named like classes, and declare no types
        name = {"type": "string", "pattern": "^[A-Z]"}
        forms += [name, {"type": "object", "properties": {"use": name}, "required": ["use"]}]
    return {"anyOf": forms}


def _mapping_schema(options: dict[str, Option], fixed: dict[str, Schema]) -> Schema:
    properties = {}
    for name, option in options.items():
        default = {} if option.default is attrs.NOTHING else {"default": plain(option.default)}
        properties[name] = {
            "description": option.summary,
            **default,
            **_type_schema(option.annotation),
        }
    return {"type": "object", "additionalProperties": False, "properties": properties | fixed}


def _type_schema(annotation: Any) -> Schema:
    origin, arguments = get_origin(annotation), get_args(annotation)
    if origin is Literal:
        return {"enum": list(arguments)}
    if origin in (Union, UnionType):
        return {"anyOf": [_type_schema(argument) for argument in arguments]}
    if origin is list or (origin is tuple and ... in arguments):
        return _list_schema(_type_schema(arguments[0]))
    if origin is tuple:
        items = [_type_schema(argument) for argument in arguments]
        return {"type": "array", "prefixItems": items, "minItems": len(items), "items": False}
    if origin is dict:
        return {"type": "object", "additionalProperties": _type_schema(arguments[1])}
    if annotation in _JSON_TYPES:
        return {"type": _JSON_TYPES[annotation]}
    return {} if annotation in (Any, None) else _TEXT


def _list_schema(item: Schema) -> Schema:
    return {"anyOf": [{"type": "array", "items": item}, item]}
