"""Cell complexes of dimension two, and the vertex values that filter them."""

from collections.abc import Callable
from functools import cached_property
from typing import Self

import numpy as np
from attrs import frozen
from numpy.typing import ArrayLike

from topogait.errors import ComplexError
from topogait.values.arrays import Bools, Floats, Ints


@frozen(eq=False)
class Cells:
    """Every cell of a complex, listed.

    Attributes
    ----------
    vertices : (n, 3) float
        Places as (t, y, x). Their order breaks ties between equal values.
    edges : (m, 2) uint32
        Rows of `vertices`.
    faces : (f, 3) or (f, 4) uint32
        Rows of `vertices`, in order around each face.
    face_edges : uint32, shaped like `faces`
        Rows of `edges`. Side k of a face joins its corner k to the next.
    """

    vertices: Floats
    edges: Ints
    faces: Ints
    face_edges: Ints


@frozen(eq=False)
class Voxels:
    """The solid whose border a complex is.

    Attributes
    ----------
    mask : (t, y, x) bool
    as_cubes : bool
        Whether each voxel is a cube. If not, voxels are points, and a cube stands wherever all
        eight of its corners are set.
    """

    mask: Bools
    as_cubes: bool


@frozen(eq=False)
class Complex:
    """A complex that lists its cells only when someone asks for them.

    Attributes
    ----------
    list_cells : callable
        Called at most once, by `cells`.
    voxels : Voxels or None
        Set if the complex is the border of these voxels, so that a backend can work on them.
    """

    list_cells: Callable[[], Cells]
    voxels: Voxels | None = None

    @cached_property
    def cells(self) -> Cells:
        return self.list_cells()

    @cached_property
    def bounds(self) -> tuple[Floats, Floats]:
        """The least and the greatest (t, y, x) of any vertex. Both are zero if there is none."""
        vertices = self.cells.vertices if len(self.cells.vertices) else np.zeros((1, 3))
        by_axis = np.ascontiguousarray(vertices.T)
        return by_axis.min(axis=1), by_axis.max(axis=1)

    @classmethod
    def from_cells(cls, vertices: ArrayLike, faces: ArrayLike = (), edges: ArrayLike = ()) -> Self:
        """Check and close a complex of your own.

        Parameters
        ----------
        vertices : (n, 3)
            Places as (t, y, x).
        faces : (f, 3) or (f, 4)
            Triangles or quadrilaterals, as rows of `vertices` in order around the face.
        edges : (m, 2)
            Further edges. The sides of the faces need not be listed.

        Returns
        -------
        Complex

        Examples
        --------
        >>> len(topogait.Complex.from_cells(np.eye(3), faces=[[0, 1, 2]]).cells.edges)
        3
        """
        places = np.array(vertices, dtype=float, order="C")
        if places.ndim != 2 or places.shape[1] != 3 or not np.isfinite(places).all():
            raise ComplexError(f"vertices must be finite and of shape (n, 3), not {places.shape}")
        rings = _checked_cells("faces", faces, (3, 4), len(places))
        sides = np.stack([rings, np.roll(rings, -1, axis=1)], axis=-1).reshape(-1, 2)
        pairs = np.concatenate([sides, _checked_cells("edges", edges, (2,), len(places))])
        unique, rows = np.unique(np.sort(pairs, axis=1), axis=0, return_inverse=True)
        face_edges = rows.ravel()[: rings.size].reshape(rings.shape).astype(np.uint32)
        cells = Cells(places, np.ascontiguousarray(unique), rings, face_edges)
        return cls(lambda: cells)


def _checked_cells(kind: str, cells: ArrayLike, widths: tuple[int, ...], vertex_count: int) -> Ints:
    rows = np.asarray(cells)
    if not rows.size:
        return np.empty((0, widths[0]), np.uint32)
    if rows.ndim != 2 or rows.shape[1] not in widths or rows.dtype.kind not in "iu":
        raise ComplexError(f"{kind} must be rows of {' or '.join(map(str, widths))} integers")
    if rows.min() < 0 or rows.max() >= vertex_count:
        raise ComplexError(f"{kind} name a vertex outside 0 to {vertex_count - 1}")
    corners = np.sort(rows, axis=1)
    if (np.diff(corners, axis=1) == 0).any():
        raise ComplexError(f"one of the {kind} names a vertex twice")
    if kind == "faces" and len(np.unique(corners, axis=0)) < len(corners):
        raise ComplexError("two faces have the same vertices")
    return np.ascontiguousarray(rows, dtype=np.uint32)


@frozen(eq=False)
class Sweep:
    """The vertex values of one filtration. A cell takes the largest value of its vertices.

    Give either a `direction`, which keeps the fast path open, or `values`.

    Attributes
    ----------
    name : str
    direction : (t, y, x) floats
        A vertex's value is the dot product of its place with this.
    values : (n,) float
        One for each of the complex's vertices.
    """

    name: str
    direction: tuple[float, float, float] | None = None
    values: Floats | None = None

    def __attrs_post_init__(self) -> None:
        if (self.direction is None) == (self.values is None):
            raise ComplexError(f"sweep {self.name} needs either a direction or values")

    def at(self, vertices: Floats) -> Floats:
        """The (n,) finite values at (n, 3) `vertices`."""
        if self.direction is None:
            values = np.asarray(self.values, dtype=float, order="C")
            values = values if values.flags.carray else values.copy()  # as kernels take them
        else:
            # Not a matrix product, whose rounding, and so whose ties, vary with the array's size.
            along_t, along_y, along_x = self.direction
            values = vertices[:, 0] * along_t + vertices[:, 1] * along_y + vertices[:, 2] * along_x
        if values.shape != (len(vertices),):
            raise ComplexError(
                f"sweep {self.name} has values of shape {values.shape} for {len(vertices)} vertices"
            )
        if not np.isfinite(values).all():
            raise ComplexError(f"sweep {self.name} has values that are not finite")
        return values
