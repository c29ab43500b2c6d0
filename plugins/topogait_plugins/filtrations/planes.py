"""Planes that sweep through a complex."""

from collections.abc import Sequence
from typing import Literal

from attrs import frozen

from topogait import Complex, Sweep

Plane = Literal["Pyt", "Pxt", "Pob1", "Pob2", "Pxy"]
Vector = tuple[float, float, float]

NORMALS: dict[Plane, Vector] = {
    "Pyt": (0, 0, 1),
    "Pxt": (0, 1, 0),
    "Pob1": (0, 1, 1),
    "Pob2": (0, -1, 1),
    "Pxy": (1, 0, 0),
}
DIAGONALS: tuple[Vector, ...] = ((1, 1, 1), (1, 1, -1), (1, -1, 1), (1, -1, -1))


@frozen
class Planes:
    """Sweep planes through the complex, each one both ways.

    With neither planes nor vectors, it takes the four diagonals of a cube. Being tilted in time,
    they see how the outline moves as well as its shape.

    Parameters
    ----------
    planes
        The papers' planes: Pyt sweeps along x, Pxt along y, Pob1 along x + y, Pob2 along x - y
        and Pxy along t.
    vectors
        Any directions, as (t, y, x).
    unit_square
        First scale x and y so that the complex spans 0 to 1 in each, as the papers do.
    """

    planes: tuple[Plane, ...] = ()
    vectors: tuple[Vector, ...] = ()
    unit_square: bool = False

    def __attrs_post_init__(self) -> None:
        if not all(any(vector) for vector in self.vectors):
            raise ValueError("a vector must not be zero")
        if len(self._normals()) < len(self.planes) + len(self.vectors):
            raise ValueError("a plane or vector is repeated")

    def sweeps(self, complex_: Complex) -> Sequence[Sweep]:
        scale_t = scale_y = scale_x = 1.0
        if self.unit_square:
            # Multiplied through by the area, so that equal values stay equal in floating point.
            low, high = complex_.bounds
            _, height, width = (high - low).clip(min=1).tolist()
            scale_t, scale_y, scale_x = height * width, width, height
        return [
            Sweep(name + way, (sign * t * scale_t, sign * y * scale_y, sign * x * scale_x))
            for name, (t, y, x) in self._normals().items()
            for way, sign in (("+", 1), ("-", -1))
        ]

    def _normals(self) -> dict[str, Vector]:
        named: dict[str, Vector] = {plane: NORMALS[plane] for plane in self.planes}
        return named | {
            "({:g},{:g},{:g})".format(*vector): vector
            for vector in self.vectors or (() if named else DIAGONALS)
        }
