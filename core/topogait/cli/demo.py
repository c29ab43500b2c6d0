"""The demo command."""

import shlex
from pathlib import Path

import click

from topogait.cli.output import say, show_table


@click.command
@click.option(
    "--out",
    type=Path,
    default="topogait-demo",
    show_default=True,
    metavar="DIR",
    help="Where the clips and gallery go.",
)
def demo(out: Path) -> None:
    """Film synthetic walkers, enrol them, and identify them."""
    import sys

    from topogait.synthetic.demo import MEMBERS, run_demo

    say(f"Filming {len(MEMBERS)} synthetic walkers into {out} and enrolling two clips of each.")
    rows = []
    for answer in run_demo(out):
        found, best = answer.identification, answer.identification.candidates[0]
        verdict = "right" if found.identity == answer.truth else "wrong"
        truth, named = answer.truth or "not enrolled", found.identity or "unknown"
        rows.append((Path(found.source).name, truth, named, f"{best.score:.2f}", verdict))
    show_table(["new clip", "truth", "answer", "score", ""], rows)
    say("")
    say("These walkers are synthetic, and easier than real people. Try next:")
    program = (
        sys.argv[0] if Path(sys.argv[0]).stem == "topogait" else f"{sys.executable} -m topogait"
    )
    gallery, clip = (shlex.quote(str(out / p)) for p in ("gallery.db", f"probes/{MEMBERS[0]}.mp4"))
    say(f"  {program} identify {gallery} {clip}")
    say(f"  {program} inspect {clip} --gallery {gallery} --out walk.html")
    say(f"  {program} enroll mine.db YOUR_CLIP.mp4 --name YOUR_NAME")
