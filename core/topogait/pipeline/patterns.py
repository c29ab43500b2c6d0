"""Path patterns, such as ``{subject}/{condition:nm|bg}-{take}/{view}``."""

import re

from topogait.errors import RecipeError

_TOKEN = re.compile(r"(\*\*/|/\*\*|\*\*|\*|\{[^{}]*\})")
_WILDCARDS = {"**/": "(?:.*/)?", "/**": "(?:/.*)?", "**": ".*", "*": "[^/]*"}
_MOST_TOKENS = 16


def compile_pattern(pattern: str) -> re.Pattern[str]:
    """The expression for an input's relative path. Deeper folders may follow."""
    tokens, expression, seen = _TOKEN.split(pattern.strip("/")), "", set()
    if len(tokens) > 2 * _MOST_TOKENS:
        raise RecipeError(f"data.pattern has more than {_MOST_TOKENS} fields and wildcards")
    for token in tokens:
        if token in _WILDCARDS:
            expression += _WILDCARDS[token]
        elif token.startswith("{") and token.endswith("}"):
            name, _, words = token[1:-1].partition(":")
            if not name.isidentifier():
                raise RecipeError(f"data.pattern: {token} must name a field, as in {{subject}}")
            choices = "|".join(map(re.escape, words.split("|"))) if words else "[^/]+?"
            expression += f"(?P={name})" if name in seen else f"(?P<{name}>{choices})"
            seen.add(name)
        else:
            expression += re.escape(token)
    return re.compile(f"{expression}(?:/.*)?", re.IGNORECASE | re.DOTALL)
