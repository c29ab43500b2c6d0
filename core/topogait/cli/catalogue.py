"""The commands that list what is installed."""

import json
from collections.abc import Sequence

import click

import topogait
from topogait.cli import options
from topogait.cli.output import say, say_json, show_table
from topogait.errors import PluginError


@click.command
@options.as_json
def plugins(as_json: bool) -> None:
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


@click.command
@click.argument("name", required=False, shell_complete=options.complete_recipe)
@options.settings
@click.option("--schema", is_flag=True, help="Print a JSON Schema for recipes.")
@options.as_json
def recipes(name: str | None, settings: Sequence[str], schema: bool, as_json: bool) -> None:
    """List the bundled recipes, or check one and print it whole."""
    from topogait.recipes.reference import recipe_entries, recipe_schema

    registry = topogait.Registry.installed()
    if schema:
        print(json.dumps(recipe_schema(registry), indent=2))
    elif name or settings:
        recipe = topogait.Recipe.load(name or "default", settings)
        print(json.dumps(recipe.document) if as_json else recipe.to_yaml() + _sweeps_remark(recipe))
    elif as_json:
        for entry in recipe_entries(registry):
            say_json(entry)
    else:
        show_table(
            ["recipe", "description"],
            [(e["name"], e["description"]) for e in recipe_entries(registry)],
        )


def _sweeps_remark(recipe: "topogait.Recipe") -> str:
    """A YAML comment, since options such as ``planes: []`` do not show what they stand for."""
    import numpy as np

    if "filtration" not in recipe.signature_stages:
        return "# Nothing is swept."
    complex_ = recipe.complex.build(topogait.Volume(np.ones((4, 4, 4), bool)))
    names = " ".join(sweep.name for sweep in recipe.filtration.sweeps(complex_))
    return f"# The filtration sweeps {' '.join(names.split())}"
