"""The 8-connected blobs of a mask, found from its runs.

OpenCV labels every pixel. Reading 64 pixels at a time is ten times as fast on masks that are
mostly empty, and this runs on every frame.
"""

import numpy as np
from numba.cpython.unsafe.numbers import trailing_zeros

from topogait.jit import inner_kernel, kernel
from topogait.values.arrays import Bools, Ints
from topogait_plugins.shared.intrinsics import bit_count, pack_64

_ONE, _LAST = np.uint64(1), np.uint64(63)


@kernel
def label(pixels: Bools) -> tuple[Ints, Ints]:
    """Runs as (y, start, stop, blob), and blobs as (left, top, right, bottom, area, blob)."""
    runs = _linked_runs(_steps(pixels.reshape(-1).view(np.uint8)), *pixels.shape)
    boxes = np.empty((len(runs), 6), np.int32)
    blob_count = 0
    for run in range(len(runs)):
        y, start, stop, parent = runs[run, 0], runs[run, 1], runs[run, 2], runs[run, 3]
        if parent == run:
            box = boxes[blob_count]
            box[0], box[1], box[2], box[4], box[5] = start, y, stop, 0, blob_count
            blob_count += 1
        else:  # an earlier run, which already holds its blob's number
            box = boxes[runs[parent, 3]]
        box[0], box[2], box[3] = min(box[0], start), max(box[2], stop), y + 1
        box[4] += stop - start
        runs[run, 3] = box[5]
    return runs, boxes[:blob_count]


@kernel
def paint(runs: Ints, blob: int, left: int, top: int, pixels: Bools) -> None:
    """Set a blob's pixels in a crop that begins at `left` and `top`."""
    for run in range(len(runs)):
        if runs[run, 3] == blob:
            y = np.uint32(runs[run, 0] - top)
            for x in range(np.uint32(runs[run, 1] - left), np.uint32(runs[run, 2] - left)):
                pixels[y, x] = True


@kernel
def _steps(flat: Ints) -> Ints:
    """Where runs start and stop, by turns, with the rows end to end."""
    changes = np.empty(len(flat) // 64, np.uint64)
    count, last = np.int64(0), np.uint64(0)
    for word in range(len(changes)):
        bits = pack_64(flat, 64 * word)
        changes[word], last = bits ^ (bits << _ONE | last), bits >> _LAST
        count += np.int64(bit_count(changes[word]))
    steps, count = np.empty(count + 65, np.int32), np.int64(0)
    for word in range(len(changes)):
        bits = changes[word]
        while bits:
            steps[np.uint64(count)] = 64 * word + np.int64(trailing_zeros(bits))
            bits &= bits - _ONE
            count += 1
    for at in range(64 * len(changes), len(flat) + 1):
        if (at < len(flat) and flat[at] != 0) != count % 2:
            steps[count] = at
            count += 1
    return steps[:count]


@kernel
def _linked_runs(steps: Ints, rows: int, width: int) -> Ints:
    """Runs as (y, start, stop, an earlier run of the same blob or else itself)."""
    runs = np.empty((len(steps) // 2 + rows, 4), np.int32)
    count = above = y = 0
    for k in range(0, len(steps), 2):
        at, end = steps[k], steps[k + 1]
        while at < end:
            while at >= (y + 1) * width:
                y += 1
            start, stop = at - y * width, min(end - y * width, width)
            runs[count, 0], runs[count, 1], runs[count, 2], runs[count, 3] = y, start, stop, count
            while above < count and (
                runs[above, 0] < y - 1 or (runs[above, 0] == y - 1 and runs[above, 2] < start)
            ):
                above += 1
            other = above
            while runs[other, 0] == y - 1 and runs[other, 1] <= stop:
                one, two = _first_run(runs, other), _first_run(runs, count)
                runs[max(one, two), 3] = min(one, two)
                other += 1
            at, count = y * width + stop, count + 1
    return runs[:count]


@inner_kernel
def _first_run(runs: Ints, run: int) -> int:
    while runs[run, 3] != run:
        runs[run, 3] = runs[runs[run, 3], 3]
        run = runs[run, 3]
    return run
