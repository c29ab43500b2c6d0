"""Lets a stage do several small frames in a row, while the processor has its code at hand."""

from collections.abc import Callable, Iterable, Iterator
from typing import TypeVar

Item = TypeVar("Item")

_MOST_ITEMS, _MOST_BYTES = 32, 2**20


def in_bursts(items: Iterable[Item], size_of: Callable[[Item], int]) -> Iterator[Item]:
    """The same items, taken a few ahead. An error still comes after all that preceded it."""
    burst, size = list[Item](), 0
    try:
        for item in items:
            burst.append(item)
            size += size_of(item)
            if len(burst) == _MOST_ITEMS or size > _MOST_BYTES:
                yield from burst
                burst, size = [], 0
    except Exception:
        yield from burst
        raise
    yield from burst
