"""Printing: results to stdout, all else to stderr, and users' text always as text."""

import json
import logging
import re
import sys
from collections.abc import Callable, Iterable, Sequence
from typing import Any


def printable(text: str) -> str:
    """Spell out control characters, so that a file's name cannot steer the terminal."""
    return re.sub(r"[\x00-\x1f\x7f-\x9f]", lambda found: repr(found[0])[1:-1], text)


def say(line: str) -> None:
    """Print a line of results at once."""
    print(printable(line), flush=True)


def say_json(value: Any) -> None:
    """Print a result as one line of JSON."""
    import attrs

    print(json.dumps(value, default=attrs.asdict), flush=True)


def complain(message: str) -> None:
    """Print an error as one line."""
    print(f"error: {printable(message)}", file=sys.stderr)


class NoticeHandler(logging.Handler):
    """Prints the library's notices on stderr."""

    def emit(self, record: logging.LogRecord) -> None:
        print(printable(record.getMessage()), file=sys.stderr)


def report(
    outcomes: Iterable[Any], in_words: Callable[[Any], str] | None, as_json: bool
) -> list[Any]:
    """Print each result and failure as it comes, and return them all."""
    from topogait import Failure

    seen = []
    for outcome in outcomes:
        seen.append(outcome)
        if isinstance(outcome, Failure):
            complain(str(outcome))
        if as_json:
            say_json(outcome)
        elif in_words and not isinstance(outcome, Failure):
            say(f"{outcome.source} [{outcome.frames[0]}:{outcome.frames[1]}]  {in_words(outcome)}")
    return seen


def exit_if_any_failed(outcomes: Iterable[Any]) -> None:
    """End with status 1 if an input could not be used."""
    from topogait import Failure

    if any(isinstance(outcome, Failure) for outcome in outcomes):
        raise SystemExit(1)


def show_table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Print aligned columns. When piped, no line is wrapped."""
    from rich import box
    from rich.console import Console
    from rich.table import Column, Table
    from rich.text import Text

    columns = (Column(Text(printable(title)), overflow="fold") for title in header)
    table = Table(*columns, box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    for row in rows:
        table.add_row(*(Text(printable(str(cell))) for cell in row))
    console = Console(width=None if sys.stdout.isatty() else 10_000)
    with console.capture() as capture:
        console.print(table)
    print("\n".join(line.rstrip() for line in capture.get().splitlines()))


def counted(count: int, one: str, many: str = "") -> str:
    """As in ``1 walk`` and ``2 walks``."""
    return f"{count} {one if count == 1 else many or one + 's'}"
