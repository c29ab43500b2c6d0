"""Persistence by GUDHI (Maria, Boissonnat, Glisse and Yvinec, 2014)."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from attrs import frozen

from topogait import Barcodes, Complex, Sweep
from topogait.values.arrays import Floats
from topogait_plugins.backends.simplices import Simplices, barcodes_by_library
from topogait_plugins.shared.optional import import_gudhi


@frozen
class Gudhi:
    """Persistence by GUDHI's simplex tree."""

    def compute(self, complex_: Complex, sweeps: Sequence[Sweep]) -> Barcodes:
        return barcodes_by_library(
            complex_.cells, sweeps, lambda simplices, levels: run(prepare(simplices, levels))
        )


def prepare(simplices: Simplices, levels: Floats) -> Any:
    """The simplex tree, in which no cell comes before its faces."""
    tree = import_gudhi("gudhi", instead="the incremental backend").SimplexTree()
    for cells in (np.arange(len(levels))[:, None], simplices.edges, simplices.triangles):
        if len(cells):
            tree.insert_batch(np.ascontiguousarray(cells.T), levels[cells].max(axis=1))
    return tree


def run(tree: Any) -> list[Floats]:
    """The diagrams of a simplex tree in dimensions 0 and 1."""
    # GUDHI skips the top dimension unless told otherwise, and here it may be 0 or 1.
    tree.compute_persistence(homology_coeff_field=2, persistence_dim_max=tree.dimension() < 2)
    return [tree.persistence_intervals_in_dimension(dimension) for dimension in (0, 1)]
