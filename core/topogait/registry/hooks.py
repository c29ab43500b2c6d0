"""The hooks through which every plugin arrives, the built-in ones too. They only register."""

from collections.abc import Iterable, Mapping
from pathlib import Path

import pluggy

from topogait.protocols import Labeller

NAMESPACE = "topogait"
"""The name of the pluggy project, and of the entry-point group."""

hookimpl = pluggy.HookimplMarker(NAMESPACE)
_hookspec = pluggy.HookspecMarker(NAMESPACE)


@_hookspec
def topogait_stages() -> Mapping[str, Mapping[str, type]] | None:
    """Offer classes by stage and name, as in ``{"filtration": {"radial": Radial}}``."""


@_hookspec
def topogait_recipes() -> Iterable[Path] | None:
    """Offer YAML recipes, each under the name of its file."""


@_hookspec
def topogait_models() -> Mapping[str, Labeller] | None:
    """Offer ready-made models by name. A model file of the same name is preferred."""


@_hookspec
def topogait_layouts() -> Iterable[Path] | None:
    """Offer YAML files that map the names of data layouts to options of ``data``."""


@_hookspec
def topogait_labels() -> Mapping[str, str] | None:
    """Offer the plain words for data sets' own labels, as in ``{"rucksack": "bag"}``."""
