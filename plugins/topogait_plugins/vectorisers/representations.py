"""GUDHI's standard vectorisations of persistence diagrams."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from attrs import field, frozen
from attrs.validators import ge, gt, le

from topogait import Barcodes, Complex, Signature, Sweep
from topogait.values.arrays import Floats
from topogait_plugins.shared.optional import import_gudhi
from topogait_plugins.vectorisers.blocks import block_by_block


@frozen
class PersistenceImage:
    """GUDHI's persistence image (Adams et al., 2017), weighted by lifetime.

    Parameters
    ----------
    resolution
        The pixels along each side.
    bandwidth
        The blur, as a share of the sweep's range.
    """

    resolution: int = field(default=12, validator=[ge(2), le(128)])
    bandwidth: float = field(default=0.05, validator=gt(0))

    def vectorise(
        self, barcodes: Barcodes, complex_: Complex, sweeps: Sequence[Sweep]
    ) -> Signature:
        method = _representations().PersistenceImage(
            self.bandwidth, lambda point: point[1], [self.resolution] * 2, [0, 1, 0, 1]
        )
        return _on_unit_range(method, barcodes, complex_, sweeps)


@frozen
class Landscape:
    """GUDHI's persistence landscape (Bubenik, 2015).

    Parameters
    ----------
    layers
        How many of the landscape's functions.
    resolution
        The samples of each.
    """

    layers: int = field(default=5, validator=[ge(1), le(256)])
    resolution: int = field(default=32, validator=[ge(2), le(1024)])

    def vectorise(
        self, barcodes: Barcodes, complex_: Complex, sweeps: Sequence[Sweep]
    ) -> Signature:
        method = _representations().Landscape(self.layers, self.resolution, [0, 1])
        return _on_unit_range(method, barcodes, complex_, sweeps)


def _representations() -> Any:
    return import_gudhi("gudhi.representations", instead="the default vectoriser")


def _on_unit_range(
    method: Any, barcodes: Barcodes, complex_: Complex, sweeps: Sequence[Sweep]
) -> Signature:
    """Scale each sweep to run from 0 to 1, where endless bars end. Nothing is fitted to data."""
    method.fit([np.array([[0.0, 1.0]])])

    def for_sweep(sweep: Sweep) -> Callable[[Floats], Floats]:
        values = sweep.at(complex_.cells.vertices)
        low, span = (values.min(), np.ptp(values) or 1) if len(values) else (0, 1)
        return lambda bars: method.transform([np.minimum((bars - low) / span, 1)])[0]

    return block_by_block(barcodes, sweeps, for_sweep)
