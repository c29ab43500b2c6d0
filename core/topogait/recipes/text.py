"""Reads YAML with every scalar left as typed, so that subject ``001`` and view ``036`` survive.

An option's own type decides later what its text means.
"""

from collections.abc import Iterator
from itertools import count
from typing import Any

import yaml

from topogait.errors import RecipeError

MAX_BYTES = 256 * 1024
MAX_DEPTH = 16
MAX_VALUES = 50_000

_NULLS = {"", "~", "null", "Null", "NULL"}


def parse(text: str | bytes, origin: str) -> Any:
    """Turn YAML into dicts, lists, strings and None. Errors start with `origin`."""
    if len(text) > MAX_BYTES:
        raise RecipeError(f"{origin}: is larger than the limit of {MAX_BYTES // 1024} KB")
    try:
        node = yaml.compose(text, yaml.BaseLoader)
        return None if node is None else _plain(node, 0, count())
    except RecursionError:
        raise RecipeError(f"{origin}: is nested more than {MAX_DEPTH} deep") from None
    except yaml.MarkedYAMLError as error:
        line = f", line {error.problem_mark.line + 1}" if error.problem_mark else ""
        hint = "; quote text that starts with {" if "but found '<scalar>'" in str(error) else ""
        raise RecipeError(f"{origin}{line}: {error.problem}{hint}") from error
    except yaml.YAMLError as error:
        raise RecipeError(f"{origin}: is not UTF-8 text ({str(error).splitlines()[0]})") from error


def _plain(node: yaml.Node, depth: int, counter: Iterator[int]) -> Any:
    # Aliases can make a few lines expand without end.
    if depth > MAX_DEPTH:
        raise _problem(node, f"is nested more than {MAX_DEPTH} deep")
    if next(counter) > MAX_VALUES:
        raise _problem(node, f"holds more than {MAX_VALUES:,} values")
    if node.tag.removeprefix("tag:yaml.org,2002:") not in {"str", "seq", "map"}:
        raise _problem(node, f"tags such as {node.tag} are not allowed")
    if isinstance(node, yaml.ScalarNode):
        return None if node.style is None and node.value in _NULLS else node.value
    if isinstance(node, yaml.SequenceNode):
        return [_plain(item, depth + 1, counter) for item in node.value]
    mapping = {}
    for key, value in node.value:
        if not isinstance(key, yaml.ScalarNode):
            raise _problem(key, "a key must be a word; put quotes around text with { or [ in it")
        if key.value in mapping:
            raise _problem(key, f"the key {key.value!r} is repeated")
        mapping[key.value] = _plain(value, depth + 1, counter)
    return mapping


def _problem(node: yaml.Node, problem: str) -> yaml.MarkedYAMLError:
    return yaml.MarkedYAMLError(problem=problem, problem_mark=node.start_mark)
