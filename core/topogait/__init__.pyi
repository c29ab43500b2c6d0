from .errors import (
    ClusterError,
    ComplexError,
    InputError,
    PluginError,
    RecipeError,
    StoreError,
    TopogaitError,
    UsageError,
)
from .experiments.experiment import run_experiment
from .gallery.gallery import Gallery
from .gallery.metric import learn_metric
from .model.model import Model
from .monitoring.monitor import monitor
from .parallel.workers import Workers
from .pictures.inspection import inspect_walk
from .pipeline.diagrams import diagrams
from .pipeline.export import save_signatures
from .pipeline.pipeline import Pipeline
from .pipeline.transformer import SignatureTransformer
from .protocols import (
    Aligner,
    Augmenter,
    Classifier,
    ComplexBuilder,
    CycleDetector,
    Decider,
    Filtration,
    Grouper,
    Index,
    LiveTracker,
    Matcher,
    PersistenceBackend,
    Segmenter,
    Splitter,
    Teachable,
    Tracker,
    Vectoriser,
)
from .recipes.recipe import Recipe
from .registry.hooks import hookimpl
from .registry.registry import Registry
from .results import (
    Candidate,
    Classification,
    Enrolment,
    Exported,
    Failure,
    Identification,
    Verification,
)
from .values.barcodes import Barcodes, Bars
from .values.complexes import Cells, Complex, Sweep, Voxels
from .values.detections import Detection, Detections
from .values.scenes import Scene, Sighting
from .values.signatures import Claim, Features, Person, Signature, State
from .values.trials import Record, Trial
from .values.walks import NOMINAL_RATE_HZ, Frame, Mask, Silhouette, Volume, Walk

__version__: str
__all__ = [
    "NOMINAL_RATE_HZ",
    "Aligner",
    "Augmenter",
    "Barcodes",
    "Bars",
    "Candidate",
    "Cells",
    "Claim",
    "Classification",
    "Classifier",
    "ClusterError",
    "Complex",
    "ComplexBuilder",
    "ComplexError",
    "CycleDetector",
    "Decider",
    "Detection",
    "Detections",
    "Enrolment",
    "Exported",
    "Failure",
    "Features",
    "Filtration",
    "Frame",
    "Gallery",
    "Grouper",
    "Identification",
    "Index",
    "InputError",
    "LiveTracker",
    "Mask",
    "Matcher",
    "Model",
    "PersistenceBackend",
    "Person",
    "Pipeline",
    "PluginError",
    "Recipe",
    "RecipeError",
    "Record",
    "Registry",
    "Scene",
    "Segmenter",
    "Sighting",
    "Signature",
    "SignatureTransformer",
    "Silhouette",
    "Splitter",
    "State",
    "StoreError",
    "Sweep",
    "Teachable",
    "TopogaitError",
    "Tracker",
    "Trial",
    "UsageError",
    "Vectoriser",
    "Verification",
    "Volume",
    "Voxels",
    "Walk",
    "Workers",
    "diagrams",
    "hookimpl",
    "inspect_walk",
    "learn_metric",
    "monitor",
    "run_experiment",
    "save_signatures",
]
