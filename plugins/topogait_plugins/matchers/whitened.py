"""Cosine, after discounting the ways in which one person's own walks differ."""

from collections.abc import Sequence

import numpy as np
from attrs import field, frozen
from attrs.validators import deep_iterable, ge, gt, le

from topogait import Index, Person, State
from topogait.values.arrays import Array, Bools, Floats
from topogait_plugins.matchers.joined import JoinedIndex
from topogait_plugins.shared.blocks import has_traits, number_weights, signature_block_count
from topogait_plugins.shared.looks import looks_of

_PEOPLE_PER_CHUNK = 128
# Up to so many rows are taken as they are. More are condensed to a little over the rank.
_FEW_ROWS = 1000
_CONDENSED_RANKS, _LEAST_CONDENSED = 1.1, 560


@frozen
class Whitened:
    """Whiten by the gallery's within-person covariance, centre on its mean, and take the cosine.

    A person has a template for each of their looks. The traits of the embedder ``any-angle`` are
    joined to the score, and count alone for someone who is not enrolled at the probe's heading.

    Parameters
    ----------
    weights
        One for each block. By default the vectoriser's own, which for most are all 1.
    shrinkage
        Added to the covariance, as a share of its mean non-zero eigenvalue.
    rank
        How many directions of variation are kept.
    signature_share
        The signature's part in a score that is joined with traits.
    """

    weights: tuple[float, ...] = field(default=(), validator=deep_iterable(ge(0)))
    shrinkage: float = field(default=0.3, validator=gt(0))
    rank: int = field(default=512, validator=ge(0))
    signature_share: float = field(default=0.75, validator=[ge(0), le(1)])

    def fit(self, people: Sequence[Person]) -> Index:
        walk = people[0].walks[0]
        width = walk.block_sizes[: signature_block_count(walk)].sum()
        scales = number_weights(self.weights, walk)[:width]
        means, spreads = np.empty((len(people), width), np.float32), []
        for person, mean in zip(people, means, strict=True):  # each while it is in the cache
            spreads.append(rows := person.kept_examples[:, :width] * scales)
            rows -= rows.mean(axis=0, out=mean)
        # Centring a gallery of one would leave nothing, so centring sets in as it grows.
        centre = means.mean(axis=0) * np.float32(1 - 1 / len(people) ** 2)
        nuisance = nuisance_basis(spreads, self.shrinkage, self.rank)
        state = {"scales": scales, "centre": centre, "nuisance": nuisance}
        share = {"share": np.array(self.signature_share)} if has_traits(walk) else {}
        return self.restore(state | share)

    def restore(self, state: State) -> Index:
        index = _WhitenedIndex(state)
        return JoinedIndex(index, float(state["share"])) if "share" in state else index


def nuisance_basis(spreads: Sequence[Floats], shrinkage: float, rank: int) -> Floats:
    """Rows N so that ``I - N.T @ N`` is the shrunk inverse covariance, up to scale.

    `spreads` are each person's rows, less their mean.
    """
    from scipy.linalg import eigh  # unlike numpy's, it stays in single precision

    most = max(round(_CONDENSED_RANKS * rank), _LEAST_CONDENSED)
    spread, mean_variance, lost = _condensed(spreads, most)
    variances, mixes = eigh(spread @ spread.T, driver="evd")
    real = _are_real(variances)
    if not real.any():
        return spread[:0]
    floor = shrinkage * (mean_variance or variances[real].mean()) + lost
    variances, mixes = variances[real][::-1], mixes[:, real][:, ::-1]
    # Directions past the rank are left whole, so the others are scaled to meet them there.
    edge = variances[rank] if rank < len(variances) else 0
    variances, mixes = variances[:rank], mixes[:, :rank]
    removed = (variances - edge) / (variances + floor)
    return (mixes * np.sqrt(removed / variances)).T @ spread  # type: ignore[no-any-return]


def _condensed(spreads: Sequence[Floats], most: int) -> tuple[Floats, float | None, float]:
    """About `most` rows with nearly the same covariance.

    The cost is cubic in the rows, and one person's vary in only a few large ways. If some went,
    also returns the mean variance of all, and what was lost, spread evenly over the directions.
    """
    if sum(map(len, spreads)) <= max(most, _FEW_ROWS):
        return np.concatenate(spreads), None, 0
    axes = [np.linalg.eigh(rows @ rows.T) for rows in spreads]
    variances = np.concatenate([own for own, _ in axes])
    least, real = np.sort(variances)[-most], variances[_are_real(variances)]
    if not len(real):  # as when everyone has one row
        return spreads[0], None, 0
    least = max(least, real.min())
    kept = [mix[:, own >= least].T @ rows for (own, mix), rows in zip(axes, spreads, strict=True)]
    width = spreads[0].shape[1]
    mean, lost = real.sum() / min(len(real), width), real[real < least].sum() / width
    return np.concatenate(kept), float(mean), float(lost)


def _are_real(variances: Floats) -> Bools:
    return variances > max(variances.max() * 1e-5, 1e-12)


@frozen(eq=False)
class _WhitenedIndex:
    state: State
    perfect_score = 1.0

    def template(self, person: Person) -> Array:
        return self.templates([person])[0]

    def templates(self, people: Sequence[Person]) -> list[Array]:
        """Each look, whitened twice so that probes need not be: a float32 step and int8 levels."""
        own, nuisance = list(map(looks_of, people)), self.state["nuisance"]
        looks = self._centred(np.concatenate(own)[:, : nuisance.shape[1]])
        twice = looks - (looks @ nuisance.T) @ nuisance
        twice /= np.sqrt(np.vecdot(twice, looks).clip(min=1e-30))[:, None]
        steps = (np.abs(twice).max(axis=1, keepdims=True) / 127).clip(min=1e-30).astype("<f4")
        rows = np.hstack([steps.view(np.int8), np.rint(twice / steps).astype(np.int8)])
        return np.split(rows, np.cumsum([len(each) for each in own[:-1]], dtype=int))

    def score(self, probes: Floats, templates: Array) -> Floats:
        probes = self._centred(probes)
        removed = np.square(probes @ self.state["nuisance"].T).sum(axis=1)
        lengths = np.sqrt((np.vecdot(probes, probes) - removed).clip(min=1e-30))
        products = [
            templates[start : start + _PEOPLE_PER_CHUNK, 4:].astype(np.float32) @ probes.T
            for start in range(0, len(templates), _PEOPLE_PER_CHUNK)
        ]
        steps = templates[:, :4].copy().view("<f4")
        return (np.concatenate(products) * steps / lengths).T.clip(-1, 1)  # type: ignore[no-any-return]

    def _centred(self, rows: Floats) -> Floats:
        return rows * self.state["scales"] - self.state["centre"]
