"""The arguments and options that several commands share."""

from collections.abc import Sequence

from click import Context, Parameter, Path, argument, option
from click.shell_completion import CompletionItem

import topogait


def complete_recipe(context: Context, parameter: Parameter, typed: str) -> list[CompletionItem]:
    """The bundled recipes that begin so, or else files."""
    names = [recipe.name for recipe in topogait.Registry.installed().recipes]
    bundled = [CompletionItem(name) for name in names if name.startswith(typed)]
    return bundled or PATH.shell_complete(context, parameter, typed)


# Paths stay strings, so that results name an input as it was typed. Their type is for completion.
PATH = Path(readable=False)
gallery_path = argument("path", type=PATH, metavar="GALLERY")
model_path = argument("path", type=PATH, metavar="MODEL")
inputs = argument("inputs", type=PATH, metavar="INPUT...", nargs=-1, required=True)
recipe = option(
    "--recipe",
    shell_complete=complete_recipe,
    metavar="NAME_OR_FILE",
    help="A bundled recipe or a YAML file.",
)
settings = option(
    "--set",
    "settings",
    metavar="STAGE.OPTION=VALUE",
    multiple=True,
    help="Change the recipe. May be repeated.",
)
jobs = option(
    "--jobs", type=int, metavar="N", help="How many processes. By default, all cores for long work."
)
scheduler = option("--scheduler", metavar="ADDRESS", help="Run on this Dask scheduler.")
as_json = option("--json", "as_json", is_flag=True, help="Print JSON, one line for each result.")
false_match_rate = option(
    "--false-match-rate",
    type=float,
    metavar="RATE",
    help="How often a stranger may be named, such as 0.001.",
)
render = option(
    "--render", type=PATH, metavar="OUT.mp4", help="Write labelled silhouettes as a video."
)
background = option(
    "--background", type=PATH, metavar="IMAGE", help="A picture or clip of the empty scene."
)


def overrides(
    settings: Sequence[str], false_match_rate: float | None = None, background: str | None = None
) -> list[str]:
    """`settings`, followed by the options that are short for one."""
    import json

    lines = list(settings)
    if false_match_rate is not None:
        lines += ["decider=calibrated", f"decider.false_match_rate={false_match_rate}"]
    if background is not None:
        quoted = json.dumps(background, ensure_ascii=False)
        lines += ["segmenter=given-background", f"segmenter.image={quoted}"]
    return lines
