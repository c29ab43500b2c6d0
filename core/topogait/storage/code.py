"""A digest of all the code that some modules can run, found by following their imports.

A version number would miss the edits of someone who is working on a plugin, so source files count
by their content. Installed libraries count by their version. Nothing is imported on the way.
"""

import ast
import inspect
import marshal
import re
import sys
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from hashlib import sha256
from importlib.machinery import PathFinder
from importlib.util import find_spec, resolve_name
from pathlib import Path
from types import CodeType
from typing import Any

# Parsing whole files would take a tenth of a second at every start.
_IMPORT = re.compile(
    r"^[ \t]*((?:from[ \t]+[\w.]+[ \t]+)?import[ \t]*(?:\([^)]*\)|(?:.*\\\n)*.*))", re.MULTILINE
)


@cache
def class_digest(cls: type) -> str:
    """Changes when a class's code, or any that it calls, may have changed."""
    found = {cls.__qualname__}
    for owner in cls.__mro__:
        if owner.__module__ != "__main__" and _package_location(_top(owner.__module__)):
            found.add(module_digest(owner.__module__))
        else:  # from a script or a notebook, most of which has nothing to do with it
            found.update(_reachable(owner, set()))
    return _digest(found)


@cache
def module_digest(name: str) -> str:
    """Changes with a module's source, and with all that it imports from outside the stdlib."""
    followed = (None, _distribution(_top(name)), _distribution(_top(__name__)))
    found, pending = dict[str, str](), [name]
    while pending:
        if (module := pending.pop()) in found or not _package_location(_top(module)):
            continue
        if (library := _distribution(_top(module))) not in followed:
            found[module] = str(library)
        elif path := _file(module):
            found[module], imports = _read(module, path)
            pending += imports
    return _digest(set(found.values()))


def file_digest(thing: type) -> str:
    """Changes with the one file in which `thing` is written."""
    return _read(thing.__module__, Path(inspect.getfile(thing)))[0]


def _digest(parts: set[str]) -> str:
    return sha256(repr(sorted(parts)).encode()).hexdigest()


def _top(module: str) -> str:
    return module.partition(".")[0]


@cache
def _package_location(top: str) -> Path | None:
    """The file or folder of a top-level module, unless it is absent or in the stdlib."""
    with suppress(ValueError):
        if top not in sys.stdlib_module_names and (spec := find_spec(top)):
            places = [*(spec.submodule_search_locations or ()), spec.origin]
            return next((Path(place) for place in places if place), None)
    return None


@cache
def _distribution(top: str) -> str | None:
    """The name and version that installed a top-level module, or None for loose source.

    `importlib.metadata.packages_distributions` would parse every installed file list.
    """
    if location := _package_location(top):
        entry = re.compile(f"^{re.escape(location.name)}[/,]".encode(), re.MULTILINE)
        likely_first = sorted(_records(location.parent), key=lambda r: top not in r.parent.name)
        for record in likely_first:
            if location.name.encode() in (listed := record.read_bytes()) and entry.search(listed):
                return record.parent.stem
    return None


@cache
def _records(site: Path) -> list[Path]:
    return sorted(site.glob("*.dist-info/RECORD"))


@cache
def _file(module: str) -> Path | None:
    *packages, last = module.split(".")
    spec = find_spec(last) if not packages else None
    if packages and (location := _package_location(packages[0])):
        spec = PathFinder.find_spec(last, [str(location.joinpath(*packages[1:]))])
    return Path(spec.origin) if spec and spec.origin and spec.has_location else None


@cache
def _read(module: str, path: Path) -> tuple[str, list[str]]:
    """A file's digest, and the modules that it may import."""
    source = path.read_bytes()
    package = module if path.stem == "__init__" else module.rpartition(".")[0]
    imports: list[str] = []
    for statement in _IMPORT.findall(source.decode(errors="replace")):
        with suppress(SyntaxError, ImportError, ValueError):  # prose that reads like an import
            for node in ast.parse(statement).body:
                if isinstance(node, ast.Import):
                    imports += [alias.name for alias in node.names]
                elif isinstance(node, ast.ImportFrom):
                    base = resolve_name("." * node.level + (node.module or ""), package)
                    imports += [base, *(f"{base}.{alias.name}" for alias in node.names)]
    return sha256(source).hexdigest(), imports


def _reachable(thing: Any, seen: set[int]) -> Iterator[str]:
    """What a script's class or function holds, and the globals that its code names."""
    if id(thing) in seen:
        return
    seen.add(id(thing))
    thing = getattr(thing, "py_func", None) or getattr(thing, "fget", None) or thing
    thing = getattr(thing, "__wrapped__", None) or getattr(thing, "__func__", thing)
    has_code = inspect.isfunction(thing) or inspect.isclass(thing)
    if inspect.ismodule(thing) or (has_code and thing.__module__ != "__main__"):
        yield module_digest(thing.__name__ if inspect.ismodule(thing) else thing.__module__)
    elif inspect.isclass(thing):
        for name, member in vars(thing).items():
            yield from () if name.startswith("__") else _reachable(member, seen)
    elif inspect.isfunction(thing):
        yield repr(thing.__defaults__)
        for code in _nested(thing.__code__):
            constants = [each for each in code.co_consts if not isinstance(each, CodeType)]
            yield marshal.dumps((code.co_code, code.co_names, constants), 2).hex()
            for name in thing.__globals__.keys() & code.co_names:
                yield from _reachable(thing.__globals__[name], seen)
    elif " at 0x" not in repr(thing):
        yield repr(thing)


def _nested(code: CodeType) -> Iterator[CodeType]:
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _nested(constant)
