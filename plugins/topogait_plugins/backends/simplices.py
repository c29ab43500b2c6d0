"""What GUDHI and Ripser both need: triangles, with ranks counted from 1 as their values."""

from collections.abc import Callable, Sequence

import numpy as np
from attrs import frozen

from topogait import Barcodes, Cells, Sweep
from topogait.values.arrays import Floats, Ints
from topogait_plugins.shared.ranks import ENDLESS, Ranking


@frozen(eq=False)
class Simplices:
    """A simplicial complex with the bars of some `Cells`, each square coned from a new vertex.

    Attributes
    ----------
    edges : (m, 2) int
    triangles : (f, 3) int
    coned : (c, 4) int
        The corners around each new vertex. New vertices are numbered after the others.
    """

    edges: Ints
    triangles: Ints
    coned: Ints


def simplices(cells: Cells) -> Simplices:
    """Triangulate `cells`. A diagonal will not do: it may enter before its square's last corner."""
    edges, faces = cells.edges.astype(int), cells.faces.astype(int)
    if faces.shape[1] == 3:
        return Simplices(edges, faces, np.empty((0, 4), int))
    centres = np.repeat(len(cells.vertices) + np.arange(len(faces)), 4)
    spokes = np.column_stack([faces.ravel(), centres])
    triangles = np.column_stack([np.roll(faces, -1, axis=1).ravel(), spokes])
    return Simplices(np.concatenate([edges, spokes]), triangles, faces)


def barcodes_by_library(
    cells: Cells,
    sweeps: Sequence[Sweep],
    library: Callable[[Simplices, Floats], Sequence[Floats]],
) -> Barcodes:
    """Run `library`, which turns simplices and vertex levels into diagrams, on every sweep."""
    triangulated = simplices(cells)
    bars = []
    for sweep in sweeps:
        ranking = Ranking.of(cells.vertices, sweep)
        levels = ranking.ranks + 1.0  # from 1, as a sparse matrix drops zeros
        levels = np.concatenate([levels, levels[triangulated.coned].max(axis=1)])
        diagrams = library(triangulated, levels) if len(levels) else [np.empty((0, 2))] * 2
        bars.append((ranking.bars(_pairs(diagrams[0])), ranking.bars(_pairs(diagrams[1]))))
    return Barcodes(tuple(bars))


def _pairs(diagram: Floats) -> Ints:
    births, deaths = np.minimum(np.reshape(diagram, (-1, 2)) - 1, ENDLESS).astype(np.int64).T
    return births << 32 | deaths  # type: ignore[no-any-return]
