"""A metric learned from other people, which also matches across views.

Each block of a signature is mapped to how like each training person it is, by kernel ridge
regression on landmarks (Williams and Seeger, "Using the Nystroem method to speed up kernel
machines", 2001). Those people are seen in every view and outfit, so that likeness carries across
them, and no view has to be known. A second part, whitened by how their own walks vary, keeps
fine detail. Where it can read the signature, the network that synthetic people trained adds two
more, its traits before and after tuning on these people and on warped copies of them, and it
tells the kernels the heading.
"""

import logging
from collections.abc import Iterable
from typing import Self

import numpy as np
from attrs import evolve, field, frozen
from attrs.validators import ge, gt

from topogait import Arrays, InputError, Person, RecipeError
from topogait.values.arrays import Floats, Ints
from topogait_plugins.shared import tuned_traits
from topogait_plugins.shared.band_network import in_full_precision
from topogait_plugins.shared.blocks import unit_rows

_FEW_PEOPLE, _MOST_WALKS = 10, 12_000
_MOST_LIKENESSES = 256
_LIKENESS_SHRINKAGE = 1.0
_JITTER = 1e-6  # two landmarks may be the same walk
_KERNEL_WIDTH = 2.0  # in mean squared distances between walks
_DETAIL_SHRINKAGE, _DETAIL_WEIGHT = 0.3, 0.8
_TRAIT_SHRINKAGE, _HEADING_SCALE = 1.0, 0.4
_WEIGHTS_WITH_TRAITS = (0.43, 0.67, 0.79)  # of detail, shipped traits and tuned traits

_log = logging.getLogger(__name__)


@frozen
class KernelMetric:
    """The metric, as the embedder and the matcher both use it.

    Parameters
    ----------
    metric
        The file that `topogait learn` wrote.
    components
        How many principal components of each block are kept.
    landmarks
        How many of the training walks carry the kernel.
    penalty
        The ridge.
    """

    metric: Arrays | None = None
    components: int = field(default=160, validator=ge(1))
    landmarks: int = field(default=3000, validator=ge(2))
    penalty: float = field(default=0.1, validator=gt(0))

    def train(self, people: Iterable[Person]) -> Self:
        return evolve(self, metric=_learn(people, self.components, self.landmarks, self.penalty))

    def embed(self, rows: Floats) -> Floats:
        """The (n, e) unit vectors of (n, d) signatures."""
        if self.metric is None:
            raise RecipeError("a learned metric needs 'metric', a file from 'topogait learn'")
        return _embed(self.metric, rows)


def _learn(people: Iterable[Person], components: int, landmarks: int, penalty: float) -> Arrays:
    signatures: list[Floats] = []
    for person in people:
        signatures.append(person.vectors)
        sizes = person.walks[0].block_sizes
        if sum(map(len, signatures)) >= _MOST_WALKS:
            break
    if sum(len(rows) > 1 for rows in signatures) < 2:
        raise InputError("learning a metric needs at least two people with several walks each")
    if len(signatures) < _FEW_PEOPLE:
        _log.warning(
            "A metric from only %d people is likely to do worse than none.", len(signatures)
        )
    owners = np.repeat(np.arange(len(signatures)), [len(rows) for rows in signatures])
    random = np.random.default_rng(0)
    targets = np.eye(len(signatures))
    if len(targets) > _MOST_LIKENESSES:
        targets = random.normal(size=(len(targets), _MOST_LIKENESSES))
    targets = targets[owners] - targets[owners].mean(axis=0)

    rows, metric, reduced = np.concatenate(signatures), {"sizes": sizes}, []
    if tuned_traits.suits(sizes):
        metric |= tuned_traits.tuned(rows, owners)
    traits, headings = _traits(Arrays.of(metric), rows)
    for number, part in enumerate(traits):
        metric[f"traits mean {number}"] = part.mean(axis=0)
        metric[f"traits axes {number}"] = _within_person_whitening(part, owners, _TRAIT_SHRINKAGE)
    for number, block in enumerate(np.split(rows, np.cumsum(sizes)[:-1], axis=1)):
        mean, axes = _half_whitening(unit_rows(block), components)
        reduced.append((unit_rows(block) - mean) @ axes)
        points = np.hstack([reduced[-1], headings])
        chosen = points[random.permutation(len(points))[:landmarks]]
        similar = _kernel(points, chosen)
        likeness = _kernel_ridge(similar, _kernel(chosen, chosen), targets, penalty)
        likeness = likeness @ _within_person_whitening(
            similar @ likeness, owners, _LIKENESS_SHRINKAGE
        )
        parts = {"mean": mean, "axes": axes, "landmarks": chosen, "likeness": likeness}
        metric |= {f"{name} {number}": array for name, array in parts.items()}
    detail = _within_person_whitening(np.hstack(reduced), owners, _DETAIL_SHRINKAGE)
    return Arrays.of(metric | {"detail": detail})


def _embed(metric: Arrays, rows: Floats) -> Floats:
    reduced, likenesses, (traits, headings) = [], [], _traits(metric, rows)
    for number, block in enumerate(np.split(rows, np.cumsum(metric["sizes"])[:-1], axis=1)):
        reduced.append((unit_rows(block) - metric[f"mean {number}"]) @ metric[f"axes {number}"])
        similar = _kernel(np.hstack([reduced[-1], headings]), metric[f"landmarks {number}"])
        likenesses.append(unit_rows(similar @ metric[f"likeness {number}"]))
    parts = [np.hstack(likenesses), np.hstack(reduced) @ metric["detail"]]
    for number, part in enumerate(traits):
        parts.append((part - metric[f"traits mean {number}"]) @ metric[f"traits axes {number}"])
    weights = (1, *_WEIGHTS_WITH_TRAITS) if traits else (1, _DETAIL_WEIGHT)
    return unit_rows(np.hstack([w * unit_rows(p) for w, p in zip(weights, parts, strict=True)]))


def _traits(metric: Arrays, rows: Floats) -> tuple[list[Floats], Floats]:
    """The network's traits and headings, or none if the metric was learned without it."""
    if "tuned output" not in in_full_precision(metric):
        return [], rows[:, :0]
    traits, headings = tuned_traits.traits(metric, rows)
    return traits, _HEADING_SCALE * headings


def _half_whitening(block: Floats, count: int) -> tuple[Floats, Floats]:
    """The mean, and principal axes scaled half way to equal variance and to a kernel width of 1."""
    from sklearn.decomposition import PCA

    pca = PCA(min(count, len(block) - 1, block.shape[1]), svd_solver="covariance_eigh").fit(block)
    deviations = np.sqrt(pca.explained_variance_.clip(min=1e-12))
    return pca.mean_, pca.components_.T / np.sqrt(deviations * 2 * _KERNEL_WIDTH * deviations.sum())


def _kernel_ridge(similar: Floats, among: Floats, targets: Floats, penalty: float) -> Floats:
    """The (landmarks, targets) weights, from the kernels to the landmarks and `among` them."""
    similar = similar.astype(float)
    gram = similar.T @ similar + penalty * among + _JITTER * np.eye(len(among))
    return np.linalg.solve(gram, similar.T @ targets).astype(np.float32)


def _kernel(points: Floats, landmarks: Floats) -> Floats:
    """Gaussian. Importing scikit-learn for it would double the time of an `identify`."""
    lengths = np.square(points).sum(axis=1)[:, None] + np.square(landmarks).sum(axis=1)
    return np.exp(2 * points @ landmarks.T - lengths)  # type: ignore[no-any-return]


def _within_person_whitening(points: Floats, owners: Ints, shrinkage: float) -> Floats:
    means = np.stack([points[owners == owner].mean(axis=0) for owner in range(owners.max() + 1)])
    spread = points - means[owners]
    variances, axes = np.linalg.eigh(spread.T @ spread)
    return axes / np.sqrt(variances.clip(min=0) + shrinkage * variances.mean() + 1e-12)  # type: ignore[no-any-return]
