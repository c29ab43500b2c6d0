"""What the default segmenter costs, against the bare network and against decoding."""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

import av
import numpy as np
from ai_edge_litert.interpreter import Interpreter

import topogait
from common import arguments, machine, one_core, race, table
from topogait.synthetic.filming import Crossing, film
from topogait.synthetic.walker import Walker
from topogait_plugins.segmenters.pose.networks import WEIGHTS

HD = (720, 1280)
CLIPS = {
    "160 x 120": "kth/person06_walking_d[134]*",
    "320 x 240": "casia-b/001-nm-0[1-4]*",
    "720 x 1280": "phone/demo[126].mp4",
}


def decode(path):
    with av.open(path) as video:
        return len([frame.to_ndarray(format="bgr24").shape for frame in video.decode(video=0)])


def monitor(data, scratch):
    """On all cores. The walkers are synthetic, and one is in view throughout."""
    walkers, empty = scratch / "walkers.mp4", scratch / "empty.mp4"
    crossing = Crossing(Walker.from_seed(0))
    period_s = crossing.duration_s(HD)
    film(walkers, [Crossing(crossing.walker, start_s=k * period_s) for k in range(3)], shape=HD)
    film(empty, [], shape=HD, duration_s=30)
    gallery = topogait.Gallery(scratch / "walker.db")
    gallery.enroll("ada", walkers)
    for name, path in (("one synthetic walker", walkers), ("an empty scene", empty)):
        ours, theirs = race(
            lambda p=path: list(topogait.monitor(p, gallery)), lambda p=path: decode(p)
        )
        yield (
            f"`monitor`, {name} at 720p",
            f"{decode(path) / ours:.0f} frames a second",
            f"{theirs / ours:.2f} of decoding's rate",
        )


def identify(data, scratch):
    """On one core, against running the network once for each frame of each walk."""
    one_core()
    os.environ["OMP_NUM_THREADS"] = "1"
    network = Interpreter(model_content=WEIGHTS.read()["pose_landmark_full.tflite"], num_threads=1)
    network.allocate_tensors()
    network.set_tensor(0, np.random.default_rng(0).random((1, 256, 256, 3), np.float32))
    gallery = topogait.Gallery(scratch / "people.db")
    gallery.enroll_all((p.parts[-3], p) for p in sorted(data.glob("casia-b/0[12]?/nm-0[1-4]/090")))
    for size, pattern in CLIPS.items():
        paths = sorted(data.glob(f"video/{pattern}"))
        count = sum(len(walk) for path in paths for walk in gallery.pipeline.walks(path))
        ours, theirs = race(
            lambda p=paths: list(gallery.identify_all(p)),
            lambda n=count: [network.invoke() for _ in range(n)],
        )
        yield (
            f"`identify`, {size} video",
            f"{1000 * ours / len(paths):.0f} ms a clip",
            f"{theirs / ours:.2f} of the bare network's rate",
        )


PARTS = {part.__name__: part for part in (monitor, identify)}

if __name__ == "__main__":
    options = arguments(__doc__, PARTS)
    if len(options.only) > 1:  # a process keeps the threads that its network began with
        for part in options.only:
            command = [sys.executable, __file__, "--data", options.data, "--only", part]
            subprocess.run(command, check=True)
    else:
        print(machine())
        with tempfile.TemporaryDirectory() as folder:
            rows = PARTS[options.only[0]](options.data, Path(folder))
            table(["Work", "Ours", "Against"], rows)
