"""Persistence by Ripser (Bauer, 2021), through ripser.py."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from attrs import frozen

from topogait import Barcodes, Complex, ComplexError, Sweep
from topogait.values.arrays import Floats
from topogait_plugins.backends.simplices import Simplices, barcodes_by_library

# Ripser numbers a triangle among all triples of vertices in 55 bits, and aborts past that.
MAX_VERTICES = 600_000


@frozen
class Ripser:
    """Persistence by Ripser, for complexes that have a face wherever three edges form a ring."""

    def compute(self, complex_: Complex, sweeps: Sequence[Sweep]) -> Barcodes:
        def diagrams(simplices: Simplices, levels: Floats) -> list[Floats]:
            if len(levels) > MAX_VERTICES:
                raise ComplexError(
                    f"Ripser takes at most {MAX_VERTICES:,} vertices and this complex needs "
                    f"{len(levels):,}; use the incremental or gudhi backend"
                )
            graph = prepare(simplices, levels)
            if complex_.voxels is None and _rings(graph) != len(simplices.triangles):
                raise ComplexError(
                    "Ripser fills every ring of three edges, and this complex leaves some open; "
                    "use the incremental or gudhi backend"
                )
            return run(graph)

        return barcodes_by_library(complex_.cells, sweeps, diagrams)


def prepare(simplices: Simplices, levels: Floats) -> Any:
    """The sparse upper-triangular matrix of edge levels, with vertex levels on its diagonal."""
    from scipy import sparse

    loops = np.repeat(np.arange(len(levels)), 2).reshape(-1, 2)
    entries = np.concatenate([loops, np.sort(simplices.edges, axis=1)])
    shape = (len(levels), len(levels))
    return sparse.csr_matrix((levels[entries].max(axis=1), tuple(entries.T)), shape).tocoo()


def run(graph: Any) -> list[Floats]:
    """The diagrams of a prepared matrix in dimensions 0 and 1."""
    from ripser import ripser

    return list(ripser(graph, distance_matrix=True, maxdim=1)["dgms"])


def _rings(graph: Any) -> int:
    from scipy import sparse

    upward = sparse.triu(graph, k=1).sign().tocsr()
    return int((upward @ upward).multiply(upward).sum())
