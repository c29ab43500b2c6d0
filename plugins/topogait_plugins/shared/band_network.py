"""A small network that reads a signature band by band. ``training/network.py`` trains it."""

from functools import lru_cache
from pathlib import Path

import numpy as np

from topogait import Arrays
from topogait.values.arrays import Floats
from topogait_plugins.shared.blocks import unit_rows

WEIGHTS_FILE = Path(__file__).with_name("any_angle.npz")
SHIPPED = Arrays(WEIGHTS_FILE)
"""The weights that synthetic people trained."""

GIST = 32
"""How many of a band's principal components its neighbours and the context see."""


def components(arrays: Arrays, signatures: Floats) -> Floats:
    """The (bands, n, components) scaled principal components of (n, d) signatures."""
    weights = in_full_precision(arrays)
    bands = signatures.reshape(len(signatures), len(weights["axes"]), -1).swapaxes(0, 1)
    return (bands - weights["mean"]) @ weights["axes"]


def outputs(arrays: Arrays, signatures: Floats) -> tuple[Floats, Floats]:
    """The (n, bands * k) outputs of the bands, and the (n, m) outputs of the whole body."""
    inputs, whole = band_inputs(arrays, signatures)
    return np.hstack(list(band_outputs(in_full_precision(arrays), inputs))), whole


def band_inputs(arrays: Arrays, signatures: Floats) -> tuple[Floats, Floats]:
    """What each band reads, and the outputs of the whole body.

    A context, read from the whole body, comes to stand for the camera's angle. Through `gates`,
    each band is read as that angle requires.
    """
    weights, bands = in_full_precision(arrays), components(arrays, signatures)
    gists = np.pad(bands[..., :GIST], ((1, 1), (0, 0), (0, 0)))
    survey = _layer(weights, "survey", np.hstack(list(gists[1:-1]))).clip(min=0)
    context = np.tanh(_layer(weights, "context", survey))
    contexts = np.broadcast_to(context, (len(bands), *context.shape))
    inputs = np.concatenate([bands, gists[:-2], gists[2:], contexts], axis=2)
    return inputs, _layer(weights, "whole", survey)


def gates(weights: dict[str, Floats], inputs: Floats) -> Floats:
    """The factors on each band's hidden layer, from the context that ends its `inputs`."""
    return 1 + np.tanh(_layer(weights, "gate", inputs[..., -weights["gate"].shape[1] :]))


def band_outputs(weights: dict[str, Floats], inputs: Floats) -> Floats:
    """The (bands, n, k) outputs, from `band_inputs`."""
    hidden = _layer(weights, "hidden", inputs).clip(min=0) * gates(weights, inputs)
    return _layer(weights, "output", hidden)


def headings(logits: Floats) -> Floats:
    """The roots of the headings' chances, so that a cosine is the overlap of two such guesses."""
    return unit_rows(np.exp((logits - logits.max(axis=1, keepdims=True)) / 2))


def _layer(weights: dict[str, Floats], name: str, values: Floats) -> Floats:
    return values @ weights[name] + weights[f"{name}_bias"]


@lru_cache(4)
def in_full_precision(arrays: Arrays) -> dict[str, Floats]:
    """The weights, which are shipped in half precision."""
    halves = {name: arrays[name] for name in arrays.keys()}  # noqa: SIM118
    return {name: half.astype(np.float32) for name, half in halves.items() if half.dtype == "f2"}
