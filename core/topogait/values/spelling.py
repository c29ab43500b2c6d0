"""Notices names that were meant to be the same."""

from collections.abc import Iterable

from topogait.errors import InputError


def loosely(text: str) -> str:
    """Text without what people and spreadsheets lose: letter case and leading zeros."""
    return text.casefold().lstrip("0")


def check_spelled_alike(texts: Iterable[str]) -> None:
    """Raise `InputError` if two texts are loosely the same, and yet differ."""
    spellings: dict[str, str] = {}
    for text in texts:
        if (first := spellings.setdefault(loosely(text), text)) != text:
            raise InputError(
                f"{first!r} and {text!r} differ only in letter case or zeros; spell them alike"
            )
