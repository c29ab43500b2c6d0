"""What each step of the default recipe adds, and the gait energy image on the same splits.

CASIA-B's side view, nm-01 to 04 enrolled. Settings were chosen on subjects 001 to 074.
"""

import tempfile

import attrs
import cv2
import numpy as np

import topogait
from common import arguments, table
from topogait_plugins.aligners.normalised_height import NormalisedHeight


@attrs.frozen
class FromAfar(NormalisedHeight):
    """Shrink each silhouette to 35 rows before aligning it."""

    def align(self, walk):
        shrunk = []
        for mask, (left, top, width, height), number in zip(
            walk.masks, walk.boxes, walk.numbers, strict=True
        ):
            size = (max(1, round(width * 35 / height)), 35)
            pixels = (
                cv2.resize(
                    mask[:height, :width] * np.float32(1), size, interpolation=cv2.INTER_AREA
                )
                >= 0.5
            )
            shrunk.append(
                topogait.Silhouette(number, number / 25, pixels, round(left * 35 / height), top)
            )
        return super().align(topogait.Walk.of(shrunk))


WHITENED = {"embedder": None, "matcher": "whitened"}
LAST = WHITENED | {"augmenters": ["coat", "bag", "pace", "slow-camera"]}
UNLEARNED = {"embedder": None, "matcher": "cosine", "augmenters": []}
STEPS = {
    "GEI, plain cosine": ("gei", UNLEARNED | {"encoder.bands": [1], "encoder.power": 1}),
    "GEI with the same bands, variants and whitening: `gei`": ("gei", {}),
    "Bars counted and not located, with variants and whitening": (
        "default",
        WHITENED | {"vectoriser": "cut-counts"},
    ),
    "Located, plain cosine, equal bands": ("default", UNLEARNED | {"matcher.weights": [1] * 8}),
    "with band weights": ("default", UNLEARNED),
    "and whitening": ("default", WHITENED | {"augmenters": []}),
    "and coat variants": ("default", WHITENED | {"augmenters": ["coat"]}),
    "and a bag variant": ("default", WHITENED | {"augmenters": ["coat", "bag"]}),
    "and two other paces": ("default", WHITENED | {"augmenters": ["coat", "bag", "pace"]}),
    "and a slow camera": ("default", LAST),
    "the last, with the papers' upright planes": (
        "default",
        LAST | {"filtration.planes": ["Pyt", "Pxt", "Pob1", "Pob2"]},
    ),
    "the last, with death places": ("default", LAST | {"vectoriser.places": "deaths"}),
    "the last, walkers shrunk to 35 pixels": ("default", LAST | {"aligner": "from-afar"}),
    "the last, with slanted variants and the embedder: `default`": ("default", {}),
}


def rank_1(experiment, method, changes, data, out):
    """An experiment's data and protocol, with the stages of another recipe."""
    document = topogait.Recipe.load(experiment).document
    recipe = {"extends": method, "decider": "threshold"}  # only ranks are wanted
    recipe |= {key: document[key] for key in ("data", "protocol")}
    registry = topogait.Registry.installed().with_stage("aligner", "from-afar", FromAfar)
    results = topogait.run_experiment(topogait.Recipe.load(recipe, changes, registry), data, out)
    return [f"{row.scores.figures['rank-1'].value:.1f}" for row in results.rows]


def steps(data, out):
    for name, (method, changes) in STEPS.items():
        runs = (
            rank_1("casia-b-conditions", method, changes | people, data / "casia-b", out)
            for people in ({}, {"data.only": {"subject": "075..124"}})
        )
        yield name, *map(" / ".join, runs)


def trained(data, out):
    learned = {"augmenters": [], "matcher": "learned"}
    figures = rank_1("casia-b-trained", "gei", learned, data / "casia-b-all-views", out)
    yield "GEI with the same learned metric", " / ".join(figures[::2]), " / ".join(figures[1::2])


if __name__ == "__main__":
    options = arguments(__doc__, ["steps", "trained"])
    with tempfile.TemporaryDirectory() as folder:
        if "steps" in options.only:
            table(["Normal / bag / coat", "123 people", "075 to 124"], steps(options.data, folder))
        if "trained" in options.only:
            table(
                ["Normal / bag / coat", "Same view", "Across views"], trained(options.data, folder)
            )
