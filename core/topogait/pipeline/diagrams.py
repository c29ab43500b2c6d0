"""Persistence diagrams of a volume, in one call."""

from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from topogait.errors import InputError
from topogait.registry.registry import Registry
from topogait.values.arrays import Floats
from topogait.values.complexes import Sweep
from topogait.values.walks import Volume


def diagrams(
    volume: ArrayLike,
    directions: Any,
    backend: str = "incremental",
    *,
    border: str = "simplicial-border",
    voxels_as_cubes: bool = False,
) -> list[list[Floats]]:
    """The bars of a volume's border, swept in each direction.

    Parameters
    ----------
    volume : (t, y, x) bool
        Used as it is. Zeros and ones of another type will do.
    directions : (k, 3), or a callable
        In the same axis order; a vertex's value is the dot product with its index. For other
        values, give a function from the (n, 3) vertices to (k, n) values.
    backend
        ``incremental``, ``gudhi``, ``ripser`` or a plugin's. All give the same bars.
    border
        ``simplicial-border``, as in the papers, or ``cubical-border``.
    voxels_as_cubes
        Make every voxel a cube. By default a cube needs eight set corners.

    Returns
    -------
    bars
        ``bars[k][p]`` is an (n, 2) array of births and deaths for direction k in homology
        dimension p, 0 or 1. Bars of no length are left out, and one that never dies ends at
        ``inf``.

    Examples
    --------
    >>> ((components, tunnels),) = topogait.diagrams(np.ones((3, 3, 3), bool), [(0, 0, 1)])
    >>> components.tolist()
    [[0.0, inf]]
    """
    voxels = np.asarray(volume)
    if voxels.dtype != bool and np.isin(voxels, (0, 1)).all():
        voxels = voxels.astype(bool)
    complex_ = _plugin("complex", border)(voxels_as_cubes).build(Volume(voxels))
    if callable(directions):
        values = directions(complex_.cells.vertices)
        if not (isinstance(values, list) and values and np.ndim(values[0])):  # spares a copy
            values = np.atleast_2d(values)
        sweeps = [Sweep(str(k), values=row) for k, row in enumerate(values)]
    else:
        vectors = np.asarray(directions, dtype=float)
        if vectors.ndim != 2 or vectors.shape[1] != 3 or not np.isfinite(vectors).all():
            raise InputError(f"directions must be finite and of shape (k, 3), not {vectors.shape}")
        sweeps = [Sweep(str(k), tuple(vector)) for k, vector in enumerate(vectors.tolist())]
    return _plugin("backend", backend)().compute(complex_, sweeps).diagrams()  # type: ignore[no-any-return]


@lru_cache
def _plugin(stage: str, name: str) -> Any:
    return Registry.installed().find(stage, name).cls
