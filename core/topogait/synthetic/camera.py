"""A pinhole camera, and the drawing of what it sees."""

import numpy as np
from attrs import frozen

from topogait.jit import kernel
from topogait.values.arrays import Array, Floats, Ints
from topogait.values.walks import NOMINAL_RATE_HZ

_TURNS = np.linspace(0, 2 * np.pi, 24, endpoint=False)
_DIRECTIONS = np.array([np.cos(_TURNS), np.sin(_TURNS)])


@frozen
class Camera:
    """A camera that aims at the walker's waist, half way through their pass.

    Attributes
    ----------
    heading_deg : float
        At 0 they come towards it, at 90 they cross to the right, and at 180 they leave.
    elevation_deg : float
        How steeply it looks down.
    distance : float
        In the walker's heights.
    roll_deg, rate_hz : float
    """

    heading_deg: float = 90.0
    elevation_deg: float = 0.0
    distance: float = 30.0
    roll_deg: float = 0.0
    rate_hz: float = NOMINAL_RATE_HZ

    def project(self, centres: Floats, axes: Floats) -> Floats:
        """The (t, n, 5) outlines of ellipsoids: x, y (down), and the moments xx, xy and yy.

        Something of one height, at the point that it aims at, spans one unit.
        """
        heading, elevation, roll = np.radians([self.heading_deg, self.elevation_deg, self.roll_deg])
        right = np.array([np.sin(heading), np.cos(heading), 0])
        level = np.array([-np.cos(heading), np.sin(heading), 0])
        ahead = np.cos(elevation) * level - np.sin(elevation) * np.array([0, 0, 1])
        down = -np.sin(elevation) * level - np.cos(elevation) * np.array([0, 0, 1])
        right, down = (np.cos(a) * right + np.sin(a) * down for a in (roll, roll + np.pi / 2))
        turn = np.array([right, down, ahead])
        x, y, z = np.tensordot(turn, centres - (0, 0, 0.5), (1, 2))
        scale = self.distance / (self.distance + z)
        x, y = x * scale, y * scale
        across, upright, deep = np.tensordot(turn, axes, (1, 2)) * scale[..., None]
        across = across - deep * (x / self.distance)[..., None]
        upright = upright - deep * (y / self.distance)[..., None]
        pairs = ((across, across), (across, upright), (upright, upright))
        return np.stack([x, y, *(np.einsum("tni,tni->tn", *pair) for pair in pairs)], axis=-1)


def bounds(outlines: Floats) -> tuple[Floats, Floats]:
    """The (t, 2) least and greatest x and y of each frame's outlines."""
    reach = np.sqrt(outlines[..., [2, 4]])
    return (outlines[..., :2] - reach).min(axis=1), (outlines[..., :2] + reach).max(axis=1)


def draw(
    outlines: Floats, links: Ints, corners: Floats, scales: Floats, shape: tuple[int, int]
) -> Array:
    """The (t, *shape) uint8 pictures, 1 on the hull of each linked pair of outlines.

    Each frame has its top left corner at an (x, y) of `corners`, and `scales` pixels to the unit.
    """
    placed = outlines * scales[:, None, None] ** np.array([1, 1, 2, 2, 2])
    placed[..., :2] -= (corners * scales[:, None])[:, None] + 0.5
    pictures = np.zeros((len(outlines), *shape), np.uint8)
    rims = np.empty((outlines.shape[1], 3, len(_TURNS)))
    _fill(np.ascontiguousarray(placed), links, _DIRECTIONS, rims, np.empty((2, shape[0])), pictures)
    return pictures


@kernel
def _fill(
    outlines: Floats, links: Ints, directions: Floats, rims: Floats, spans: Floats, pictures: Array
) -> None:
    """A hull's corner in each direction is that of whichever ellipse reaches further."""
    frames, rows, columns = pictures.shape
    count = directions.shape[1]
    for t in range(frames):
        for n in range(len(rims)):
            x, y = outlines[t, n, 0], outlines[t, n, 1]
            xx, xy, yy = outlines[t, n, 2], outlines[t, n, 3], outlines[t, n, 4]
            for k in range(count):
                u, v = directions[0, k], directions[1, k]
                dx, dy = xx * u + xy * v, xy * u + yy * v
                shrink = 1 / np.sqrt(dx * u + dy * v)
                rims[n, 0, k], rims[n, 1, k] = x + dx * shrink, y + dy * shrink
                rims[n, 2, k] = rims[n, 0, k] * u + rims[n, 1, k] * v
        for link in range(len(links)):
            one, other = links[link, 0], links[link, 1]
            top, bottom, x0, y0, row0 = rows, 0, 0.0, 0.0, 0
            for step in range(count + 1):
                k = step if step < count else 0
                n = one if rims[one, 2, k] > rims[other, 2, k] else other
                x1, y1 = rims[n, 0, k], rims[n, 1, k]
                row1 = min(max(int(y1 + 1), 0), rows)
                if step and row1 != row0:
                    slope, edge = (x1 - x0) / (y1 - y0), int(row1 > row0)
                    for row in range(min(row0, row1), max(row0, row1)):
                        spans[edge, row] = x0 + (row - y0) * slope
                top, bottom, x0, y0, row0 = min(top, row1), max(bottom, row1), x1, y1, row1
            for row in range(top, bottom):
                first, end = max(int(spans[0, row] + 1), 0), min(int(spans[1, row] + 1), columns)
                for column in range(first, end):
                    pictures[t, row, np.uint32(column)] = 1
