"""The demo: film synthetic walkers, enrol some of their walks, and identify the others."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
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
    """Fill `folder` with clips, ``labels.csv`` and ``gallery.db``, and answer each probe."""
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
    _save_bag_examples(folder)
    gallery = Gallery(folder / "gallery.db")
    or_raise(gallery.enroll_folder(folder / "people"))

    for seed, truth in enumerate((*MEMBERS, None)):
        clip = folder / "probes" / f"{truth or 'stranger'}.mp4"
        crossing = Crossing(Walker.from_seed(seed), (-1) ** seed, height=0.5, colour=(40, 50, 110))
        film(clip, [crossing], take=2)
        yield from (DemoAnswer(truth, answer) for answer in gallery.identify(clip))


def _save_bag_examples(folder: Path) -> None:
    """The silhouettes of other walkers, with and without a bag, for trying ``train``."""
    (folder / "bags").mkdir(exist_ok=True)
    lines = ["path,label,subject"]
    for seed in range(10, 14):
        for label in ("bag", "none"):
            path, walker = f"bags/{seed}-{label}.npz", Walker.from_seed(seed, bag=label == "bag")
            np.savez_compressed(folder / path, masks=walker.silhouettes())
            lines.append(f"{path},{label},walker-{seed}")
    (folder / "labels.csv").write_text("\n".join(lines) + "\n")
