"""The demo: film synthetic walkers, enrol some of their walks, and identify the others."""

from collections.abc import Iterator
from pathlib import Path

from attrs import frozen

from topogait.errors import UsageError
from topogait.gallery.gallery import Gallery
from topogait.results import Identification, or_raise
from topogait.synthetic.filming import Crossing, film
from topogait.synthetic.walker import Walker

MEMBERS = ("walker-1", "walker-2", "walker-3", "walker-4")
_MARKER = ".topogait-demo"


@frozen
class DemoAnswer:
    """A probe clip's true walker, or None for a stranger, and what the gallery made of it."""

    truth: str | None
    identification: Identification


def run_demo(folder: Path) -> Iterator[DemoAnswer]:
    """Fill `folder` with ``people``, ``probes`` and ``gallery.db``, and answer each probe."""
    if (
        folder.exists()
        and not (folder / _MARKER).exists()
        and (folder.is_file() or any(folder.iterdir()))
    ):
        raise UsageError(f"{folder}: holds other files; give the demo a new folder")
    (folder / "probes").mkdir(parents=True, exist_ok=True)
    (folder / _MARKER).touch()
    for seed, name in enumerate(MEMBERS):
        (folder / "people" / name).mkdir(parents=True, exist_ok=True)
        for take, facing in enumerate((1, -1)):
            crossing = Crossing(Walker.from_seed(seed), facing)
            film(folder / "people" / name / f"walk-{take + 1}.mp4", [crossing], take)
    gallery = Gallery(folder / "gallery.db")
    or_raise(gallery.enroll_folder(folder / "people"))

    for seed, truth in enumerate((*MEMBERS, None)):
        clip = folder / "probes" / f"{truth or 'stranger'}.mp4"
        crossing = Crossing(Walker.from_seed(seed), (-1) ** seed, height=0.5, colour=(40, 50, 110))
        film(clip, [crossing], take=2)
        yield from (DemoAnswer(truth, answer) for answer in gallery.identify(clip))
