"""A metric learned from other people, which also matches across views.

Each block of a signature is mapped, by kernel ridge regression, to how like each teacher it is.
The teachers are seen in every view and outfit, so that likeness carries across them, and no view
has to be known. A second part, whitened by how the teachers' own walks vary, keeps fine detail.
"""

from collections.abc import Iterable, Sequence
from pathlib import Path

import numpy as np
from attrs import field, frozen
from attrs.validators import ge, gt

from topogait import Index, InputError, Matcher, Person, RecipeError, State
from topogait.pipeline.teaching import load_metric
from topogait.values.arrays import Array, Floats, Ints
from topogait_plugins.shared.blocks import unit_rows

_MOST_WALKS = 12_000
_MOST_LIKENESSES = 256
_KERNEL_WIDTH = 2.0  # in mean squared distances between walks
_DETAIL_SHRINKAGE, _DETAIL_WEIGHT = 0.3, 0.8


@frozen
class Learned:
    """Compare by a metric from `topogait learn`, or from an experiment's training people.

    Parameters
    ----------
    metric
        The file that `topogait learn` wrote.
    components
        How many principal components of each block are kept.
    landmarks
        How many of the teachers' walks carry the kernel.
    penalty
        The ridge.
    """

    metric: Path | None = None
    components: int = field(default=160, validator=ge(1))
    landmarks: int = field(default=1500, validator=ge(2))
    penalty: float = field(default=0.1, validator=gt(0))

    def fit(self, people: Sequence[Person]) -> Index:
        if self.metric is None:
            raise RecipeError("matcher learned needs 'metric', a file from 'topogait learn'")
        return self.restore(load_metric(self.metric))

    def restore(self, state: State) -> Index:
        return _Taught(state)

    def taught(self, metric: State) -> Matcher:
        return _Taught(metric)

    def learn(self, people: Iterable[Person]) -> State:
        signatures: list[Floats] = []
        for person in people:
            signatures.append(person.vectors)
            sizes = person.walks[0].block_sizes
            if sum(map(len, signatures)) >= _MOST_WALKS:
                break
        if sum(len(rows) > 1 for rows in signatures) < 2:
            raise InputError("learning a metric needs at least two people with several walks each")
        owners = np.repeat(np.arange(len(signatures)), [len(rows) for rows in signatures])
        random = np.random.default_rng(0)
        targets = np.eye(len(signatures))
        if len(targets) > _MOST_LIKENESSES:
            targets = random.normal(size=(len(targets), _MOST_LIKENESSES))
        targets = targets[owners] - targets[owners].mean(axis=0)

        state, reduced = {"sizes": sizes}, []
        for number, end in enumerate(np.cumsum(sizes)):
            block = unit_rows(
                np.concatenate([rows[:, end - sizes[number] : end] for rows in signatures])
            )
            mean = block.mean(axis=0)
            axes = _half_whitening(block - mean, self.components)
            reduced.append(points := (block - mean) @ axes)
            landmarks = points[random.permutation(len(points))[: self.landmarks]]
            similar = _kernel(points, landmarks).astype(float)
            system = similar.T @ similar + self.penalty * _kernel(landmarks, landmarks)
            likeness = np.linalg.solve(system + 1e-5 * np.eye(len(system)), similar.T @ targets)
            parts = {
                "mean": mean,
                "axes": axes,
                "landmarks": landmarks,
                "likeness": likeness.astype(np.float32),
            }
            state |= {f"{name} {number}": array for name, array in parts.items()}
        return state | {"detail": _within_person_whitening(np.hstack(reduced), owners)}


@frozen(eq=False)
class _Taught:
    """Both a matcher and its index, as there is nothing left to fit."""

    state: State
    perfect_score = 1.0

    def fit(self, people: Sequence[Person]) -> Index:
        return self

    def restore(self, state: State) -> Index:
        return _Taught(state)

    def template(self, person: Person) -> Array:
        return unit_rows(self._embedded(person.examples).mean(axis=0))

    def score(self, probes: Floats, templates: Array) -> Floats:
        return self._embedded(probes) @ templates.T

    def _embedded(self, rows: Floats) -> Floats:
        state, reduced, likenesses = self.state, [], []
        for number, block in enumerate(np.split(rows, np.cumsum(state["sizes"])[:-1], axis=1)):
            reduced.append((unit_rows(block) - state[f"mean {number}"]) @ state[f"axes {number}"])
            similar = _kernel(reduced[-1], state[f"landmarks {number}"])
            likenesses.append(unit_rows(similar @ state[f"likeness {number}"]))
        detail = _DETAIL_WEIGHT * unit_rows(np.hstack(reduced) @ state["detail"])
        return unit_rows(np.hstack([unit_rows(np.hstack(likenesses)), detail]))


def _half_whitening(centred: Floats, count: int) -> Floats:
    """Principal axes, scaled half way to equal variance and so that the kernel's width is 1."""
    variances, axes = np.linalg.eigh(centred.T @ centred / len(centred))
    count = min(count, len(centred) - 1)
    deviations = np.sqrt(variances[::-1][:count].clip(min=1e-12))
    return axes[:, ::-1][:, :count] / np.sqrt(deviations * 2 * _KERNEL_WIDTH * deviations.sum())  # type: ignore[no-any-return]


def _kernel(points: Floats, landmarks: Floats) -> Floats:
    lengths = np.square(points).sum(axis=1)[:, None] + np.square(landmarks).sum(axis=1)
    return np.exp(2 * points @ landmarks.T - lengths)  # type: ignore[no-any-return]


def _within_person_whitening(points: Floats, owners: Ints) -> Floats:
    means = np.stack([points[owners == owner].mean(axis=0) for owner in range(owners.max() + 1)])
    spread = points - means[owners]
    variances, axes = np.linalg.eigh(spread.T @ spread)
    return axes / np.sqrt(variances.clip(min=0) + _DETAIL_SHRINKAGE * variances.mean() + 1e-12)  # type: ignore[no-any-return]
