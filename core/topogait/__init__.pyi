from .errors import (
    ClusterError,
    ComplexError,
    InputError,
    PluginError,
    RebuiltError,
    RecipeError,
    StoreError,
    TopogaitError,
    UsageError,
    WeightsError,
)
from .experiments.experiment import run_experiment
from .experiments.metrics import Figure, Scores
from .experiments.results import Comparison, Mistake, Results, Row, Skipped
from .gallery.gallery import Gallery
from .gallery.metric import learn_metric
from .io.footage import camera_frames
from .io.options import InputOptions
from .io.weights import Weights
from .model.model import Model
from .monitoring.monitor import monitor
from .monitoring.watch import Event
from .parallel.workers import Workers
from .pictures.inspection import inspect_walk
from .pipeline.datasets import read_records
from .pipeline.diagrams import diagrams
from .pipeline.export import save_barcodes, save_signatures
from .pipeline.pipeline import Pipeline
from .pipeline.silhouettes import SavedWalk, save_silhouettes
from .pipeline.transformer import SignatureTransformer
from .protocols import (
    Aligner,
    Augmenter,
    BackgroundSegmenter,
    BatchIndex,
    Classifier,
    ComplexBuilder,
    CycleDetector,
    Decider,
    Embedder,
    Encoder,
    Filtration,
    FittedDecider,
    FittedVectoriser,
    Grouper,
    Index,
    Labeller,
    LiveTracker,
    Matcher,
    PersistenceBackend,
    PortableClassifier,
    Segmenter,
    Splitter,
    Tracker,
    TrainableMatcher,
    Vectoriser,
)
from .recipes.recipe import Recipe
from .registry.hooks import hookimpl
from .registry.registry import Registry
from .results import (
    Adaptation,
    Candidate,
    Classification,
    EnrolledWalk,
    Enrolment,
    Exported,
    Failure,
    Identification,
    Training,
    Verification,
)
from .values.barcodes import Barcodes, Bars
from .values.complexes import Cells, Complex, Sweep, Voxels
from .values.detections import Detection, Detections
from .values.fitted import Arrays
from .values.scenes import DroppedTrack, Scene, Sighting
from .values.signatures import Claim, Features, Person, Probe, Signature, State
from .values.trials import Record, Trial
from .values.walks import NOMINAL_RATE_HZ, Frame, Mask, Silhouette, Volume, Walk

__version__: str
__all__ = [
    "NOMINAL_RATE_HZ",
    "Adaptation",
    "Aligner",
    "Arrays",
    "Augmenter",
    "BackgroundSegmenter",
    "Barcodes",
    "Bars",
    "BatchIndex",
    "Candidate",
    "Cells",
    "Claim",
    "Classification",
    "Classifier",
    "ClusterError",
    "Comparison",
    "Complex",
    "ComplexBuilder",
    "ComplexError",
    "CycleDetector",
    "Decider",
    "Detection",
    "Detections",
    "DroppedTrack",
    "Embedder",
    "Encoder",
    "EnrolledWalk",
    "Enrolment",
    "Event",
    "Exported",
    "Failure",
    "Features",
    "Figure",
    "Filtration",
    "FittedDecider",
    "FittedVectoriser",
    "Frame",
    "Gallery",
    "Grouper",
    "Identification",
    "Index",
    "InputError",
    "InputOptions",
    "Labeller",
    "LiveTracker",
    "Mask",
    "Matcher",
    "Mistake",
    "Model",
    "PersistenceBackend",
    "Person",
    "Pipeline",
    "PluginError",
    "PortableClassifier",
    "Probe",
    "RebuiltError",
    "Recipe",
    "RecipeError",
    "Record",
    "Registry",
    "Results",
    "Row",
    "SavedWalk",
    "Scene",
    "Scores",
    "Segmenter",
    "Sighting",
    "Signature",
    "SignatureTransformer",
    "Silhouette",
    "Skipped",
    "Splitter",
    "State",
    "StoreError",
    "Sweep",
    "TopogaitError",
    "Tracker",
    "TrainableMatcher",
    "Training",
    "Trial",
    "UsageError",
    "Vectoriser",
    "Verification",
    "Volume",
    "Voxels",
    "Walk",
    "Weights",
    "WeightsError",
    "Workers",
    "camera_frames",
    "diagrams",
    "hookimpl",
    "inspect_walk",
    "learn_metric",
    "monitor",
    "read_records",
    "run_experiment",
    "save_barcodes",
    "save_signatures",
    "save_silhouettes",
]
