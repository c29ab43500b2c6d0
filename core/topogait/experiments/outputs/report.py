"""An experiment as one HTML page."""

from collections.abc import Callable, Mapping
from typing import Any

from topogait.experiments.outputs.tables import captioned_tables
from topogait.experiments.results import Results, summarised
from topogait.recipes.recipe import Recipe


def as_html(results: Results, recipe: Recipe) -> str:
    """The tables, the curves, and each row's views, confusions and worst mistakes."""
    from topogait.pictures import pages, plots

    def picture(plot: Callable[..., Any], curves: Mapping[str, Any]) -> str | None:
        if not (curves := {name: curve for name, curve in curves.items() if curve}):
            return None
        figure, (axis,) = pages.figure(1, 1, (6.5, 3.4))
        plot(curves, axis)
        return pages.inline(figure)

    rows = summarised(results.rows)
    scores = {f"{row.variant} {row.group}".strip(): row.scores for row in rows}
    return pages.render(
        "report.html",
        results=results,
        recipe=recipe.to_yaml(),
        rows=rows,
        tables=list(captioned_tables(results)),
        cmc=picture(plots.plot_cmc, {name: each.cmc for name, each in scores.items()}),
        naming=picture(plots.plot_naming, {name: each.curve for name, each in scores.items()}),
    )
