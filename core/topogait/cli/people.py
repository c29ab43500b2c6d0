"""The commands that enrol people and name them."""

from collections.abc import Sequence

import click

import topogait
from topogait.cli import options
from topogait.cli.output import counted, exit_if_any_failed, report, say
from topogait.errors import UsageError


@click.command
@options.gallery_path
@options.inputs
@click.option("--name", metavar="NAME", help="Whose walks the inputs are.")
@click.option("--walk", type=int, metavar="N", help="Enrol only this walk of a clip.")
@options.recipe
@options.settings
@options.reading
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
    reading: options.Reading,
    jobs: int | None,
    scheduler: str | None,
    as_json: bool,
) -> None:
    """Add people's walks to a gallery, creating it if need be.

    Give inputs and --name, or one folder with a sub-folder for each person.
    """
    people = topogait.Gallery(path, recipe, settings, **reading)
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
@click.option("--pool", is_flag=True, help="Take all of an input's walks as one person's.")
@options.render
@options.camera
@options.false_match_rate
@options.recipe
@options.settings
@options.reading
@options.jobs
@options.as_json
def identify(
    path: str,
    inputs: Sequence[str],
    top: int,
    pool: bool,
    render: str | None,
    camera: str | None,
    false_match_rate: float | None,
    recipe: str | None,
    settings: Sequence[str],
    reading: options.Reading,
    jobs: int | None,
    as_json: bool,
) -> None:
    """Say who each walker is, or that they are unknown.

    An INPUT is a video, a folder of frames or an array file.
    """
    people = topogait.Gallery(
        path, recipe, options.overrides(settings, false_match_rate), **reading
    )
    if render:
        from topogait.io.discovery import expand
        from topogait.monitoring.rendering import check_render_output

        check_render_output(render)
        if len(expand(inputs)) > 1:
            raise UsageError("--render draws one input at a time")
    answers = people.identify_all(inputs, top, topogait.Workers(jobs), pool=pool, camera=camera)
    exit_if_any_failed(report(answers, _identity_in_words, as_json))
    if render:
        list(topogait.monitor(inputs[0], people, camera=camera, render=render))


@click.command
@options.gallery_path
@click.argument("name")
@options.inputs
@options.camera
@options.false_match_rate
@options.recipe
@options.settings
@options.reading
@options.jobs
@options.as_json
def verify(
    path: str,
    name: str,
    inputs: Sequence[str],
    camera: str | None,
    false_match_rate: float | None,
    recipe: str | None,
    settings: Sequence[str],
    reading: options.Reading,
    jobs: int | None,
    as_json: bool,
) -> None:
    """Say whether each walker is the named person. The exit status is 3 if one is not."""
    people = topogait.Gallery(
        path, recipe, options.overrides(settings, false_match_rate), **reading
    )
    verdicts = report(
        people.verify_all(name, inputs, topogait.Workers(jobs), camera=camera),
        _verdict_in_words,
        as_json,
    )
    exit_if_any_failed(verdicts)
    if not all(verdict.accepted for verdict in verdicts):
        raise SystemExit(3)


def _identity_in_words(answer: "topogait.Identification") -> str:
    from topogait.values.names import shown

    candidates = ", ".join(f"{each.name} {each.score:.2f}" for each in answer.candidates)
    advice = f": {answer.advice}" if answer.advice else ""
    evidence = f"{candidates}; {_rate_in_words(answer.false_match_rate)}"
    return f"{shown(answer.identity)}  ({evidence}){advice}"


def _verdict_in_words(verdict: "topogait.Verification") -> str:
    evidence = f"score {verdict.score:.2f}; {_rate_in_words(verdict.false_match_rate)}"
    return f"{'accepted' if verdict.accepted else 'rejected'} as {verdict.name}  ({evidence})"


def _rate_in_words(rate: float) -> str:
    return f"false-match rate {rate:g}"
