"""The walks that the decider is fitted on, by set, person and tag. Nobody here is a test person."""

import functools
import pickle
import re
from collections import defaultdict
from pathlib import Path

import cv2
import numpy as np

import topogait
from topogait import Silhouette, Walk
from topogait.storage.packing import pack_walk, unpack_walk
from topogait.synthetic.camera import Camera
from topogait.synthetic.population import any_camera, observed, on_any_day
from topogait.synthetic.walker import Walker

VIEWS = [f"{degrees:03}" for degrees in range(0, 181, 18)]
_pipeline = functools.cache(topogait.Pipeline)
Walks = dict[str, dict[str, bytes]]


def casia_b(data, first="001", last="074"):
    """Tags are as in ``nm-01/090``. Away from the side, fewer takes are read."""
    for path in sorted(data.glob("casia-b-all-views/*/*/*.npz")):
        person, take, view = *path.parts[-3:-1], path.stem
        takes = "nm|bg-02|cl-02" if view in VIEWS[::2] else "nm"
        is_read = view == "090" or re.match(takes, take)
        if first <= person <= last and person != "005" and is_read:
            yield person, f"{take}/{view}", path, "default"


def casia_a(data):
    return ((p.parts[-2], p.name, p, "default") for p in sorted(data.glob("casia-a/*/*")))


def casia_c(data):
    return ((p.parts[-2], p.name, p, "default") for p in sorted(data.glob("casia-c/*/*")))


def kth(data):
    """Tags are as in ``d1/default/0``: the scene, the recipe that segmented it, and the pass."""
    for path in sorted(data.glob("video/kth/*_walking_*.avi")):
        person, _, scene, _ = path.stem.split("_")
        for recipe in ("default", "fixed-camera"):
            yield person, f"{scene}/{recipe}", path, recipe


def human36m(data):
    for path in sorted(data.glob("video/human36m/*.mp4")):
        yield path.stem[:4], path.stem[-8:], path, "default"


SETS = {each.__name__: each for each in (casia_b, casia_a, casia_c, kth, human36m)}


def load(name: str, data: Path, cache: Path) -> Walks:
    """A set's packed walks. A video's are numbered, and of other inputs the longest is taken."""
    file = cache / f"{name}.pkl"
    if not file.exists():
        found = defaultdict(dict)
        for person, tag, walk in _synthetic() if name == "synthetic" else _read(SETS[name](data)):
            found[person][tag] = pack_walk(walk)
        file.write_bytes(pickle.dumps(dict(found)))
    return pickle.loads(file.read_bytes())


def degraded(packed: bytes, how: str) -> Walk:
    """A walk as it is, or as a worse camera or another segmenter would give it."""
    walk = unpack_walk(packed)
    if how == "10 Hz":
        return walk[walk.numbers % 5 % 3 == 0]
    if how == "short":
        return walk[:28]
    if how == "smooth":
        size = int(walk.boxes[:, 3].mean()) // 20 * 2 + 1
        padded = np.pad(walk.masks, ((0, 0), (size, size), (size, size))).astype(np.float32)
        masks = [cv2.GaussianBlur(mask, (size, size), 0) > 0.4 for mask in padded]
        return Walk.of(list(map(_cropped, walk.numbers, walk.times_s, masks, walk.boxes)))
    return walk


def stand_ins() -> dict[str, np.ndarray]:
    """Ten people twice from the side, and sixteen others from elsewhere."""
    random = np.random.default_rng(0)
    seen = [(k // 2, 90) for k in range(20)] + [
        (-1 - k, (0, 20, 40, 60, 120, 140, 160, 180)[k % 8]) for k in range(16)
    ]
    walks = [
        observed(Walker.from_seed(9000 + who), Camera(heading, 4, 4), random, 2.4)
        for who, heading in seen
    ]
    rows, columns = np.max([walk.masks.shape[1:] for walk in walks], axis=0)
    masks = [
        np.pad(w.masks, ((0, 0), *((0, n) for n in np.array([rows, columns]) - w.masks.shape[1:])))
        for w in walks
    ]
    return {
        "people": np.array([who for who, _ in seen]),
        "boxes": np.array([walk.boxes for walk in walks], np.int16),
        "masks": np.packbits(masks, axis=3),
    }


def _cropped(number, time_s, mask, box):
    x, y, width, height = cv2.boundingRect(mask.view(np.uint8))
    return Silhouette(number, time_s, mask[y : y + height, x : x + width], box[0] + x, box[1] + y)


def _read(inputs):
    for person, tag, path, recipe in inputs:
        try:
            walks = list(_pipeline(recipe).walks(path))
        except topogait.InputError:
            continue
        if path.suffix in (".avi", ".mp4"):
            yield from ((person, f"{tag}/{k}", walk) for k, walk in enumerate(walks))
        else:
            yield person, tag, max(walks, key=len)


def _synthetic():
    """130 people: in clean masks, in faulty ones from one camera, and on any day from any."""
    random, plain = np.random.default_rng(1), topogait.Pipeline()
    for seed in range(5000, 5130):
        walker = Walker.from_seed(seed)
        for take in range(3):
            yield str(seed), f"clean/{take}", next(plain.walks(walker.silhouettes(take)))
            yield str(seed), f"side/{take}", observed(walker, Camera(90, 4, 4), random)
        for take in range(2):
            yield (
                str(seed),
                f"any/{take}",
                observed(on_any_day(walker, random), any_camera(random), random),
            )
