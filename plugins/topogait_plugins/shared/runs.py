"""The 8-connected blobs of a mask, found from its runs.

OpenCV labels every pixel. Reading 64 pixels at a time is ten times as fast on masks that are
mostly empty, and this runs on every frame.
"""

import numpy as np
from numba.cpython.unsafe.numbers import trailing_zeros

from topogait.jit import inner_kernel, lean_kernel
from topogait.values.arrays import Bools, Ints
from topogait_plugins.shared.intrinsics import pack_64

_ONE, _LAST = np.uint64(1), np.uint64(63)


def label(pixels: Bools) -> tuple[Ints, Ints]:
    """Runs as (y, start, stop, blob), and blobs as (left, top, right, bottom, area, blob)."""
    (rows, width), flat = pixels.shape, pixels.ravel()
    steps = np.empty(flat.size + 1, np.int32)  # only what is written gets paged in
    count = _find_steps(flat, steps)
    runs = np.empty((count // 2 + rows, 4), np.int32)
    runs = runs[: _link_runs(steps, count, width, runs)]
    boxes = np.empty((len(runs), 6), np.int32)
    return runs, boxes[: _number_blobs(runs, boxes)]


@lean_kernel
def paint(runs: Ints, blob: int, left: int, top: int, pixels: Bools) -> None:
    """Set a blob's pixels in a crop that begins at `left` and `top`."""
    for run in range(len(runs)):
        if runs[run, 3] == blob:
            y = np.uint32(runs[run, 0] - top)
            for x in range(np.uint32(runs[run, 1] - left), np.uint32(runs[run, 2] - left)):
                pixels[y, x] = True


@lean_kernel
def _find_steps(flat: Bools, steps: Ints) -> int:
    """Write where runs start and stop, by turns, with the rows end to end. Returns how many."""
    count, last = 0, np.uint64(0)
    for word in range(len(flat) // 64):
        bits = pack_64(flat, 64 * word)
        changes, last = bits ^ (bits << _ONE | last), bits >> _LAST
        while changes:
            steps[np.uint64(count)] = 64 * word + np.int64(trailing_zeros(changes))
            changes &= changes - _ONE
            count += 1
    for at in range(len(flat) // 64 * 64, len(flat) + 1):
        if (at < len(flat) and flat[at]) != count % 2:
            steps[count] = at
            count += 1
    return count


@lean_kernel
def _link_runs(steps: Ints, step_count: int, width: int, runs: Ints) -> int:
    """Write runs as (y, start, stop, an earlier run of the same blob or else itself)."""
    count = above = y = np.int64(0)
    for k in range(0, step_count, 2):
        at, end = np.int64(steps[k]), np.int64(steps[k + 1])
        while at < end:
            while at >= (y + 1) * width:
                y += 1
            start, stop = at - y * width, end - y * width
            stop = stop if stop < width else np.int64(width)
            runs[count, 0], runs[count, 1], runs[count, 2], runs[count, 3] = y, start, stop, count
            while above < count and (
                runs[above, 0] < y - 1 or (runs[above, 0] == y - 1 and runs[above, 2] < start)
            ):
                above += 1
            other = above
            while runs[other, 0] == y - 1 and runs[other, 1] <= stop:
                one, two = _first_run(runs, other), _first_run(runs, count)  # type: ignore[arg-type]
                runs[max(one, two), 3] = min(one, two)
                other += 1
            at, count = y * width + stop, count + 1
    return count  # type: ignore[return-value]


@inner_kernel
def _first_run(runs: Ints, run: int) -> int:
    while runs[run, 3] != run:
        runs[run, 3] = runs[runs[run, 3], 3]
        run = runs[run, 3]
    return run


@lean_kernel
def _number_blobs(runs: Ints, boxes: Ints) -> int:
    """Replace each run's link by its blob, and write the blobs' boxes. Returns how many."""
    count = 0
    for run in range(len(runs)):
        y, start, stop, parent = runs[run, 0], runs[run, 1], runs[run, 2], runs[run, 3]
        # An earlier run already holds its blob's number.
        blob = runs[run, 3] = count if parent == run else runs[parent, 3]
        if parent == run:
            boxes[blob, 0], boxes[blob, 1], boxes[blob, 2] = start, y, stop
            boxes[blob, 4], boxes[blob, 5] = 0, blob
            count += 1
        boxes[blob, 0], boxes[blob, 2] = min(boxes[blob, 0], start), max(boxes[blob, 2], stop)
        boxes[blob, 3] = y + 1
        boxes[blob, 4] += stop - start
    return count
