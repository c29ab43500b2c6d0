"""Offers the built-in plugins, through the same hooks as anyone else's."""

from pathlib import Path

from topogait import hookimpl
from topogait_plugins.aligners.gravity_centre import GravityCentre
from topogait_plugins.aligners.normalised_height import NormalisedHeight
from topogait_plugins.augmenters.bag import Bag
from topogait_plugins.augmenters.coat import Coat
from topogait_plugins.augmenters.pace import Pace
from topogait_plugins.augmenters.roll import Roll
from topogait_plugins.augmenters.slow_camera import SlowCamera
from topogait_plugins.backends.gudhi import Gudhi
from topogait_plugins.backends.incremental.backend import Incremental
from topogait_plugins.backends.ripser import Ripser
from topogait_plugins.classifiers.kernel_ridge import KernelRidge
from topogait_plugins.classifiers.standardised_svm import StandardisedSvm
from topogait_plugins.complexes.border import CubicalBorder, SimplicialBorder
from topogait_plugins.cycles.strides import OneCycle, WholeCycles
from topogait_plugins.cycles.whole_sequence import WholeSequence
from topogait_plugins.deciders.calibrated.decider import Calibrated
from topogait_plugins.deciders.threshold import Threshold
from topogait_plugins.embedders.any_angle import AnyAngle
from topogait_plugins.embedders.kernel_metric import KernelEmbedder
from topogait_plugins.encoders.energy_image import EnergyImage
from topogait_plugins.encoders.topological import Topological
from topogait_plugins.filtrations.planes import Planes
from topogait_plugins.groupers.nearby_blobs import NearbyBlobs
from topogait_plugins.matchers.block_sums import AngleSum, CosineSum
from topogait_plugins.matchers.cosine import Cosine
from topogait_plugins.matchers.learned import Learned
from topogait_plugins.matchers.whitened import Whitened
from topogait_plugins.models.activity import Activity
from topogait_plugins.protocols.all_splits import AllSplits
from topogait_plugins.protocols.fixed import Fixed
from topogait_plugins.protocols.paired import Paired
from topogait_plugins.protocols.people_apart import PeopleApart
from topogait_plugins.segmenters.given_background import GivenBackground
from topogait_plugins.segmenters.median_background import MedianBackground
from topogait_plugins.segmenters.mog2 import Mog2
from topogait_plugins.segmenters.pose.segmenter import PoseNetwork
from topogait_plugins.trackers.one_walker import OneWalker
from topogait_plugins.trackers.several_walkers import SeveralWalkers
from topogait_plugins.vectorisers.atol import Atol
from topogait_plugins.vectorisers.betti_cuts import BettiCuts
from topogait_plugins.vectorisers.cut_counts import CutCounts
from topogait_plugins.vectorisers.located import Located
from topogait_plugins.vectorisers.representations import Landscape, PersistenceImage


@hookimpl
def topogait_stages() -> dict[str, dict[str, type]]:
    """Every built-in implementation. Each imports its heavy libraries only when it runs."""
    return {
        "grouper": {"nearby-blobs": NearbyBlobs},
        "segmenter": {
            "pose-network": PoseNetwork,
            "median-background": MedianBackground,
            "given-background": GivenBackground,
            "mog2": Mog2,
        },
        "tracker": {"several-walkers": SeveralWalkers, "one-walker": OneWalker},
        "cycle": {
            "whole-sequence": WholeSequence,
            "one-cycle": OneCycle,
            "whole-cycles": WholeCycles,
        },
        "aligner": {"normalised-height": NormalisedHeight, "gravity-centre": GravityCentre},
        "encoder": {"topological": Topological, "energy-image": EnergyImage},
        "complex": {"simplicial-border": SimplicialBorder, "cubical-border": CubicalBorder},
        "filtration": {"planes": Planes},
        "backend": {"incremental": Incremental, "gudhi": Gudhi, "ripser": Ripser},
        "vectoriser": {
            "located": Located,
            "betti-cuts": BettiCuts,
            "cut-counts": CutCounts,
            "persistence-image": PersistenceImage,
            "landscape": Landscape,
            "atol": Atol,
        },
        "augmenters": {
            "coat": Coat,
            "bag": Bag,
            "pace": Pace,
            "slow-camera": SlowCamera,
            "roll": Roll,
        },
        "embedder": {"any-angle": AnyAngle, "kernel-metric": KernelEmbedder},
        "matcher": {
            "whitened": Whitened,
            "learned": Learned,
            "cosine": Cosine,
            "cosine-sum": CosineSum,
            "angle-sum": AngleSum,
        },
        "decider": {"calibrated": Calibrated, "threshold": Threshold},
        "classifier": {"kernel-ridge": KernelRidge, "standardised-svm": StandardisedSvm},
        "protocol": {
            "fixed": Fixed,
            "all-splits": AllSplits,
            "people-apart": PeopleApart,
            "paired": Paired,
        },
    }


@hookimpl
def topogait_recipes() -> list[Path]:
    """The bundled recipes."""
    return sorted(Path(__file__).with_name("recipes").glob("*.yaml"))


@hookimpl
def topogait_models() -> dict[str, Activity]:
    """The ready-made models."""
    return {"activity": Activity()}


@hookimpl
def topogait_layouts() -> list[Path]:
    """The bundled data layouts."""
    return [Path(__file__).with_name("layouts.yaml")]


@hookimpl
def topogait_labels() -> dict[str, str]:
    """CASIA-B's and CASIA-C's labels for a bag."""
    return {"bg": "bag", "fb": "bag"}
