"""A folder with one sub-folder for each person."""

from pathlib import Path

from topogait.errors import InputError, UsageError
from topogait.io import discovery
from topogait.results import Failure
from topogait.values.names import checked_name


def named_inputs(folder: discovery.PathLike) -> tuple[list[tuple[str, str]], list[Failure]]:
    """The name and path of every input under a folder of people, and those that have no name."""
    named, failures = [], []
    for name, path in _people_in(folder):
        try:
            named.append((checked_name(name), path))
        except UsageError as error:
            failures.append(Failure(path, f"{error}; rename its folder"))
    reason = "lies outside the people's sub-folders, so it has no name"
    return named, [*(Failure(path, reason) for path in _loose_inputs(folder)), *failures]


def _people_in(folder: discovery.PathLike) -> list[tuple[str, str]]:
    """The name and input of every walk in a folder that has one sub-folder per person."""
    if not Path(folder).is_dir():
        cause = "is not a folder" if Path(folder).exists() else "no such file or folder"
        raise InputError(
            f"{folder}: {cause}; give a folder of people (to enrol one person, give --name)"
        )
    listing = discovery.entries(folder)
    people = [entry for entry in listing if entry.is_dir()]
    if not people:
        raise InputError(
            f"{folder}: has no sub-folder per person (to enrol one person, give --name)"
        )
    named = [(entry.name, path) for entry in people for path in discovery.find_inputs(entry.path)]
    if len(people) == 1 and _may_hold_people(people[0].path, [path for _, path in named]):
        raise InputError(
            f"{people[0].path}: may be one person or a folder of people; "
            "give it with --name, or as the folder of people"
        )
    return named


def _may_hold_people(folder: str, inputs: list[str]) -> bool:
    """Whether several sub-folders each hold clips, and are not just one walk's frames."""
    by_folder: dict[str, list[str]] = {}
    for path in inputs:
        if len(parts := Path(path).relative_to(folder).parts) > 1:
            by_folder.setdefault(parts[0], []).append(path)
    is_video = [
        [p.lower().endswith(discovery.VIDEO_SUFFIXES) for p in each] for each in by_folder.values()
    ]
    return sum(len(each) > 1 or any(each) for each in is_video) > 1


def _loose_inputs(folder: discovery.PathLike) -> list[str]:
    """The videos and arrays that lie beside the people's sub-folders, and so have no name."""
    suffixes = discovery.VIDEO_SUFFIXES + discovery.ARRAY_SUFFIXES
    listing = discovery.entries(folder)
    return [e.path for e in listing if e.name.lower().endswith(suffixes) and not e.is_dir()]
