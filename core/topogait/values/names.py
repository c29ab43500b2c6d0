"""Names and labels: which are allowed, and which were meant to be the same."""

import re
import unicodedata
from collections.abc import Iterable

from topogait.errors import InputError, UsageError

MAX_NAME_LENGTH = 200

# Letters and marks that show nothing, though Unicode does not class them as control or format.
_BLANKS = re.compile(
    "[\u034f\u115f\u1160\u17b4\u17b5\u2800\u3164\uffa0\ufe00-\ufe0d\U000e0100-\U000e01ef]"
)


def checked_name(name: str) -> str:
    """A name or label as it is stored: composed, with single spaces, and all of it visible."""
    for letter in name.strip():
        category = unicodedata.category(letter)
        if category == "Cs":
            raise UsageError(f"the name {name[:40]!a} is not valid text in this system's encoding")
        if category in ("Cc", "Cf", "Zl", "Zp") or _BLANKS.match(letter):
            raise UsageError(f"the name {name[:40]!r} holds the invisible U+{ord(letter):04X}")
    clean = " ".join(unicodedata.normalize("NFC", name).split())
    if not 0 < len(clean) <= MAX_NAME_LENGTH:
        raise UsageError(f"a name or label is 1 to {MAX_NAME_LENGTH} characters, not {name[:40]!r}")
    return clean


def name_key(name: str) -> str:
    """The same for names that differ only in letter case, width or spacing."""
    # Through upper case, and without the dot that casefold leaves, for Turkish's two kinds of i.
    folded = unicodedata.normalize("NFKC", name).upper().casefold().replace("i\u0307", "i")
    return "".join(unicodedata.normalize("NFKC", folded).split())


def shown(identity: str | None) -> str:
    """An answer in words, which for a stranger never reads the same as for someone's name."""
    if identity is None:
        return "unknown"
    return (
        f'the person named "{identity}"' if name_key(identity).startswith("unknown") else identity
    )


def loosely(text: str) -> str:
    """Text without what people and spreadsheets lose: letter case and leading zeros."""
    return text.casefold().lstrip("0")


def check_spelled_alike(texts: Iterable[str]) -> None:
    """Raise `InputError` if two texts are loosely the same, and yet differ."""
    spellings: dict[str, str] = {}
    for text in texts:
        if (first := spellings.setdefault(loosely(text), text)) != text:
            raise InputError(
                f"{first!r} and {text!r} differ only in leading zeros; spell them alike"
            )
