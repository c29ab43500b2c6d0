"""The commands that use a gallery."""

from collections.abc import Sequence
from typing import Any

import click

import topogait
from topogait.cli import options
from topogait.cli.output import counted, exit_if_any_failed, report, say, say_json, show_table
from topogait.errors import UsageError

gallery = click.Group("gallery", help="List, prune or rebuild a gallery.")


@click.command
@options.gallery_path
@options.inputs
@click.option("--name", metavar="NAME", help="Whose walks the inputs are.")
@click.option("--walk", type=int, metavar="N", help="Enrol only this walk of a clip.")
@options.recipe
@options.settings
@options.background
@options.jobs
@options.scheduler
@options.as_json
def enroll(
    path: str,
    inputs: Sequence[str],
    name: str | None,
    walk: int | None,
    recipe: str | None,
    settings: Sequence[str],
    background: str | None,
    jobs: int | None,
    scheduler: str | None,
    as_json: bool,
) -> None:
    """Add people's walks to a gallery, creating it if need be.

    Give inputs and --name, or one folder with a sub-folder for each person.
    """
    people = topogait.Gallery(path, recipe, settings, background=background)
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


@click.command
@options.gallery_path
@options.inputs
@click.option(
    "--top", default=5, show_default=True, metavar="K", help="How many candidates to list."
)
@options.render
@options.false_match_rate
@options.recipe
@options.settings
@options.background
@options.jobs
@options.as_json
def identify(
    path: str,
    inputs: Sequence[str],
    top: int,
    render: str | None,
    false_match_rate: float | None,
    recipe: str | None,
    settings: Sequence[str],
    background: str | None,
    jobs: int | None,
    as_json: bool,
) -> None:
    """Say who each walker is, or that they are unknown.

    An INPUT is a video, a folder of frames or an array file.
    """
    people = topogait.Gallery(
        path, recipe, options.overrides(settings, false_match_rate, background)
    )
    if render:
        from topogait.io.discovery import expand
        from topogait.monitoring.rendering import check_render_output

        check_render_output(render)
        if len(expand(inputs)) > 1:
            raise UsageError("--render draws one input at a time")
    answers = people.identify_all(inputs, top, topogait.Workers(jobs))
    exit_if_any_failed(report(answers, _identity_in_words, as_json))
    if render:
        list(topogait.monitor(inputs[0], people, render=render))


@click.command
@options.gallery_path
@click.argument("name")
@options.inputs
@options.false_match_rate
@options.recipe
@options.settings
@options.background
@options.jobs
@options.as_json
def verify(
    path: str,
    name: str,
    inputs: Sequence[str],
    false_match_rate: float | None,
    recipe: str | None,
    settings: Sequence[str],
    background: str | None,
    jobs: int | None,
    as_json: bool,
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
        raise SystemExit(3)


@gallery.command("list")
@options.gallery_path
@options.as_json
def list_people(path: str, as_json: bool) -> None:
    """List the people in a gallery."""
    people = topogait.Gallery(path).people()
    if not as_json:
        show_table(["name", "walks"], people.items())
        return
    for name, walks in people.items():
        say_json({"name": name, "walks": walks})


@gallery.command()
@options.gallery_path
@click.argument("names", metavar="NAME...", nargs=-1, required=True)
def remove(path: str, names: Sequence[str]) -> None:
    """Erase people, and everything that was fitted from them."""
    say(f"Removed {counted(topogait.Gallery(path).remove(*names), 'walk')} from {path}.")


@gallery.command()
@options.gallery_path
@options.recipe
@options.settings
@options.jobs
def rebuild(path: str, recipe: str | None, settings: Sequence[str], jobs: int | None) -> None:
    """Derive the signatures again from the stored silhouettes, perhaps by another recipe."""
    people = topogait.Gallery(path)
    people.rebuild(recipe, settings, topogait.Workers(jobs))
    say(f"Rebuilt {counted(sum(people.people().values()), 'walk')} in {path}.")


def _identity_in_words(answer: Any) -> str:
    candidates = ", ".join(f"{each.name} {each.score:.2f}" for each in answer.candidates)
    return f"{answer.identity or 'unknown'}  ({candidates})"
