"""Writes an experiment's results as JSON, CSV and one HTML page."""

import csv
import io
import json
from pathlib import Path

import attrs

from topogait.experiments.results import Results
from topogait.io.files import replacing
from topogait.recipes.recipe import Recipe


def write_outputs(results: Results, recipe: Recipe, folder: Path) -> None:
    """Write each file whole or not at all."""
    texts = {
        "results.json": json.dumps(attrs.asdict(results), indent=1),
        "results.csv": _as_csv(results),
        "report.html": _as_html(results, recipe),
        "resolved.yaml": recipe.to_yaml(),
    }
    for name, text in texts.items():
        with replacing(folder / name) as draft:
            draft.write_text(text, "utf-8", "backslashreplace", newline="")


def _as_csv(results: Results) -> str:
    text = io.StringIO()
    writer = csv.writer(text)
    header = "variant probes metric value low high count unusable seed versions recipe"
    writer.writerow(header.split())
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
