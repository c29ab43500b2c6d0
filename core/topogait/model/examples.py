"""The labelled inputs that a model is trained on."""

from collections.abc import Iterable
from pathlib import Path

from topogait.errors import InputError
from topogait.io.discovery import PathLike, Source, expand
from topogait.io.footage import source_name
from topogait.io.tables import read_table
from topogait.pipeline.datasets import read_records
from topogait.recipes.recipe import Recipe
from topogait.values.names import check_spelled_alike, checked_name, name_key

Example = tuple[Source, str, str | None]
"""An input, its label, and whose walks it holds if that is known."""


def listed(examples: PathLike | Iterable[Example]) -> list[Example]:
    """One example for each input, with each label and subject in one spelling."""
    if not isinstance(examples, Iterable) or isinstance(examples, str):
        rows = read_table(examples, ["path", "label"])
        examples = [(row["path"], row["label"], row.get("subject")) for row in rows]
    labels, subjects, found = dict[str, str](), dict[str, str](), list[Example]()
    for source, label, who in examples:
        label = labels.setdefault(name_key(label), checked_name(label))
        who = subjects.setdefault(name_key(str(who)), str(who)) if who else None
        found += [(each, label, who) for each in expand([source])]
    for source, _, who in found:
        if subjects and not who:
            raise InputError(f"{source_name(source)}: has no subject, though other inputs have")
    check_spelled_alike(labels.values())
    check_spelled_alike(subjects.values())
    return found


def laid_out(folder: Path, recipe: Recipe, label: str | None) -> list[Example]:
    """The inputs of a data set, labelled by one of their fields."""
    field = label or recipe.document.get("protocol", {}).get("label", "label")
    records = read_records(recipe.data or "{label}/**", folder, recipe.registry)
    # Where a data set names no subjects, each input stands as its own.
    return [
        (
            record.path,
            record[field],
            None if record["subject"] == record.path else record["subject"],
        )
        for record in {record.path: record for record in records}.values()
    ]
