"""The arguments and options that several commands share."""

from typing import Annotated

from typer import Argument, Option

# Paths stay strings, so that results name an input exactly as it was typed.
GalleryPath = Annotated[str, Argument(metavar="GALLERY", help="The gallery file.")]
ModelPath = Annotated[str, Argument(metavar="MODEL", help="The model file.")]
Inputs = Annotated[
    list[str], Argument(metavar="INPUT...", help="Videos, folders of frames, or array files.")
]
RecipeName = Annotated[
    str | None, Option("--recipe", metavar="NAME_OR_FILE", help="A bundled recipe or a YAML file.")
]
Settings = Annotated[
    list[str] | None,
    Option("--set", metavar="STAGE.OPTION=VALUE", help="Change the recipe. May be repeated."),
]
Jobs = Annotated[
    int | None, Option(metavar="N", help="How many processes. By default, all cores for long work.")
]
Scheduler = Annotated[str | None, Option(metavar="ADDRESS", help="Run on this Dask scheduler.")]
AsJson = Annotated[bool, Option("--json", help="Print JSON, one line for each result.")]
FalseMatchRate = Annotated[
    float | None, Option(metavar="RATE", help="How often a stranger may be named, such as 0.001.")
]
Render = Annotated[
    str | None, Option(metavar="OUT.mp4", help="Write labelled silhouettes as a video.")
]
Background = Annotated[
    str | None, Option(metavar="IMAGE", help="A picture or clip of the empty scene.")
]


def overrides(
    settings: list[str] | None, false_match_rate: float | None = None, background: str | None = None
) -> list[str]:
    """`settings`, followed by the options that are short for one."""
    import json

    lines = list(settings or ())
    if false_match_rate is not None:
        lines += ["decider=calibrated", f"decider.false_match_rate={false_match_rate}"]
    if background is not None:
        quoted = json.dumps(background, ensure_ascii=False)
        lines += ["segmenter=given-background", f"segmenter.image={quoted}"]
    return lines
