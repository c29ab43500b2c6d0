"""Shortens a first run: a second process compiles, from the end, the kernels that it will need.

A package lists them in its ``kernels.json``, in order of use. Both processes fill numba's cache,
and meet in the middle.
"""

import atexit
import gc
import json
import multiprocessing
import os
import subprocess
import sys
from functools import cache
from importlib import import_module
from pathlib import Path

from numba.core.sigutils import normalize_signature

LIST_NAME = "kernels.json"


def listed(package: str) -> list[tuple[str, str, str]]:
    """The module, name and argument types of each kernel that a package lists."""
    folders = getattr(import_module(package), "__path__", ())  # a plugin may be a single module
    files = (file for folder in folders for file in Path(folder).glob(LIST_NAME))
    return [tuple(kernel) for file in files for kernel in json.loads(file.read_bytes())]


def help_with(module: str, name: str) -> None:
    """Start the second process, if the kernel that is being compiled is a listed one."""
    package = module.partition(".")[0]
    may_start = (
        multiprocessing.current_process().name == "MainProcess" and (os.cpu_count() or 1) > 1
    )
    if may_start and any(kernel[:2] == (module, name) for kernel in listed(package)):
        _start(package)


@cache
def _start(package: str) -> None:
    command, quiet = [sys.executable, "-P", "-m", __name__, package], subprocess.DEVNULL
    helper = subprocess.Popen(command, stdin=quiet, stdout=quiet, stderr=quiet)
    atexit.register(helper.wait)
    atexit.register(helper.kill)


def _compile_listed(package: str) -> None:
    for module, name, types in reversed(listed(package)):
        kernel, stem = getattr(import_module(module), name), module.rpartition(".")[2]
        # numba writes its index before its code. In between, an older version's code would pass
        # for the new, so a kernel that was ever cached here is left to the first process.
        if not any(Path(kernel.stats.cache_path).glob(f"{stem}.{name}-*")):
            kernel.compile(normalize_signature(types)[0])


if __name__ == "__main__":
    gc.disable()
    multiprocessing.current_process().name = "helper"  # and so it starts none of its own
    _compile_listed(sys.argv[1])
