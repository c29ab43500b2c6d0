"""Cuts a walk into stretches of one heading."""

import numpy as np

from topogait.values.arrays import Array, Bools, Floats, Ints

_SHORTEST_S = 1.0
_WIDEST_TURN_DEG = 50
_DETOUR = 0.8  # in body heights: how much longer a path with a corner is than the straight one
_DEPTH = 3.0  # a guess at how many body heights away they are


def by_heading(times_s: Floats, headings_deg: Floats) -> list[int]:
    """The frames at which they have turned, given which way they face in each."""
    headings = np.exp(1j * np.radians(headings_deg))
    start, stop = np.searchsorted(times_s, [times_s - 0.2, times_s + 0.2])
    sums = np.concatenate([[0], headings.cumsum()])
    smooth = sums[stop] - sums[start]
    turns, first = [], 0
    for frame in range(len(times_s)):
        if times_s[-1] - times_s[frame] < _SHORTEST_S:
            break
        if times_s[frame] - times_s[first] >= _SHORTEST_S:
            turn = np.angle(smooth[frame] * np.conj(sums[frame] - sums[first]), deg=True)
            if abs(turn) > _WIDEST_TURN_DEG:
                turns.append(first := frame)
    return turns


def by_path(centres_x: Floats, heights: Floats) -> list[int]:
    """The frames at which their path over the ground has a corner. Growing is coming closer."""
    across = np.zeros(len(heights))
    across[1:] = ((centres_x[1:] - centres_x[:-1]) / heights[1:]).cumsum()
    return _corners(across + 1j * _DEPTH * np.log(heights), 0, len(heights) - 1)


def numbered(turns: list[int], standing: Bools) -> Ints:
    """Each frame's stretch, or -1. One goes on after a halt, unless they turned."""
    if not turns:
        return np.where(standing, -1, 0)
    parts = np.searchsorted(turns, np.arange(len(standing)), side="right")
    stretches = np.full(len(standing), -1)
    stretches[~standing] = np.unique(parts[~standing], return_inverse=True)[1]
    return stretches


def _corners(path: Array, first: int, last: int) -> list[int]:
    """As Ramer (1972), but by detour, since someone who turns back never leaves the line."""
    lengths = np.abs(path[first : last + 1] - path[first]) + np.abs(
        path[first : last + 1] - path[last]
    )
    corner = first + int(lengths.argmax())
    if lengths.max() - lengths[0] < _DETOUR:
        return []
    return [*_corners(path, first, corner), corner, *_corners(path, corner, last)]
