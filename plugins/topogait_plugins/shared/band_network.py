"""A small network that reads a signature band by band. ``training/network.py`` trains it."""

from functools import lru_cache

import numpy as np

from topogait import Arrays
from topogait.values.arrays import Floats

GIST = 32
"""How many of a band's principal components its neighbours and the context see."""


def components(arrays: Arrays, signatures: Floats) -> Floats:
    """The (bands, n, components) scaled principal components of (n, d) signatures."""
    weights = in_full_precision(arrays)
    bands = signatures.reshape(len(signatures), len(weights["axes"]), -1).swapaxes(0, 1)
    return (bands - weights["mean"]) @ weights["axes"]


def outputs(arrays: Arrays, signatures: Floats) -> tuple[Floats, Floats]:
    """The (n, bands * k) outputs of the bands, and the (n, m) outputs of the whole body.

    A context, read from the whole body, comes to stand for the camera's angle. It gates the hidden
    layer of each band, which so reads that band as the angle requires.
    """
    weights, bands = in_full_precision(arrays), components(arrays, signatures)

    def layer(name: str, values: Floats) -> Floats:
        return values @ weights[name] + weights[f"{name}_bias"]

    gists = np.pad(bands[..., :GIST], ((1, 1), (0, 0), (0, 0)))
    survey = layer("survey", np.hstack(list(gists[1:-1]))).clip(min=0)
    context = np.tanh(layer("context", survey))
    contexts = np.broadcast_to(context, (len(bands), *context.shape))
    hidden = layer("hidden", np.concatenate([bands, gists[:-2], gists[2:], contexts], axis=2))
    gated = hidden.clip(min=0) * (1 + np.tanh(layer("gate", contexts)))
    return np.hstack(list(layer("output", gated))), layer("whole", survey)


@lru_cache(4)
def in_full_precision(arrays: Arrays) -> dict[str, Floats]:
    """The weights, which are shipped in half precision."""
    halves = {name: arrays[name] for name in arrays.keys()}  # noqa: SIM118
    return {name: half.astype(np.float32) for name, half in halves.items() if half.dtype == "f2"}
