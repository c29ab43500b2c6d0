"""What each step of the default recipe adds, and the gait energy image on the same splits.

CASIA-B's side view, nm-01 to 04 enrolled. Settings were chosen on subjects 001 to 074.
"""

import tempfile
from collections.abc import Sequence

import attrs
import cv2
import numpy as np

import topogait
from common import arguments, table
from topogait import Barcodes, Bars, Signature
from topogait_plugins.aligners.normalised_height import NormalisedHeight
from topogait_plugins.vectorisers.located import Located


@attrs.frozen
class Skipped:
    """A backend that gives one dummy bar, for a baseline that uses no topology."""

    def compute(self, complex_, sweeps: Sequence) -> Barcodes:
        bar = Bars(np.array([[0, np.inf]]), np.zeros((1, 3)), np.zeros((1, 3)))
        return Barcodes(((bar, bar),))


@attrs.frozen
class EnergyImage:
    """The mean silhouette (Han and Bhanu, 2006), whole or in the located signature's bands."""

    banded: bool = False

    def vectorise(self, barcodes, complex_, sweeps) -> Signature:
        image = complex_.voxels.mask.mean(axis=0, dtype=np.float32)
        if not self.banded:
            return Signature({"image": image.ravel()})
        bands = np.sqrt(image).reshape(8, -1)
        bands /= np.linalg.norm(bands, axis=1, keepdims=True).clip(min=1e-9)
        return Signature({str(k): band for k, band in enumerate(bands)}, Located().bands)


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


GEI = {"backend": "skipped", "vectoriser": "energy-image"}
UNLEARNED = {"matcher": "cosine", "augmenters": []}
STEPS = {
    "GEI, plain cosine": GEI | UNLEARNED,
    "GEI with the same bands, variants and whitening": GEI | {"vectoriser.banded": True},
    "Bars counted and not located, with variants and whitening": {"vectoriser": "cut-counts"},
    "Located, plain cosine, equal bands": UNLEARNED | {"matcher.weights": [1] * 8},
    "with band weights": UNLEARNED,
    "and whitening": {"augmenters": []},
    "and coat variants": {"augmenters": ["coat"]},
    "and a bag variant": {"augmenters": ["coat", "bag"]},
    "and two other paces": {"augmenters": ["coat", "bag", "pace"]},
    "and a slow camera: **default**": {},
    "default, with the papers' upright planes": {
        "filtration.planes": ["Pyt", "Pxt", "Pob1", "Pob2"]
    },
    "default, with death places": {"vectoriser.places": "deaths"},
    "default, walkers shrunk to 35 pixels": {"aligner": "from-afar"},
}
TRAINED = {"GEI with the same learned metric": GEI | {"vectoriser.banded": True}}


def rank_1(recipe, changes, data, out):
    registry = topogait.Registry.installed().with_stage("backend", "skipped", Skipped)
    registry = registry.with_stage("vectoriser", "energy-image", EnergyImage)
    registry = registry.with_stage("aligner", "from-afar", FromAfar)
    results = topogait.run_experiment(topogait.Recipe.load(recipe, changes, registry), data, out)
    return [f"{row.scores.figures['rank-1'].value:.1f}" for row in results.rows]


def steps(data, out):
    tuned_on = {"data.exclude": {"subject": [f"{number:03d}" for number in range(1, 75)]}}
    for name, changes in STEPS.items():
        runs = (
            rank_1("casia-b-conditions", changes | extra, data / "casia-b", out)
            for extra in ({}, tuned_on)
        )
        yield name, *map(" / ".join, runs)


def trained(data, out):
    for name, changes in TRAINED.items():
        figures = rank_1("casia-b-trained", changes, data / "casia-b-all-views", out)
        yield name, " / ".join(figures[::2]), " / ".join(figures[1::2])


if __name__ == "__main__":
    options = arguments(__doc__, ["steps", "trained"])
    with tempfile.TemporaryDirectory() as folder:
        if "steps" in options.only:
            table(["Normal / bag / coat", "123 people", "075 to 124"], steps(options.data, folder))
        if "trained" in options.only:
            table(
                ["Normal / bag / coat", "Same view", "Across views"], trained(options.data, folder)
            )
