"""Whether fitted arrays were made for the signatures that a recipe gives."""

from typing import Any

from topogait.errors import RecipeError
from topogait.recipes.recipe import Recipe


def differing_stage(then: dict[str, Any], recipe: Recipe) -> str | None:
    """The first of some earlier `Recipe.signature_stages` that is not as in `recipe`."""
    now = recipe.signature_stages
    if then and then != now:
        # Spelled out again, with any option that a plugin has gained since.
        then = Recipe.load(then, registry=recipe.registry).signature_stages
    return next((key for key in then if then[key] != now.get(key)), None)


def check_arrays(recipe: Recipe) -> None:
    """Refuse a recipe whose options name arrays that were fitted to other signatures."""
    for name, arrays in recipe.arrays.items():
        try:
            stage = arrays and differing_stage(arrays.made_with, recipe)
        except RecipeError as error:
            raise RecipeError(f"{name}: {error}") from error
        if stage:
            raise RecipeError(f"{name}: was learned with another {stage}; learn it again")
