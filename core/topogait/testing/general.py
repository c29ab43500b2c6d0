"""Checks for every plugin."""

import pickle
from pathlib import Path
from typing import Any

import attrs

from topogait.recipes.options import Setting, build, plain
from topogait.registry.implementations import options_of, parts_of
from topogait.testing.expectations import ConformanceError, expect


def check_is_frozen(plugin: Any) -> None:
    """A plugin keeps no state, so that it can be shared between calls and threads."""
    try:
        plugin.scratch = None
    except attrs.exceptions.FrozenInstanceError:
        return
    except AttributeError:
        pass
    raise ConformanceError("must be a frozen attrs class; mark it with @attrs.frozen")


def check_has_summary(plugin: Any) -> None:
    """`topogait plugins` shows the docstring."""
    expect(type(plugin).__doc__, "needs a docstring")


def check_options_round_trip(plugin: Any) -> None:
    """A gallery stores the options as plain data, and must get the same plugin back."""
    for option in options_of(type(plugin)).values():
        expect(option.annotation is not None, f"option {option.name} needs a type annotation")
    settings = {name: Setting(value, "check", Path()) for name, value in plain(plugin).items()}
    parts = {key: getattr(plugin, key) for key in parts_of(type(plugin))}
    again = build(type(plugin), "plugin", settings, "check", **parts)
    expect(plain(again) == plain(plugin), "its options must survive being written in a recipe")


def check_travels_to_workers(plugin: Any) -> None:
    """Worker processes get a pickled copy."""
    from joblib import wrap_non_picklable_objects

    wrapped = wrap_non_picklable_objects(plugin, keep_wrapper=False)
    arrived = pickle.loads(pickle.dumps(wrapped))
    expect(plain(arrived) == plain(plugin), "its options must survive being pickled")


CHECKS = [check_is_frozen, check_has_summary, check_options_round_trip, check_travels_to_workers]
