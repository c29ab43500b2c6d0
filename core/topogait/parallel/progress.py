"""A progress bar for long work, shown only to someone at a terminal."""

import sys
from collections.abc import Iterable, Iterator
from typing import TypeVar

Item = TypeVar("Item")

_FEWEST_STEPS = 10


def with_progress(items: Iterable[Item], total: int, label: str) -> Iterator[Item]:
    """Pass `items` through, counting them on stderr."""
    if total < _FEWEST_STEPS or not sys.stderr.isatty():
        yield from items
        return
    from rich.console import Console
    from rich.progress import Progress

    # Results that are piped must stay on stdout; on a terminal they scroll above the bar.
    with Progress(
        console=Console(stderr=True), transient=True, redirect_stdout=sys.stdout.isatty()
    ) as progress:
        yield from progress.track(items, total, description=label)
