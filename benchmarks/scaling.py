"""How time and memory grow: with frames, pixels, walks, people and workers. Needs Linux."""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import attrs
import av
import numpy as np

import topogait
from common import arguments, machine, table
from topogait.storage import packing
from topogait.storage.tables import PackedWalk
from topogait.synthetic.filming import Crossing, film
from topogait.synthetic.walker import Walker

TOPOGAIT = Path(sys.executable).with_name("topogait")
_PEAK = """
import resource, subprocess, sys
subprocess.run(sys.argv[1:], check=True, capture_output=True)
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
"""


def measured(*words, rounds=1):
    """A command's seconds, and the peak megabytes of its largest process."""
    results = []
    for _ in range(rounds):
        start = time.perf_counter()
        # Through a small go-between, since a child starts with its parent's peak.
        peak = subprocess.check_output([sys.executable, "-c", _PEAK, TOPOGAIT, *map(str, words)])
        results.append((time.perf_counter() - start, int(peak) / 1024))
    return min(results)


def row(name, result, base=None):
    ratio = (
        f"{result[0] / base[0]:.2f} in time, {result[1] / base[1]:.2f} in memory" if base else ""
    )
    return name, f"{result[0]:.2f} s", f"{result[1]:.0f} MB", ratio


def looped(source, path, times):
    with av.open(source) as clip, av.open(path, "w") as output:
        stream = output.add_stream_from_template(clip.streams.video[0])
        for lap in range(times):
            clip.seek(0)
            for packet in filter(lambda packet: packet.size, clip.demux(video=0)):
                packet.pts += lap * clip.streams.video[0].duration
                packet.dts, packet.stream = packet.pts, stream
                output.mux(packet)
    return path


def video(data, scratch):
    def signature(name, times, recipe="default"):
        path = looped(scratch / f"{name}.mp4", scratch / "long.mp4", times)
        words = "signature", path, "--recipe", recipe, "--out", scratch / "out.npz"
        return measured(*words, rounds=2 if times < 10 else 1)  # the first may compile

    crossing = [Crossing(Walker.from_seed(0))]
    for name, shape in (("small", (240, 400)), ("large", (760, 1264))):
        film(scratch / f"{name}.mp4", crossing, shape=shape, duration_s=6)
    yield row("36 s of synthetic video, 400 x 240", base := signature("small", 6))
    yield row("10 times the frames", signature("small", 60), base)
    yield row("10 times the pixels", signature("large", 6), base)
    yield row("the 36 s with `fixed-camera`", base := signature("small", 6, "fixed-camera"))
    yield row("100 times the frames: one hour", signature("small", 600, "fixed-camera"), base)


def walks(data, scratch):
    paths = (
        sorted(data.glob("casia-b/1*/*/090"))[:240]
        + sorted(data.glob("casia-b/0[1-9]*/*/090"))[:760]
    )
    base = measured("signature", *paths[:100], "--out", scratch / "out.npz", "--jobs", 1)
    yield row("`signature`, 100 walks", base)
    yield row(
        "10 times the walks",
        measured("signature", *paths, "--out", scratch / "out.npz", "--jobs", 1),
        base,
    )


def workers(data, scratch):
    views = "data.only={view: [054, 090, 126]}"
    run = ["run", "casia-b-conditions", "--data", data / "casia-b-all-views", "--set", views]
    times = {1: [], 2: []}
    for jobs in (1, 2, 1, 2):
        with tempfile.TemporaryDirectory(dir=scratch) as out:
            times[jobs].append(measured(*run, "--out", out, "--jobs", jobs))
    one, two = min(times[1]), min(times[2])
    yield row("`run casia-b-conditions` on three views, two workers", two)
    yield row("one worker", one, two)


def crowd(path, size, real):
    """A gallery whose people are mixtures of real signatures. Only its cost is meaningful."""
    gallery, random = topogait.Gallery(path), np.random.default_rng(0)
    gallery.enroll("first", Walker.from_seed(0).silhouettes())
    with gallery._writing() as tables:
        for person in range(size - 1):
            one, other = random.choice(len(real), 2)
            for (walk, ours), (_, theirs) in zip(real[one], real[other], strict=True):
                mixed = attrs.evolve(
                    ours,
                    orientations=ours.orientations[:1] + theirs.orientations[:1],
                    augmented=ours.augmented + theirs.augmented,
                )
                digest = os.urandom(16).hex()
                packed = PackedWalk(digest, walk, packing.pack_features([mixed], digest))
                tables.insert(packed, str(person))
    start = time.perf_counter()
    topogait.Gallery(path).identify(Walker.from_seed(0).silhouettes(take=1))
    return time.perf_counter() - start


def people(data, scratch):
    pipeline, real = topogait.Pipeline(), []
    for person in sorted(data.glob("casia-b/*"))[10:]:
        found = [next(pipeline.walks(person / f"nm-0{take}/090")) for take in (1, 2)]
        real.append([(packing.pack_walk(w), pipeline.features(w, augment=True)) for w in found])
    clip, results = data / "video/casia-b/001-nm-05-090.avi", {}
    for size in (100, 10_000):
        refit_s = crowd(path := scratch / f"{size}.db", size, real)
        identify = measured("identify", path, clip, rounds=3)
        newcomers = [
            measured(
                "enroll", path, *data.glob(f"casia-b/00{k}/nm-0[12]/090"), "--name", f"new {k}"
            )
            for k in (1, 2, 3)
        ]
        # A refit is due once in every quarter of the gallery's size.
        enrol = min(newcomers)[0] + refit_s / (size / 4), min(newcomers)[1]
        results[size] = identify, enrol
        yield row(
            f"`identify` among {size:,} people", identify, results[100][0] if size > 100 else None
        )
        yield row(
            f"`enroll` one more, with its share of a {refit_s:.1f} s refit",
            enrol,
            results[100][1] if size > 100 else None,
        )
        path.unlink()


PARTS = {part.__name__: part for part in (video, walks, workers, people)}

if __name__ == "__main__":
    options = arguments(__doc__, PARTS)
    print(machine())
    with tempfile.TemporaryDirectory() as folder:
        table(
            ["Work", "Time", "Peak memory", "Ratio"],
            (r for name in options.only for r in PARTS[name](options.data, Path(folder))),
        )
