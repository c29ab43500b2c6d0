"""Which plugins and recipes there are."""

import logging
from collections import ChainMap
from collections.abc import Iterable, Mapping
from functools import cache
from importlib.metadata import entry_points
from pathlib import Path
from typing import Self, TypeVar

import attrs
import pluggy

from topogait.errors import PluginError, RecipeError
from topogait.protocols import STAGES, Labeller
from topogait.registry import hooks
from topogait.registry.implementations import Implementation

Offer = TypeVar("Offer", "Implementation", "BundledRecipe")


@attrs.frozen
class BundledRecipe:
    """A recipe file that a package offers by name."""

    name: str
    path: Path
    package: str


@attrs.frozen(eq=False)
class Registry:
    """An unchanging set of plugins. `problems` has a line for each package that failed to load."""

    implementations: tuple[Implementation, ...] = ()
    recipes: tuple[BundledRecipe, ...] = ()
    layouts: tuple[Path, ...] = ()
    labels: Mapping[str, str] = attrs.Factory(dict)
    models: Mapping[str, Labeller] = attrs.Factory(dict)
    problems: tuple[str, ...] = ()

    @staticmethod
    @cache
    def installed() -> "Registry":
        """The plugins of every installed package. One that is broken is reported and left out.

        Returns
        -------
        Registry

        Examples
        --------
        >>> "default" in [recipe.name for recipe in topogait.Registry.installed().recipes]
        True
        """
        registry = Registry()
        # Not pluggy's own loader, which stops at a broken plugin and skips a repeated name.
        for entry in entry_points(group=hooks.NAMESPACE):
            package = f"{entry.dist.name} {entry.dist.version}" if entry.dist else entry.value
            try:
                registry = registry.with_plugin(entry.load(), package)
            except (Exception, SystemExit) as error:
                problem = f"plugin {entry.name} from {package} is broken: {error!r}"
                logging.getLogger(__name__).warning(problem)
                registry = attrs.evolve(registry, problems=(*registry.problems, problem))
        return registry

    def with_plugin(self, plugin: object, package: str = "this program") -> Self:
        """Add a module or object that implements the hooks.

        Parameters
        ----------
        plugin
        package
            How listings and errors refer to it.

        Returns
        -------
        Registry
            A new one.

        Examples
        --------
        >>> from topogait_plugins import hooks
        >>> registry = topogait.Registry().with_plugin(hooks)
        """
        manager = pluggy.PluginManager(hooks.NAMESPACE)
        manager.add_hookspecs(hooks)
        try:
            manager.register(plugin)
            manager.check_pending()
        except pluggy.PluginValidationError as error:
            raise PluginError(" ".join(str(error).split())) from error
        if not manager.get_hookcallers(plugin):
            raise PluginError(f"{plugin!r} has no function marked with @topogait.hookimpl")
        registry = self
        offers: Mapping[str, Mapping[str, type]]
        for offers in manager.hook.topogait_stages():
            for stage, classes in offers.items():
                for name, cls in classes.items():
                    registry = registry.with_stage(stage, name, cls, package)
        paths = [Path(path) for paths in manager.hook.topogait_recipes() for path in paths]
        recipes = (BundledRecipe(path.stem, path, package) for path in paths)
        layouts = (Path(path) for paths in manager.hook.topogait_layouts() for path in paths)
        return attrs.evolve(
            registry,
            recipes=(*self.recipes, *recipes),
            layouts=(*self.layouts, *layouts),
            labels=dict(ChainMap(*manager.hook.topogait_labels(), dict(self.labels))),
            models=dict(ChainMap(*manager.hook.topogait_models(), dict(self.models))),
        )

    def with_stage(self, stage: str, name: str, cls: type, package: str = "this program") -> Self:
        """Add one class, as from a notebook.

        Parameters
        ----------
        stage
            Its key in a recipe.
        name
        cls
        package
            How listings and errors refer to it.

        Returns
        -------
        Registry
            A new one.

        Examples
        --------
        >>> planes = topogait.Registry.installed().find("filtration", "planes").cls
        >>> registry = topogait.Registry.installed().with_stage("filtration", "mine", planes)
        """
        if stage not in STAGES:
            raise PluginError(f"{name} is for stage {stage!r}; the stages are {', '.join(STAGES)}")
        if not isinstance(cls, type):
            raise PluginError(f"{stage} {name} must be a class, and not {cls!r}")
        if not attrs.has(cls):
            raise PluginError(f"{stage} {name} must be an attrs class; mark it with @attrs.frozen")
        methods = [method for method in vars(STAGES[stage]) if not method.startswith("_")]
        members = {*dir(cls), *attrs.fields_dict(cls)}
        if missing := [method for method in methods if method not in members]:
            raise PluginError(f"{stage} {name} needs {' and '.join(missing)}")
        added = Implementation(stage, name, cls, package)
        return attrs.evolve(self, implementations=(*self.implementations, added))

    def of_stage(self, stage: str) -> list[Implementation]:
        """The implementations of one stage."""
        return [offer for offer in self.implementations if offer.stage == stage]

    def find(self, stage: str, name: str) -> Implementation:
        """The one implementation of that stage and name."""
        return self._only(stage, name, self.of_stage(stage))

    def find_recipe(self, name: str) -> BundledRecipe:
        """The one bundled recipe of that name."""
        return self._only("recipe file or bundled recipe", name, self.recipes)

    def clashes(self) -> list[str]:
        """A line for each name that two packages claim."""
        lines = []
        for kind, offers in [(s, self.of_stage(s)) for s in STAGES] + [("recipe", self.recipes)]:
            for name in dict.fromkeys(offer.name for offer in offers):
                packages = [offer.package for offer in offers if offer.name == name]
                if len(packages) > 1:
                    lines.append(_clash(kind, name, packages))
        return lines

    def _only(self, kind: str, name: str, offers: Iterable[Offer]) -> Offer:
        named = [offer for offer in offers if offer.name == name]
        if len(named) > 1:
            raise PluginError(_clash(kind, name, [offer.package for offer in named]))
        if not named:
            choices = ", ".join(sorted({offer.name for offer in offers}))
            broken = "".join(f"; {problem}" for problem in self.problems)
            raise RecipeError(f"no {kind} is named {name!r}; choose from {choices}{broken}")
        return named[0]


def _clash(kind: str, name: str, packages: list[str]) -> str:
    return f"{kind} {name!r} is offered by both {' and '.join(packages)}; remove or rename one"
