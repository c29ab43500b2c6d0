"""Writes an experiment's folder, and spares whatever else is in it."""

import csv
import json
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path

import attrs
import yaml

from topogait.errors import UsageError
from topogait.experiments.outputs import matrices, sheets, tables
from topogait.experiments.outputs.report import as_html
from topogait.experiments.results import Results
from topogait.experiments.running import Run
from topogait.io.files import replacing
from topogait.recipes.recipe import Recipe

_BEGINNINGS = {
    "results.csv": sheets.FIGURES,
    "probes.csv": sheets.PROBES,
    "comparisons.csv": sheets.COMPARISONS,
    "curves.csv": sheets.CURVES,
    "results.md": f"<!-- {tables.NOTE}",
    "results.tex": f"% {tables.NOTE}",
    "resolved.yaml": f"# {tables.NOTE}",
}


def check_outputs(folder: Path) -> None:
    """Raise `UsageError` if writing into `folder` would replace what no run wrote."""
    if folder.exists() and not folder.is_dir():
        raise UsageError(f"{folder}: is not a folder")
    is_own: dict[str, Callable[[Path], bool]] = {
        **dict.fromkeys(_BEGINNINGS, _begins_as_written),
        "resolved.yaml": lambda p: _begins_as_written(p) or _is_recipe_of(folder, _text_of(p)),
        "results.json": lambda path: _recipe_in(_text_of(path)) is not None,
        "report.html": lambda path: "<title>topogait experiment</title>" in _text_of(path),
        matrices.NAME: matrices.holds_scores,
    }
    for name, check in is_own.items():
        path = folder / name
        if path.exists() and not (path.is_file() and check(path)):
            raise UsageError(
                f"{path}: was not written by 'topogait run'; move it, or choose another folder"
            )


def write_outputs(results: Results, recipe: Recipe, runs: Sequence[Run], folder: Path) -> None:
    """Write each file whole or not at all. An earlier run's file that this one lacks goes."""
    rows = [*results.rows, *results.validation]
    sweeps = dict.fromkeys(" ".join(" ".join(row.sweeps).split()) for row in rows if row.sweeps)
    remarks = [tables.NOTE, *(f"The filtration sweeps {names}" for names in sweeps)]
    contents: dict[str, str | sheets.Lines | None] = {
        "results.json": json.dumps(attrs.asdict(results), indent=1),
        "results.csv": sheets.figure_lines(results),
        "probes.csv": sheets.probe_lines(runs),
        "comparisons.csv": sheets.comparison_lines(results) if results.comparisons else None,
        "curves.csv": sheets.curve_lines(results) if any(r.scores.curve for r in rows) else None,
        "results.md": tables.as_markdown(results),
        "results.tex": tables.as_latex(results),
        "report.html": as_html(results, recipe),
        "resolved.yaml": "".join(f"# {remark}\n" for remark in remarks) + recipe.to_yaml(),
    }
    check_outputs(folder)  # again, since a run is long
    for name, content in contents.items():
        if content is None:
            (folder / name).unlink(missing_ok=True)
            continue
        with (
            replacing(folder / name) as draft,
            draft.open("w", encoding="utf-8", errors="backslashreplace", newline="") as file,
        ):
            if isinstance(content, str):
                file.write(content)
            else:
                csv.writer(file).writerows(map(_as_text, line) for line in content)


def _as_text(cell: object) -> object:
    """Keep a spreadsheet from taking a name for a formula."""
    is_formula = isinstance(cell, str) and cell.lstrip().startswith(("=", "+", "-", "@"))
    return f"'{cell}" if is_formula else cell


def _begins_as_written(path: Path) -> bool:
    beginning = _BEGINNINGS[path.name].encode()
    with path.open("rb") as file:
        return file.read(len(beginning)) == beginning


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
