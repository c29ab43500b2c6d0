"""Fills HTML templates. Text is escaped and pictures are inlined, so a page stands alone."""

import base64
import io
from pathlib import Path
from typing import Any

import jinja2
from matplotlib.axes import Axes
from matplotlib.figure import Figure

_TEMPLATES = jinja2.Environment(
    loader=jinja2.PackageLoader("topogait.pictures"),
    autoescape=True,
    undefined=jinja2.StrictUndefined,
    trim_blocks=True,
)


def render(template: str, **values: Any) -> str:
    """The page's text."""
    return _TEMPLATES.get_template(template).render(**values)


def figure(rows: int, columns: int, size: tuple[float, float]) -> tuple[Figure, list[Axes]]:
    """A figure of `size` inches, and its axes row by row. It needs no screen."""
    made = Figure(size, dpi=130, layout="constrained" if rows * columns < 4 else None)
    axes = list(made.subplots(rows, columns, squeeze=False).flat)
    for axis in axes:
        axis.spines[["top", "right"]].set_visible(False)
    return made, axes


def inline(made: Figure) -> str:
    """A figure as the ``src`` of an image."""
    buffer = io.BytesIO()
    made.savefig(buffer, format="png")
    return f"data:image/png;base64,{base64.b64encode(buffer.getvalue()).decode()}"


def is_ours(path: Path) -> bool:
    """Whether a file is a page that topogait wrote."""
    with path.open("rb") as file:
        return b'<meta name="generator" content="topogait">' in file.read(1000)
