"""Writes an experiment's results as JSON, CSV and one HTML page."""

import csv
import io
import json
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

import attrs
import yaml

from topogait.errors import UsageError
from topogait.experiments.results import Results
from topogait.io.files import replacing
from topogait.recipes.recipe import Recipe

_COLUMNS = "variant,probes,metric,value,low,high,count,unusable,seed,versions,recipe"
_RESOLVED = "# Written by 'topogait run', which replaces it.\n"


def check_outputs(folder: Path) -> None:
    """Raise `UsageError` if writing into `folder` would replace what no run wrote."""
    if folder.exists() and not folder.is_dir():
        raise UsageError(f"{folder}: is not a folder")
    is_own: dict[str, Callable[[str], bool]] = {
        "results.json": lambda text: _recipe_in(text) is not None,
        "results.csv": lambda text: text.startswith(f"{_COLUMNS}\n"),
        "report.html": lambda text: "<title>topogait experiment</title>" in text,
        "resolved.yaml": lambda text: text.startswith(_RESOLVED) or _is_recipe_of(folder, text),
    }
    for name, check in is_own.items():
        path = folder / name
        if path.exists() and not (path.is_file() and check(_text_of(path))):
            raise UsageError(
                f"{path}: was not written by 'topogait run'; move it, or choose another folder"
            )


def _text_of(path: Path) -> str:
    return path.read_text("utf-8", "replace")


def _recipe_in(results: str) -> object:
    with suppress(ValueError, KeyError, TypeError, RecursionError):
        document = json.loads(results)
        if "topogait" in document["versions"] and "rows" in document:
            return document["recipe"]
    return None


def _is_recipe_of(folder: Path, text: str) -> bool:
    """Whether it is the recipe of the results beside it."""
    with suppress(OSError, yaml.YAMLError, RecursionError):
        recipe = _recipe_in(_text_of(folder / "results.json"))
        return recipe is not None and yaml.safe_load(text) == recipe
    return False


def write_outputs(results: Results, recipe: Recipe, folder: Path) -> None:
    """Write each file whole or not at all."""
    texts = {
        "results.json": json.dumps(attrs.asdict(results), indent=1),
        "results.csv": _as_csv(results),
        "report.html": _as_html(results, recipe),
        "resolved.yaml": _RESOLVED + recipe.to_yaml(),
    }
    check_outputs(folder)  # again, since a run is long
    for name, text in texts.items():
        with replacing(folder / name) as draft:
            draft.write_text(text, "utf-8", "backslashreplace", newline="")


def _as_csv(results: Results) -> str:
    text = io.StringIO()
    writer = csv.writer(text)
    writer.writerow(_COLUMNS.split(","))
    provenance = [results.seed, json.dumps(results.versions), json.dumps(results.recipe)]
    for row in results.rows:
        scores = row.scores
        lines = [(name, *attrs.astuple(figure)) for name, figure in scores.figures.items()]
        lines += [
            (f"rank-1, gallery {gallery}, probe {probe}", value, "", "")
            for gallery, by_probe in scores.views.items()
            for probe, value in by_probe.items()
            if gallery
        ]
        for line in lines:
            names = [_as_text(row.variant), _as_text(row.group)]
            writer.writerow([*names, *line, scores.probes, scores.unusable, *provenance])
    return text.getvalue()


def _as_text(cell: str) -> str:
    """Keep a spreadsheet from taking a name for a formula."""
    return f"'{cell}" if cell.lstrip().startswith(("=", "+", "-", "@")) else cell


def _as_html(results: Results, recipe: Recipe) -> str:
    from topogait.pictures import pages, plots

    curves = {
        f"{row.variant} {row.group}".strip(): row.scores.cmc
        for row in results.rows
        if row.scores.cmc
    }
    figure, (axis,) = pages.figure(1, 1, (6.5, 3.4))
    if curves:
        plots.plot_cmc(curves, axis)
    return pages.render(
        "report.html",
        results=results,
        recipe=recipe.to_yaml(),
        cmc=pages.inline(figure) if curves else None,
    )
