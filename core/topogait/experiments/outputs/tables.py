"""An experiment's tables as Markdown and as LaTeX, to paste into a paper."""

import re
from collections.abc import Iterator, Sequence

from topogait.experiments.results import Results

NOTE = "Written by 'topogait run', which replaces it."

_WORD_COLUMNS = ("variant", "probes", "figure")
_FIGURE = re.compile(r"(\S+) \((.+?)(?:-| to )(.+)\)(?:, sd (\S+))?")
_LATEX = {sign: f"\\{sign}" for sign in "&%$#_{}"} | {
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    "[": "{[}",
    "]": "{]}",
    "*": "{*}",
}


def captioned_tables(results: Results) -> Iterator[tuple[str, list[str], list[list[str]]]]:
    """Each table's caption, header and rows."""
    units = "Per cent, with 95 % intervals over people." + _uneven_embedding(results)
    if results.validation:
        yield (
            f"Test people, under the variant that was best on the validation people. {units}",
            *results.table(),
        )
        yield f"Validation people. {units}", *results.table(validation=True)
    else:
        title = results.recipe["description"].rstrip(". ")
        yield f"{title}. {units}" if title else units, *results.table()
    if results.comparisons:
        people = "validation people" if results.validation else "people"
        yield (
            f"Each variant minus {results.comparisons[0].baseline}, in points, with 95 % intervals "
            f"over {people}. The p-values are corrected for the number of comparisons.",
            *results.comparison_table(),
        )


def _uneven_embedding(results: Results) -> str:
    """An embedder that suits only some variants is a difference that their labels do not show."""
    rows = [*results.rows, *results.validation]
    embedded = dict.fromkeys(row.variant for row in rows if row.recipe["embedder"])
    is_even = not embedded or all(row.recipe["embedder"] for row in rows)
    return "" if is_even else f" Only {'; '.join(embedded)} ran with the embedder."


def as_markdown(results: Results) -> str:
    """Pipe tables, each under its caption."""
    lines = [f"<!-- {NOTE} -->"]
    for caption, header, rows in captioned_tables(results):
        rule = ["---" if title in _WORD_COLUMNS else "---:" for title in header]
        table = [[*map(_markdown, header)], rule, *([*map(_markdown, row)] for row in rows)]
        lines += ["", _markdown(caption), "", *(f"| {' | '.join(row)} |" for row in table)]
    return "\n".join(lines) + "\n"


def as_latex(results: Results) -> str:
    """Floating tables that need no package, with each interval under its figure."""
    lines = [f"% {NOTE}"]
    for caption, header, rows in captioned_tables(results):
        columns = "".join("l" if title in _WORD_COLUMNS else "c" for title in header)
        lines += [
            r"\begin{table*}",
            r"\centering\footnotesize\setlength{\tabcolsep}{3pt}",
            rf"\caption{{{_latex(caption)}}}",
            rf"\begin{{tabular}}{{{columns}}}",
            r"\hline",
            " & ".join(_stacked([*map(_latex, title.split())]) for title in header) + r" \\",
            r"\hline",
            *(" & ".join(map(_latex_cell, header, row)) + r" \\" for row in rows),
            r"\hline",
            r"\end{tabular}",
            r"\end{table*}",
        ]
    return "\n".join(lines) + "\n"


def _markdown(text: str) -> str:
    return re.sub(r"([\\|*`<\[]|\b_|_\b)", r"\\\1", " ".join(text.split()))


def _latex(text: str) -> str:
    return " ".join(text.split()).translate(str.maketrans(_LATEX))


def _latex_cell(title: str, cell: str) -> str:
    if title == "variant":
        return _stacked([*map(_latex, re.split(r" (?=[\w.]+=)", cell))], "l")
    if title in _WORD_COLUMNS or not (found := _FIGURE.fullmatch(cell)):
        return _latex(cell)
    value, low, high, deviation = found.groups()
    if title == "difference":
        return f"${value}$ (${low}$ to ${high}$)"
    spread = rf" $\pm$ {deviation}" if deviation else ""
    return _stacked([value + spread, rf"{{\scriptsize {low}--{high}}}"])


def _stacked(lines: Sequence[str], side: str = "c") -> str:
    """Lines in one cell, the first of them level with the rest of the row."""
    body = r"\\".join(lines)
    stack = rf"\begin{{tabular}}[t]{{@{{}}{side}@{{}}}}{body}\end{{tabular}}"
    return stack if len(lines) > 1 else body
