"""Imports libraries that cannot be installed everywhere."""

from importlib import import_module
from typing import Any

from topogait import PluginError


def import_gudhi(module: str, instead: str) -> Any:
    """A module of GUDHI. If that is absent, the error says what to use `instead`."""
    try:
        return import_module(module)
    except ModuleNotFoundError as error:
        raise PluginError(
            "this stage needs the package gudhi, which is not installed and has no wheel for "
            f"Linux on Arm; build it from source, or use {instead}"
        ) from error
