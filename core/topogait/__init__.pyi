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
from .export import save_signatures
from .gallery.gallery import Gallery
from .gallery.metric import learn_metric
from .gallery.model import Model
from .hooks import hookimpl
from .monitoring.monitor import monitor
from .persistence import diagrams
from .pictures.inspection import inspect_walk
from .pipeline import Pipeline
from .protocols import (
    Aligner,
    Augmenter,
    Classifier,
    ComplexBuilder,
    CycleDetector,
    Decider,
    Filtration,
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
from .registry import Registry
from .results import (
    Candidate,
    Classification,
    Enrolment,
    Exported,
    Failure,
    Identification,
    Verification,
)
from .transformer import SignatureTransformer
from .values.barcodes import Barcodes, Bars
from .values.complexes import Cells, Complex, Sweep, Voxels
from .values.scenes import Scene, Sighting
from .values.signatures import Claim, Description, Person, Signature, State
from .values.trials import Record, Trial
from .values.walks import NOMINAL_RATE_HZ, Frame, Mask, Silhouette, Volume, Walk
from .workers import Workers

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
    "Description",
    "Enrolment",
    "Exported",
    "Failure",
    "Filtration",
    "Frame",
    "Gallery",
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
