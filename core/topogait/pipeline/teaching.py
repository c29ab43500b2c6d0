"""Metrics learned from other people's walks, and the files that hold them."""

import json
import os
from functools import partial
from pathlib import Path
from zipfile import BadZipFile

import numpy as np

from topogait.errors import RecipeError
from topogait.io.files import replacing
from topogait.io.outputs import check_output, holds_array
from topogait.protocols import Teachable
from topogait.recipes.recipe import Recipe
from topogait.values.signatures import State

_SIGNATURE_STAGES = ("aligner", "complex", "filtration", "vectoriser")
_MADE_WITH = "made with"


def teachable(recipe: Recipe) -> Teachable:
    """The recipe's matcher, if it can learn a metric."""
    if not isinstance(recipe.matcher, Teachable):
        raise RecipeError("this matcher cannot learn from other people; use 'matcher: learned'")
    return recipe.matcher


def check_metric_output(path: str | os.PathLike[str]) -> None:
    """Raise `UsageError` if saving a metric there would replace something else."""
    check_output(path, [".npz"], partial(holds_array, _MADE_WITH))


def save_metric(path: Path, metric: State, recipe: Recipe) -> None:
    """Write a metric as plain arrays, with the stages whose signatures it fits."""
    stages = json.dumps({stage: recipe.document[stage] for stage in _SIGNATURE_STAGES})
    with replacing(path) as draft, draft.open("wb") as file:
        np.savez(file, allow_pickle=False, **metric, **{_MADE_WITH: np.array(stages)})


def load_metric(path: Path, *names: str) -> State:
    """The named arrays of a metric's file, or all of them."""
    try:
        with np.lib.npyio.NpzFile(path.open("rb"), own_fid=True) as arrays:
            return {name: arrays[name] for name in names or arrays.files}
    except OSError as error:
        raise RecipeError(f"matcher.metric: {path}: {error.strerror}") from error
    except (ValueError, KeyError, BadZipFile) as error:
        raise RecipeError(f"matcher.metric: {path}: is not a file from 'topogait learn'") from error


def check_metric(recipe: Recipe) -> None:
    """Refuse a matcher's ``metric`` file that was learned on other signatures than the recipe's."""
    if isinstance(path := getattr(recipe.matcher, "metric", None), Path):
        for stage, options in json.loads(str(load_metric(path, _MADE_WITH)[_MADE_WITH])).items():
            if options != recipe.document[stage]:
                raise RecipeError(
                    f"matcher.metric: {path}: was learned with another {stage}; learn it again"
                )
