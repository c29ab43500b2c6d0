"""Gait cycles, from the moments at which the feet are widest apart."""

import numpy as np
from attrs import frozen

from topogait import InputError, Walk
from topogait.values.arrays import Floats, Ints

_SHORTEST_STEP_S, _LONGEST_STEP_S = 0.28, 0.8


@frozen
class OneCycle:
    """Use one gait cycle: from the widest stride to the next on the same foot (the Betti paper)."""

    def detect(self, walk: Walk) -> Walk:
        widths = walk.stride_widths()
        strides = _strides(walk, widths)
        first = int(widths[strides[:-2]].argmax())
        return walk[strides[first] : strides[first + 2] + 1]


@frozen
class WholeCycles:
    """Use as many whole gait cycles as the walk holds."""

    def detect(self, walk: Walk) -> Walk:
        strides = _strides(walk, walk.stride_widths())[::2]
        return walk[strides[0] : strides[-1] + 1]


def _strides(walk: Walk, widths: Floats) -> Ints:
    """The frames of three or more successive strides. Feet alternate, so a cycle is two apart."""
    from scipy.signal import find_peaks

    rate_hz = 1 / walk.frame_period_s
    lags = np.arange(
        max(2, round(_SHORTEST_STEP_S * rate_hz)), round(_LONGEST_STEP_S * rate_hz) + 1
    )
    lags = lags[2 * lags < len(walk)]
    strides = np.empty(0, int)
    if len(lags):
        swing = widths - widths.mean()
        step = lags[np.argmax([swing[lag:] @ swing[:-lag] for lag in lags])]
        smooth = np.convolve(np.pad(widths, 1, mode="edge"), [0.25, 0.5, 0.25], mode="valid")
        strides, _ = find_peaks(smooth, distance=max(1, 0.7 * step))
    if len(strides) < 3:
        raise InputError(f"the walk is too short: no whole gait cycle in its {len(walk)} frames")
    return strides
