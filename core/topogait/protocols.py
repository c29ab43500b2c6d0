"""The contract of each stage.

A plugin is a frozen attrs class with the method of one of these protocols. Its fields are its
recipe options. It need not inherit from anything.
"""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any, Protocol, runtime_checkable

import numpy as np

from topogait.values.arrays import Array, Floats
from topogait.values.barcodes import Barcodes
from topogait.values.complexes import Complex, Sweep
from topogait.values.detections import Detections
from topogait.values.scenes import Scene
from topogait.values.signatures import Claim, Person, Signature, State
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
class Augmenter(Protocol):
    """Imagines an enrolled walker in other conditions."""

    def augment(self, volume: Volume, random: np.random.Generator) -> Sequence[Volume]:
        """Return variants with frames of the same size, drawing only on `random` for chance."""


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
        """Reduce a person to a one-dimensional array, of the same length for everyone."""

    def score(self, probes: Floats, templates: Array) -> Floats:
        """Score (n, d) signatures against stacked templates: (n, people), higher is closer."""


@runtime_checkable
class Matcher(Protocol):
    """Learns from enrolled people how to compare signatures."""

    def fit(self, people: Sequence[Person]) -> Index:
        """Fit on one or more people. A large gallery passes a sample of its own."""

    def restore(self, state: State) -> Index:
        """Rebuild an index from its state."""


@runtime_checkable
class Teachable(Matcher, Protocol):
    """A matcher that can also learn beforehand, from people who are not in the gallery."""

    def learn(self, people: Iterable[Person]) -> State:
        """Return a metric, as plain arrays."""

    def taught(self, metric: State) -> Matcher:
        """Return a matcher that uses the metric."""


@runtime_checkable
class Decider(Protocol):
    """Says whether the evidence is good enough to name someone."""

    def accepts(self, claim: Claim) -> bool:
        """Whether the probe may be given the person's name."""


@runtime_checkable
class Classifier(Protocol):
    """Supplies the learner behind `train`."""

    def estimator(self, seed: int) -> Any:
        """Return a new, unfitted scikit-learn classifier."""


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
    "complex": ComplexBuilder,
    "filtration": Filtration,
    "backend": PersistenceBackend,
    "vectoriser": Vectoriser,
    "augmenters": Augmenter,
    "matcher": Matcher,
    "decider": Decider,
    "classifier": Classifier,
    "protocol": Splitter,
}
"""Each stage's key in a recipe, with its protocol, in the order in which data flows."""
