"""The contract of each stage.

A plugin is a frozen attrs class with the method of one of these protocols. Its fields are its
recipe options. It need not inherit from anything. Two kinds of field are special:

- one that is named after a stage, and has its protocol as its type, is given the recipe's plugin;
- one of type `Arrays` holds what the plugin has fitted, and is None until then.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any, Protocol, Self, runtime_checkable

import numpy as np

from topogait.values.arrays import Array, Floats
from topogait.values.barcodes import Barcodes
from topogait.values.complexes import Complex, Sweep
from topogait.values.detections import Detections
from topogait.values.scenes import Scene
from topogait.values.signatures import Claim, Features, Person, Signature, State
from topogait.values.trials import Record, Trial
from topogait.values.walks import Frame, Mask, Volume, Walk


@runtime_checkable
class Grouper(Protocol):
    """Tells the people in a mask apart, for ready-made masks and for background subtractors."""

    def group(self, mask: Mask) -> Detections:
        """Return each body in the mask."""


@runtime_checkable
class Segmenter(Protocol):
    """Finds the people in a camera's pictures."""

    def segment(self, frames: Iterable[Frame]) -> Iterator[Detections]:
        """Yield who is in each frame, in order, holding only a bounded number of frames."""


@runtime_checkable
class BackgroundSegmenter(Segmenter, Protocol):
    """A segmenter that can use a picture of the empty scene."""

    def with_background(self, image: Path) -> Segmenter:
        """Return a segmenter for the scene in that picture or clip."""


@runtime_checkable
class Tracker(Protocol):
    """Links the people of successive frames."""

    def track(self, frames: Iterable[Detections]) -> Iterator[Walk]:
        """Yield one walk for each person and pass, as it ends."""


@runtime_checkable
class LiveTracker(Tracker, Protocol):
    """A tracker that also reports as it goes, which monitoring and rendering need."""

    def follow(self, frames: Iterable[Detections]) -> Iterator[Scene]:
        """Yield a scene for each frame, and a last one that ends the remaining tracks."""


@runtime_checkable
class CycleDetector(Protocol):
    """Chooses the frames of a walk to use."""

    def detect(self, walk: Walk) -> Walk:
        """Return part of the walk, or raise `InputError` if it is too short."""


@runtime_checkable
class Aligner(Protocol):
    """Takes position, and perhaps size and facing, out of a walk."""

    def align(self, walk: Walk) -> Volume:
        """Stack the silhouettes, or raise `InputError` if they are too broken."""


@runtime_checkable
class Encoder(Protocol):
    """Turns a volume into numbers of fixed length."""

    def encode(self, volume: Volume) -> Signature:
        """Return finite blocks whose names and sizes depend only on the options."""


@runtime_checkable
class ComplexBuilder(Protocol):
    """Makes the shape whose topology is measured."""

    def build(self, volume: Volume) -> Complex:
        """Return the complex, with vertices in the volume's own coordinates."""


@runtime_checkable
class Filtration(Protocol):
    """Says in which orders a complex grows."""

    def sweeps(self, complex_: Complex) -> Sequence[Sweep]:
        """Return the same number of sweeps, with the same distinct names, for every complex."""


@runtime_checkable
class PersistenceBackend(Protocol):
    """Computes persistent homology in dimensions 0 and 1, mod 2."""

    def compute(self, complex_: Complex, sweeps: Sequence[Sweep]) -> Barcodes:
        """Return the bars, with ties broken by vertex order, or raise `ComplexError`."""


@runtime_checkable
class Vectoriser(Protocol):
    """Turns barcodes into numbers of fixed length."""

    def vectorise(
        self, barcodes: Barcodes, complex_: Complex, sweeps: Sequence[Sweep]
    ) -> Signature:
        """Return finite blocks whose names and sizes depend only on the options and sweeps."""


@runtime_checkable
class FittedVectoriser(Vectoriser, Protocol):
    """A vectoriser that first looks at the barcodes of training or enrolled walks."""

    def fit(self, barcodes: Sequence[Barcodes], seed: int) -> Self:
        """Return a copy with its `Arrays` set."""


@runtime_checkable
class Augmenter(Protocol):
    """Imagines an enrolled walker in other conditions. Of a long walk it is given two strides."""

    def augment(self, volume: Volume, random: np.random.Generator) -> Sequence[Volume]:
        """Return volumes with frames of the same size, drawing only on `random` for chance."""


@runtime_checkable
class Embedder(Protocol):
    """Maps signatures to better ones, for the matcher, the decider and the classifier alike."""

    def fit(self, people: Iterable[Person]) -> Self:
        """Return a copy with its `Arrays` set. Each walk's `fields` hold its view and condition."""

    def transform(self, walks: Sequence[Features]) -> list[Features]:
        """Map every row of each walk by itself. The blocks may change."""


@runtime_checkable
class Index(Protocol):
    """A fitted way to compare probes with people, including people enrolled after the fit."""

    @property
    def state(self) -> State:
        """All that `Matcher.restore` needs."""

    @property
    def perfect_score(self) -> float:
        """The score of a probe that equals a template."""

    def template(self, person: Person) -> Array:
        """Reduce a person to k numbers, or to (looks, k) if they have several looks."""

    def score(self, probes: Floats, templates: Array) -> Floats:
        """Score (n, d) signatures against stacked templates: (n, templates), higher is closer."""


@runtime_checkable
class BatchIndex(Index, Protocol):
    """An index that makes many templates faster together than one by one."""

    def templates(self, people: Sequence[Person]) -> list[Array]:
        """Return each one's `template`."""


@runtime_checkable
class Matcher(Protocol):
    """Learns from enrolled people how to compare signatures."""

    def fit(self, people: Sequence[Person]) -> Index:
        """Fit on one or more people. A large gallery passes a sample of its own."""

    def restore(self, state: State) -> Index:
        """Rebuild an index from its state."""


@runtime_checkable
class TrainableMatcher(Matcher, Protocol):
    """A matcher with an embedder of its own, which takes the place of the recipe's."""

    def train(self, people: Iterable[Person]) -> Self:
        """Return a copy whose `Arrays` are fitted on people who are not in the gallery."""


@runtime_checkable
class Decider(Protocol):
    """Weighs the evidence that a probe is its best candidate."""

    @property
    def false_match_rate(self) -> float:
        """A claim is accepted if its evidence is at most this. Make it an option."""

    def evidence(self, claim: Claim) -> float:
        """Return the least false-match rate, from 0 to 1, at which the claim is accepted."""


@runtime_checkable
class FittedDecider(Decider, Protocol):
    """A decider that first measures how the recipe's signatures behave."""

    def fit(self, describe: Callable[[Walk], Features]) -> Self:
        """Return a copy with its `Arrays` set, from the features of walks of its own choice."""


@runtime_checkable
class Classifier(Protocol):
    """Supplies the learner behind `train`."""

    def estimator(self, seed: int) -> Any:
        """Return a new, unfitted scikit-learn classifier."""


@runtime_checkable
class PortableClassifier(Classifier, Protocol):
    """A classifier that a model can keep as plain arrays, and so use without scikit-learn."""

    def export(self, estimator: Any) -> State:
        """Return all that `restore` needs of a fitted estimator."""

    def restore(self, state: State) -> Any:
        """Return an object with the estimator's ``classes_`` and ``decision_function``."""


@runtime_checkable
class Labeller(Protocol):
    """A ready-made model, which a package offers through the hook ``topogait_models``."""

    def labels(self) -> dict[str, int]:
        """What it can answer, with how many training walks each label had."""

    def chances(self, walk: Walk) -> dict[str, float]:
        """Each label's probability. What they lack of 1 is the chance that none fits."""


@runtime_checkable
class Splitter(Protocol):
    """An experimental protocol: which walks are learned from, and which are tested."""

    def split(self, records: Sequence[Record], seed: int) -> Iterator[Trial]:
        """Yield the trials."""


STAGES: dict[str, type] = {
    "grouper": Grouper,
    "segmenter": Segmenter,
    "tracker": Tracker,
    "cycle": CycleDetector,
    "aligner": Aligner,
    "encoder": Encoder,
    "complex": ComplexBuilder,
    "filtration": Filtration,
    "backend": PersistenceBackend,
    "vectoriser": Vectoriser,
    "augmenters": Augmenter,
    "embedder": Embedder,
    "matcher": Matcher,
    "decider": Decider,
    "classifier": Classifier,
    "protocol": Splitter,
}
"""Each stage's key in a recipe, with its protocol, in the order in which data flows."""
