"""The barcode paper's signature.

Lamar-León, Alonso, García-Reyes and González-Díaz, "Topological features for monitoring human
activities at distance", 2014.
"""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Literal

import numpy as np
from attrs import field, frozen
from attrs.validators import ge, gt, le

from topogait import Barcodes, Cells, Complex, Signature, Sweep
from topogait.jit import kernel
from topogait.values.arrays import Floats, Ints
from topogait_plugins.shared.ranks import Ranking
from topogait_plugins.vectorisers.blocks import block_by_block


@frozen
class CutCounts:
    """Split each sweep into windows, and count the bars that span each and those born in it.

    Parameters
    ----------
    cuts
        How many windows.
    spacing
        Windows with equal numbers of cells, as in the paper, or of equal width in value.
    spanning
        Whether the first count takes the bars that last through a window, as in the paper, or
        all that are alive at its start.
    power
        Counts are raised to this. The paper takes them as they are.
    """

    cuts: int = field(default=24, validator=[ge(1), le(10_000)])
    spacing: Literal["cells", "values"] = "cells"
    spanning: Literal["through", "at-start"] = "through"
    power: float = field(default=1.0, validator=[gt(0), le(2)])

    def vectorise(
        self, barcodes: Barcodes, complex_: Complex, sweeps: Sequence[Sweep]
    ) -> Signature:
        def for_sweep(sweep: Sweep) -> Callable[[Floats], Floats]:
            return partial(self._counts, self._levels(complex_.cells, sweep))

        return block_by_block(barcodes, sweeps, for_sweep)

    def _levels(self, cells: Cells, sweep: Sweep) -> Floats:
        """The values that bound the windows. A cut among equal values takes them all."""
        if not len(cells.vertices):
            return np.zeros(self.cuts + 1)
        ranking = Ranking.of(cells.vertices, sweep)
        values = ranking.values[ranking.order]
        if self.spacing == "values":
            return np.linspace(values[0], values[-1], self.cuts + 1)
        entering = np.ones(len(values), np.int64)
        _count_at_top(ranking.ranks, cells.edges, entering)
        _count_at_top(ranking.ranks, cells.faces, entering)
        entered = entering.cumsum()
        positions = np.arange(self.cuts + 1) * (entered[-1] - 1) // self.cuts
        return values[np.searchsorted(entered, positions, side="right")]  # type: ignore[no-any-return]

    def _counts(self, levels: Floats, bars: Floats) -> Floats:
        births, deaths, starts, ends = bars[:, :1], bars[:, 1:], levels[:-1], levels[1:]
        lasts = deaths >= ends if self.spanning == "through" else True
        spanning = (births <= starts) & (deaths > starts) & lasts
        born = (births > starts) & (births <= ends)
        counts = np.column_stack([spanning.sum(axis=0), born.sum(axis=0)]).ravel()
        return np.power(counts, self.power, dtype=float)  # type: ignore[no-any-return]


@kernel
def _count_at_top(ranks: Ints, cells: Ints, counts: Ints) -> None:
    """Count each cell, of two to four vertices, at the highest rank among them."""
    last = np.uint32(cells.shape[1] - 1)
    third = np.uint32(min(2, cells.shape[1] - 1))
    for cell in range(len(cells)):
        first_two = max(ranks[cells[cell, 0]], ranks[cells[cell, 1]])
        counts[max(first_two, ranks[cells[cell, third]], ranks[cells[cell, last]])] += 1
