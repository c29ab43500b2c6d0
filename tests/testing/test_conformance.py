import attrs
import cv2
import numpy as np
import pytest

from topogait import Barcodes, Detections, Registry, Signature, Sweep, Trial, Volume
from topogait.registry.implementations import parts_of
from topogait.synthetic.filming import scene_frames
from topogait.testing import ConformanceError, check_plugin
from topogait.testing.footage import SCENE_SHAPE
from topogait.values.signatures import map_rows
from topogait_plugins.backends.incremental.backend import Incremental
from topogait_plugins.complexes.border import CubicalBorder
from topogait_plugins.matchers.cosine import Cosine

NEEDED = {"fixed": {"gallery": {"number": ("1",)}, "probes": {"rest": {"number": ("2", "3")}}}}


@pytest.mark.parametrize(
    "offer", Registry.installed().implementations, ids=lambda offer: offer.name
)
def test_every_built_in_conforms(offer, tmp_path):
    from topogait.testing import samples

    options = NEEDED.get(offer.name, {})
    if offer.name == "given-background":
        cv2.imwrite(
            str(tmp_path / "empty.png"), next(scene_frames([], shape=SCENE_SHAPE, duration_s=1))
        )
        options = {"image": tmp_path / "empty.png"}
    if offer.name == "learned":
        options = {"metric": offer.cls().train(samples.people(10)[3:]).metric}
    options |= {key: getattr(samples.pipeline().recipe, key) for key in parts_of(offer.cls)}
    check_plugin(offer.stage, offer.cls(**options))


def plugin(**methods):
    return attrs.frozen(type("Faulty", (), {"__doc__": "Has one fault.", **methods}))()


def single_precision(self, complex_, sweeps):
    rounded = [
        Sweep(s.name, values=s.at(complex_.cells.vertices).astype(np.float32)) for s in sweeps
    ]
    return Incremental().compute(complex_, rounded)


def no_endless_bars(self, complex_, sweeps):
    bars = Incremental().compute(complex_, sweeps).bars
    return Barcodes(
        [
            [attrs.evolve(b, intervals=b.intervals[np.isfinite(b.intervals[:, 1])]) for b in pair]
            for pair in bars
        ]
    )


def shuffled_sides(self, volume):
    cells = CubicalBorder().build(volume).cells
    return attrs.evolve(
        CubicalBorder().build(volume),
        list_cells=lambda: attrs.evolve(cells, face_edges=cells.face_edges[::-1]),
    )


FAULTS = [
    ("backend", {"compute": single_precision}, "check_fills_a_ring"),
    ("backend", {"compute": no_endless_bars}, "check_knows_the_torus"),
    ("complex", {"build": shuffled_sides}, "check_cells_fit_together"),
    (
        "filtration",
        {"sweeps": lambda self, c: [Sweep("a", values=np.zeros(3))]},
        "check_values_every_vertex",
    ),
    (
        "vectoriser",
        {"vectorise": lambda self, b, c, s: Signature({"a": b.bars[0][0].intervals[:, 0]})},
        "check_blocks_have_fixed_sizes",
    ),
    (
        "segmenter",
        {"segment": lambda self, frames: [Detections.of(frame) for frame in frames]},
        "check_streams",
    ),
    (
        "grouper",
        {"group": lambda self, m: Detections(m.number, m.time_s, m.pixels.shape)},
        "check_keeps_two_people_apart",
    ),
    ("tracker", {"track": lambda self, masks: []}, "check_follows_one_walker"),
    ("cycle", {"detect": lambda self, walk: walk}, "check_refuses_a_moment"),
    (
        "aligner",
        {"align": lambda self, walk: Volume(np.roll(walk.masks, walk.boxes[0, 1], 1))},
        "check_ignores_position",
    ),
    (
        "augmenters",
        {"augment": lambda self, v, r: [Volume(np.random.default_rng().permutation(v.voxels))]},
        "check_variants_are_seeded",
    ),
    (
        "augmenters",
        {"augment": lambda self, v, r: [Volume(v.voxels[:, 1:])]},
        "check_variants_keep_the_frame_size",
    ),
    (
        "matcher",
        {
            "fit": lambda self, people: Cosine().fit(people),
            "restore": lambda self, s: Cosine().restore({"scales": np.float32(1)}),
        },
        "check_state_restores",
    ),
    (
        "decider",
        {"evidence": lambda self, claim: claim.score, "false_match_rate": 1},
        "check_evidence_is_a_rate",
    ),
    (
        "encoder",
        {"encode": lambda self, v: Signature({"a": v.voxels.mean(axis=(1, 2))})},
        "check_blocks_have_fixed_sizes",
    ),
    (
        "embedder",
        {
            "fit": lambda self, people: self,
            "transform": lambda self, walks: map_rows(walks, lambda r: r - r.mean(axis=0)),
        },
        "check_embeds_each_row_by_itself",
    ),
    ("cycle", {"__reduce__": lambda self: (int, ("no number",))}, "check_travels_to_workers"),
    (
        "protocol",
        {"split": lambda self, records, seed: [Trial(records[::2], {"p": records[1::2]}, "label")]},
        "check_keeps_probes_out_of_the_fit",
    ),
]


@pytest.mark.parametrize(("stage", "methods", "check"), FAULTS, ids=[fault[2] for fault in FAULTS])
def test_the_kit_catches_a_faulty_plugin(stage, methods, check):
    with pytest.raises(ConformanceError, match=check):
        check_plugin(stage, plugin(**methods))


def test_the_kit_catches_a_plugin_with_state():
    @attrs.define
    class Counting:
        """Counts its calls."""

        calls: int = 0

    with pytest.raises(ConformanceError, match="check_is_frozen"):
        check_plugin("decider", Counting())


def test_the_kit_catches_a_fit_that_a_gallery_would_lose():
    @attrs.frozen
    class Centring:
        """Keeps its mean in an ordinary option."""

        mean: float = 0.0

        def fit(self, people):
            return Centring(float(people[0].vectors.mean()))

        def transform(self, walks):
            return map_rows(walks, lambda rows: rows - self.mean)

    with pytest.raises(ConformanceError, match="check_embedder_keeps_its_fit"):
        check_plugin("embedder", Centring())
