"""The commands that list what is installed."""

import json
from typing import Annotated

from typer import Argument, Option

import topogait
from topogait.cli import options
from topogait.cli.output import say, say_json, show_table
from topogait.errors import PluginError


def plugins(as_json: options.AsJson = False) -> None:
    """List every plugin by stage, with its package and options."""
    from topogait.recipes.reference import plugin_entries

    registry, stage = topogait.Registry.installed(), None
    for entry in plugin_entries(registry):
        if as_json:
            say_json(entry)
            continue
        if stage != (stage := entry["stage"]):
            say(stage)
        say(f"  {entry['name']}  ({entry['package']})")
        say(f"    {entry['summary']}")
        for option in entry["options"]:
            default = "(required)" if option["required"] else json.dumps(option["default"])
            say(f"      {option['name']}: {default}")
    if clashes := registry.clashes():
        raise PluginError("; ".join(clashes))


def recipes(
    name: Annotated[
        str | None, Argument(metavar="[NAME]", help="A recipe or file to spell out.")
    ] = None,
    settings: options.Settings = None,
    schema: Annotated[bool, Option("--schema", help="Print a JSON Schema for recipes.")] = False,
    as_json: options.AsJson = False,
) -> None:
    """List the bundled recipes, or check one and print it whole."""
    from topogait.recipes.reference import recipe_entries, recipe_schema

    registry = topogait.Registry.installed()
    if schema:
        print(json.dumps(recipe_schema(registry), indent=2))
    elif name or settings:
        recipe = topogait.Recipe.load(name or "default", settings or ())
        print(json.dumps(recipe.document) if as_json else recipe.to_yaml().rstrip())
    elif as_json:
        for entry in recipe_entries(registry):
            say_json(entry)
    else:
        show_table(
            ["recipe", "description"],
            [(e["name"], e["description"]) for e in recipe_entries(registry)],
        )
