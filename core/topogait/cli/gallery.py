"""The commands that look after a gallery."""

from collections.abc import Sequence

import click

import topogait
from topogait.cli import options
from topogait.cli.output import counted, exit_if_any_failed, report, say, say_json, show_table

gallery = click.Group("gallery", help="List, prune or rebuild a gallery.")


@gallery.command("walks")
@options.gallery_path
@click.argument("names", metavar="[NAME]...", nargs=-1)
@options.as_json
def list_walks(path: str, names: Sequence[str], as_json: bool) -> None:
    """List single walks, with the numbers by which they are removed."""
    walks = topogait.Gallery(path).walks(*names)
    if not as_json:
        rows = ((w.name, w.walk, "{}-{}".format(*w.frames), w.duration_s) for w in walks)
        show_table(["name", "walk", "frames", "seconds"], rows)
        return
    for walk in walks:
        say_json(walk)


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
@click.option(
    "--walk", type=int, metavar="N", help="Erase only this walk, as 'gallery walks' numbers it."
)
def remove(path: str, names: Sequence[str], walk: int | None) -> None:
    """Erase people or one walk, and everything that was fitted from them."""
    count = topogait.Gallery(path).remove(*names, walk=walk)
    say(f"Removed {counted(count, 'walk')} from {path}.")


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


@click.command
@options.gallery_path
@options.inputs
@click.option("--camera", required=True, metavar="NAME", help="A name for the camera.")
@options.settings
@options.reading
@options.jobs
@options.as_json
def adapt(
    path: str,
    inputs: Sequence[str],
    camera: str,
    settings: Sequence[str],
    reading: options.Reading,
    jobs: int | None,
    as_json: bool,
) -> None:
    """Learn how another camera sees people, from passers-by whose walks are not kept."""
    people = topogait.Gallery(path, None, settings, **reading)
    adaptation = people.adapt(camera, inputs, topogait.Workers(jobs))
    report(adaptation.failures, None, as_json)
    if as_json:
        say_json(adaptation)
    else:
        say(f"Learned the camera {adaptation.camera} from {counted(adaptation.walks, 'walk')}.")
    exit_if_any_failed(adaptation.failures)
