"""A conformance kit: small named checks that a plugin keeps its protocol's promises.

Call `check_plugin`, or make one pytest test of each check::

    @parametrize_with_checks("filtration", Radial())
    def test_conformance(plugin, check):
        check(plugin)
"""

from collections.abc import Callable
from typing import Any

from topogait.errors import UsageError
from topogait.protocols import STAGES
from topogait.testing import decisions, footage, general, topology
from topogait.testing.expectations import ConformanceError

__all__ = ["ConformanceError", "check_plugin", "checks_for", "parametrize_with_checks"]

Check = Callable[[Any], None]


def checks_for(stage: str) -> list[Check]:
    """The checks for a stage, named as in a recipe. Each takes a plugin and raises if it fails.

    Parameters
    ----------
    stage

    Returns
    -------
    list of callable

    Examples
    --------
    >>> len(topogait.testing.checks_for("backend")) > 5
    True
    """
    if stage not in STAGES:
        raise UsageError(f"no stage is named {stage!r}; choose from {', '.join(STAGES)}")
    return [*general.CHECKS, *(footage.CHECKS | topology.CHECKS | decisions.CHECKS)[stage]]


def check_plugin(stage: str, plugin: object) -> None:
    """Run every check, and raise one `ConformanceError` that names all that failed.

    Parameters
    ----------
    stage
        Its key in a recipe.
    plugin

    Examples
    --------
    >>> topogait.testing.check_plugin("filtration", topogait.Recipe.load().filtration)
    """
    if isinstance(plugin, type):
        raise UsageError(f"the checks take an object, such as {plugin.__name__}(), and not a class")
    failures = []
    for check in checks_for(stage):
        try:
            check(plugin)
        except Exception as error:
            failures.append(f"{check.__name__}: {error or type(error).__name__}")
    if failures:
        raise ConformanceError("\n".join([f"{plugin!r} is not a sound {stage}:", *failures]))


def parametrize_with_checks(stage: str, *plugins: object) -> Any:
    """A pytest mark that supplies the arguments ``plugin`` and ``check``.

    Parameters
    ----------
    stage
    *plugins

    Returns
    -------
    pytest.MarkDecorator

    Examples
    --------
    >>> mark = topogait.testing.parametrize_with_checks("cycle", topogait.Recipe.load().cycle)
    """
    import pytest

    cases = [
        pytest.param(plugin, check, id=f"{type(plugin).__name__}-{check.__name__}")
        for plugin in plugins
        for check in checks_for(stage)
    ]
    return pytest.mark.parametrize(("plugin", "check"), cases)
