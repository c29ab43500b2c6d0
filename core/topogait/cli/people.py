"""The commands that use a gallery."""

from typing import Annotated, Any

import typer
from typer import Argument, Option

import topogait
from topogait.cli import options
from topogait.cli.output import counted, exit_if_any_failed, report, say, say_json, show_table
from topogait.errors import UsageError

gallery = typer.Typer(help="List, prune or rebuild a gallery.", no_args_is_help=True)


def enroll(
    path: options.GalleryPath,
    inputs: options.Inputs,
    name: Annotated[str | None, Option(help="Whose walks the inputs are.")] = None,
    walk: Annotated[int | None, Option(metavar="N", help="Enrol only this walk of a clip.")] = None,
    recipe: options.RecipeName = None,
    settings: options.Settings = None,
    background: options.Background = None,
    jobs: options.Jobs = None,
    scheduler: options.Scheduler = None,
    as_json: options.AsJson = False,
) -> None:
    """Add people's walks to a gallery, creating it if need be.

    Give inputs and --name, or one folder with a sub-folder for each person.
    """
    people = topogait.Gallery(path, recipe, settings or (), background=background)
    workers = topogait.Workers(jobs, scheduler)
    if name is not None:
        outcomes = people.enroll_all([(name, source) for source in inputs], workers, walk)
    elif len(inputs) == 1 and walk is None:
        outcomes = people.enroll_folder(inputs[0], workers)
    else:
        raise UsageError("give --name for these inputs, or one folder with a sub-folder per person")
    report(outcomes, None, as_json)
    if not as_json and (filed := [o for o in outcomes if isinstance(o, topogait.Enrolment)]):
        added = [enrolment.name for enrolment in filed if enrolment.added]
        known = f" ({len(filed) - len(added)} already there)" if len(added) < len(filed) else ""
        whose = f" of {counted(len(set(added)), 'person', 'people')}" if added else ""
        say(f"Enrolled {counted(len(added), 'walk')}{whose} in {path}{known}.")
    exit_if_any_failed(outcomes)


def identify(
    path: options.GalleryPath,
    inputs: options.Inputs,
    top: Annotated[int, Option(metavar="K", help="How many candidates to list.")] = 5,
    render: options.Render = None,
    false_match_rate: options.FalseMatchRate = None,
    recipe: options.RecipeName = None,
    settings: options.Settings = None,
    background: options.Background = None,
    jobs: options.Jobs = None,
    as_json: options.AsJson = False,
) -> None:
    """Say who each walker is, or that they are unknown."""
    people = topogait.Gallery(
        path, recipe, options.overrides(settings, false_match_rate, background)
    )
    if render and len(inputs) > 1:
        raise UsageError("--render draws one input at a time")
    answers = people.identify_all(inputs, top, topogait.Workers(jobs))
    exit_if_any_failed(report(answers, _identity_in_words, as_json))
    if render:
        list(topogait.monitor(inputs[0], people, render=render))


def verify(
    path: options.GalleryPath,
    name: Annotated[str, Argument(metavar="NAME", help="Who the walker is said to be.")],
    inputs: options.Inputs,
    false_match_rate: options.FalseMatchRate = None,
    recipe: options.RecipeName = None,
    settings: options.Settings = None,
    background: options.Background = None,
    jobs: options.Jobs = None,
    as_json: options.AsJson = False,
) -> None:
    """Say whether each walker is the named person. The exit status is 3 if one is not."""
    people = topogait.Gallery(
        path, recipe, options.overrides(settings, false_match_rate, background)
    )
    verdicts = report(
        people.verify_all(name, inputs, topogait.Workers(jobs)),
        lambda v: f"{'accepted' if v.accepted else 'rejected'} as {v.name}  (score {v.score:.2f})",
        as_json,
    )
    exit_if_any_failed(verdicts)
    if not all(verdict.accepted for verdict in verdicts):
        raise typer.Exit(3)


@gallery.command("list")
def list_people(path: options.GalleryPath, as_json: options.AsJson = False) -> None:
    """List the people in a gallery."""
    people = topogait.Gallery(path).people()
    if not as_json:
        show_table(["name", "walks"], people.items())
        return
    for name, walks in people.items():
        say_json({"name": name, "walks": walks})


@gallery.command()
def remove(
    path: options.GalleryPath,
    names: Annotated[list[str], Argument(metavar="NAME...", help="Whom to erase.")],
) -> None:
    """Erase people, and everything that was fitted from them."""
    say(f"Removed {counted(topogait.Gallery(path).remove(*names), 'walk')} from {path}.")


@gallery.command()
def rebuild(
    path: options.GalleryPath,
    recipe: options.RecipeName = None,
    settings: options.Settings = None,
    jobs: options.Jobs = None,
) -> None:
    """Derive the signatures again from the stored silhouettes, perhaps by another recipe."""
    people = topogait.Gallery(path)
    people.rebuild(recipe, settings or (), topogait.Workers(jobs))
    say(f"Rebuilt {counted(sum(people.people().values()), 'walk')} in {path}.")


def _identity_in_words(answer: Any) -> str:
    candidates = ", ".join(f"{each.name} {each.score:.2f}" for each in answer.candidates)
    return f"{answer.identity or 'unknown'}  ({candidates})"
