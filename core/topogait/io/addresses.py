"""Cameras and streams, whose addresses may hold passwords."""

import re


def is_live(source: object) -> bool:
    """Whether a source is a camera's index or a stream's URL."""
    return isinstance(source, int) or (isinstance(source, str) and "://" in source)


def without_secrets(source: object) -> str:
    """A source's name with no user, password, path or query, any of which may be a secret."""
    if isinstance(source, int):
        return f"camera {source}"
    scheme, _, rest = str(source).partition("://")
    authority, *further = re.split(r"[/?#]", rest, maxsplit=1)
    # A later @ may end a password that holds a slash, or be part of one in the query.
    host = "..." if further and "@" in further[0] else authority.rpartition("@")[2]
    return f"{scheme}://{host}"
