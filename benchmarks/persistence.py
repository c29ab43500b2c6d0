"""Times `topogait.diagrams` beside Ripser and GUDHI, which are handed a ready complex.

Without --data the walkers are synthetic.
"""

import numpy as np

import topogait
from common import arguments, machine, one_core, race, table
from topogait.io.footage import open_source
from topogait.synthetic.walker import Walker
from topogait_plugins.backends import gudhi, ripser
from topogait_plugins.backends.simplices import simplices
from topogait_plugins.complexes.border import SimplicialBorder
from topogait_plugins.shared.ranks import Ranking

DIRECTIONS = [(0, s * y, s * x) for y, x in ((0, 1), (1, 0), (1, 1), (1, -1)) for s in (1, -1)]


def radial(vertices):
    """Eight non-linear sweeps: distances from points around the middle."""
    offsets = np.ascontiguousarray(vertices.T - vertices[len(vertices) // 2][:, None])
    return [np.sqrt(((offsets - 20.3 * np.array(d)[:, None]) ** 2).sum(axis=0)) for d in DIRECTIONS]


def volumes(data):
    if data is None:
        for height in (64, 140):
            yield f"synthetic, {height} px", Walker.from_seed(7).silhouettes(height_px=height)
        return
    for path in (
        "casia-b/090/nm-03/090",
        "casia-b/111/cl-01/090",
        "casia-c/012/fn01",
        "casia-a/lqf/00_3",
        "casia-a/ml/90_2",
        "weizmann/walk/denis_walk.npz",
    ):
        yield path, np.stack([mask.pixels for mask in open_source(data / path).masks])


def compare(volume, directions):
    """The seconds that topogait, Ripser and GUDHI take."""
    cells = SimplicialBorder().build(topogait.Volume(volume)).cells
    values = directions(cells.vertices) if callable(directions) else directions @ cells.vertices.T
    levels = [Ranking.of(cells.vertices, topogait.Sweep("", values=v)).ranks + 1.0 for v in values]
    ready = simplices(cells)
    # The peers are given their values too, so working them out is timed for neither side.
    asked = (lambda _: values) if callable(directions) else directions
    topogait.diagrams(volume, asked)
    ours, by_ripser, by_gudhi = [], 0, 0
    for level in levels:
        graph, tree = ripser.prepare(ready, level), gudhi.prepare(ready, level)
        by_ripser += race(lambda graph=graph: ripser.run(graph), rounds=2)[0]
        by_gudhi += race(lambda tree=tree: gudhi.run(tree), rounds=1)[0]
        ours += race(lambda: topogait.diagrams(volume, asked), rounds=4)
    return np.median(ours), by_ripser, by_gudhi


def rows(data):
    for name, volume in volumes(data):
        for kind, directions in (("linear", np.array(DIRECTIONS)), ("non-linear", radial)):
            times = compare(volume, directions)
            shape = " x ".join(map(str, volume.shape))
            yield (
                name,
                shape,
                kind,
                *(f"{1000 * t:.1f}" for t in times),
                f"{min(times[1:]) / times[0]:.0f}",
            )


if __name__ == "__main__":
    options = arguments(__doc__, needs_data=False)
    one_core()
    print(machine())
    table(
        ["Walk", "Volume", "Values", "topogait (ms)", "Ripser (ms)", "GUDHI (ms)", "Times as fast"],
        rows(options.data),
    )
