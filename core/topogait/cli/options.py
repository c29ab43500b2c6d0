"""The arguments and options that several commands share."""

import json
import pathlib
from collections.abc import Callable, Sequence
from functools import wraps
from typing import Any

from click import Choice, Context, Parameter, Path, argument, option
from click.shell_completion import CompletionItem

import topogait

Reading = dict[str, Any]
"""The arguments ``background`` and ``inputs`` of a pipeline, gallery or model."""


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
layout = option(
    "--layout",
    metavar="NAME_OR_PATTERN",
    help="Read a data set's folder, with each walk's subject, view and other fields.",
)
camera = option(
    "--camera", metavar="NAME", help="The camera that filmed it, as 'adapt' learned it."
)
_kind = option(
    "--input", "kind", type=Choice(["camera", "masks"]), help="What the frames show, if unclear."
)
_fps = option(
    "--fps", type=float, metavar="RATE", help="Frames a second, for inputs that hold no times."
)


def input_options(command: Callable[..., None]) -> Callable[..., None]:
    """Add the options that say how to read inputs, and pass them on as ``reading``."""

    @wraps(command)
    def gathered(
        kind: Any, fps: float | None, certificate: str | None = None, **others: Any
    ) -> None:
        trusted = pathlib.Path(certificate) if certificate else None
        reading = {"inputs": topogait.InputOptions(kind, fps, trusted)}
        if "background" in others:
            reading["background"] = others.pop("background")
        command(reading=reading, **others)

    return _kind(_fps(gathered))


def reading(command: Callable[..., None]) -> Callable[..., None]:
    """`input_options`, and ``--background``."""
    help_text = "A picture or clip of the empty scene."
    return option("--background", type=PATH, metavar="IMAGE", help=help_text)(
        input_options(command)
    )


def overrides(settings: Sequence[str], false_match_rate: float | None) -> list[str]:
    """`settings`, followed by the option that is short for one."""
    rate = [] if false_match_rate is None else [f"decider.false_match_rate={false_match_rate}"]
    return [*settings, *rate]


def laid_out(layout: str | None, settings: Sequence[str]) -> list[str]:
    """`settings` after one for ``--layout``, so that others such as ``data.only`` can join it."""
    if layout is None:
        return list(settings)
    named = f"data.pattern={json.dumps(layout)}" if "{" in layout else f"data.layout={layout}"
    return [named, *settings]
