"""The network that synthetic people trained, tuned on real ones. It needs only numpy."""

from itertools import chain

import numpy as np

from topogait import Arrays
from topogait.values.arrays import Array, Floats, Ints
from topogait_plugins.shared import band_network
from topogait_plugins.shared.band_network import band_inputs, in_full_precision
from topogait_plugins.shared.blocks import unit_rows
from topogait_plugins.shared.warping import other_builds

_PASSES, _BATCH = 40, 192
_FEW_PEOPLE = 256  # up to so many, each is also warped into others
_RATE, _NOISE, _TEMPERATURE = 1e-3, 0.45, 0.15


def suits(block_sizes: Array) -> bool:
    """Whether the network can read such signatures. If only in shape, tuning makes up for it."""
    bands, size, _ = band_network.SHIPPED["axes"].shape
    return bool(np.array_equal(block_sizes, [size] * bands))


def tuned(rows: Floats, owners: Ints) -> dict[str, Array]:
    """The shipped weights, and a copy of each band's two layers that has learned these people.

    Each band learns to pick its owner's direction (Wang et al., "NormFace", 2017), by Adam.
    """
    weights, random = in_full_precision(band_network.SHIPPED), np.random.default_rng(0)
    people = owners.max() + 1
    builds = chain([rows], other_builds(rows) if people <= _FEW_PEOPLE else ())
    parts = [band_inputs(band_network.SHIPPED, each)[0] for each in builds]
    directions = np.hstack([_mean_outputs(weights, part, owners) for part in parts])
    inputs, owners = np.hstack(parts), (owners + people * np.arange(len(parts))[:, None]).ravel()
    learned = {name: weights[name].copy() for name in ("hidden", "output")}
    learned["directions"] = unit_rows(directions)
    moments = {name: np.zeros((2, *array.shape), np.float32) for name, array in learned.items()}
    steps = 1 + _PASSES * len(rows) // _BATCH
    for step in range(1, steps + 1):
        batch = random.integers(len(owners), size=_BATCH)
        noisy, shaken = inputs[:, batch], inputs.shape[2] - weights["gate"].shape[1]
        noisy[..., :shaken] += _NOISE * random.standard_normal((len(noisy), _BATCH, shaken), "f4")
        rate = _RATE * (1 - step / steps) * (1 - 0.99**step) ** 0.5
        for name, slope in _slopes(weights | learned, noisy, owners[batch]).items():
            mean, square = moments[name]
            mean += 0.1 * (slope - mean)
            square += 0.01 * (slope**2 - square)
            learned[name] -= rate * mean / (np.sqrt(square) + 1e-8)
        learned["directions"] = unit_rows(learned["directions"])
    kept = weights | {f"tuned {name}": learned[name] for name in ("hidden", "output")}
    return {name: array.astype(np.float16) for name, array in kept.items()}


def traits(arrays: Arrays, rows: Floats) -> tuple[list[Floats], Floats]:
    """The (n, k) traits as shipped and as `tuned`, and the (n, headings) unit headings."""
    weights, (inputs, logits) = in_full_precision(arrays), band_inputs(arrays, rows)
    own = weights | {name: weights[f"tuned {name}"] for name in ("hidden", "output")}
    both = [np.hstack(list(band_network.band_outputs(w, inputs))) for w in (weights, own)]
    return both, band_network.headings(logits)


def _mean_outputs(weights: dict[str, Floats], inputs: Floats, owners: Ints) -> Floats:
    outputs = unit_rows(band_network.band_outputs(weights, inputs))
    return np.stack([outputs[:, owners == k].mean(axis=1) for k in np.unique(owners)], axis=1)


def _slopes(weights: dict[str, Floats], inputs: Floats, owners: Ints) -> dict[str, Floats]:
    """The gradient of the cross-entropy, up to a factor."""
    sums = inputs @ weights["hidden"] + weights["hidden_bias"]
    gates = band_network.gates(weights, inputs) * (sums > 0)
    outputs = (sums * gates) @ weights["output"] + weights["output_bias"]
    lengths = np.linalg.norm(outputs, axis=2, keepdims=True)
    units = outputs / lengths
    errors = np.exp(units @ weights["directions"].mT / _TEMPERATURE)
    errors /= errors.sum(axis=2, keepdims=True)
    errors[:, np.arange(len(owners)), owners] -= 1
    by_unit = errors @ weights["directions"]
    by_output = (by_unit - units * np.vecdot(by_unit, units)[..., None]) / lengths
    return {
        "hidden": inputs.mT @ (by_output @ weights["output"].mT * gates),
        "output": (sums * gates).mT @ by_output,
        "directions": errors.mT @ units,
    }
