"""The whole pipeline beside reading its input, and the commands beside Python's own start."""

import compileall
import logging
import subprocess
import sys
import tempfile
from pathlib import Path

import av
import cv2
import numpy as np
from PIL import Image

import topogait
import topogait_plugins
from common import arguments, machine, one_core, race, table
from topogait.io.images import read_image
from topogait.synthetic.filming import Crossing, film
from topogait.synthetic.walker import Walker

TOPOGAIT = Path(sys.executable).with_name("topogait")


def call(*words):
    return lambda: subprocess.run(list(map(str, words)), capture_output=True, check=True)


def gallery_of(data, scratch):
    """Twenty people with four walks each."""
    gallery = topogait.Gallery(scratch / "gallery.db", "fixed-camera")
    if not gallery.path.exists():
        gallery.enroll_all((path.parent.name, path) for path in sorted(data.glob("casia-c/*/fn*")))
    return gallery


def frames(data, scratch):
    gallery = gallery_of(data, scratch)
    for name, pattern in (("CASIA-A", "casia-a/*/00_*"), ("CASIA-C", "casia-c/*/fq00")):
        walks = sorted(data.glob(pattern))
        files = [str(file) for walk in walks for file in walk.iterdir()]
        ours, theirs = race(
            lambda walks=walks: list(gallery.identify_all(walks)),
            lambda files=files: [cv2.imread(file, cv2.IMREAD_GRAYSCALE).size for file in files],
            rounds=25,
        )
        yield (
            f"`identify`, {name} PNG frames",
            f"{1000 * ours / len(walks):.0f} ms a walk",
            f"{theirs / ours:.2f} of OpenCV's decoding rate",
        )


def decoders(data, scratch):
    """Why plain PNGs have a decoder of their own."""
    for name, pattern in (("CASIA-B", "casia-b/001/nm*/*/*"), ("CASIA-C", "casia-c/001/*/*")):
        files = [str(file) for file in data.glob(pattern)]
        kornia, pillow, opencv = race(
            lambda files=files: [read_image(file).size for file in files],
            lambda files=files: [np.asarray(Image.open(file)).size for file in files],
            lambda files=files: [cv2.imread(file, cv2.IMREAD_GRAYSCALE).size for file in files],
            rounds=25,
        )
        yield (
            f"Kornia, {name} PNG frames",
            f"{1e6 * kornia / len(files):.0f} µs a frame",
            f"{pillow / kornia:.1f} times Pillow's rate, {opencv / kornia:.1f} times OpenCV's",
        )


def decode_and_subtract(paths):
    for path in paths:
        subtractor = cv2.createBackgroundSubtractorMOG2()
        with av.open(path) as video:
            for frame in video.decode(video=0):
                subtractor.apply(frame.to_ndarray(format="bgr24"))


def clips(data, scratch):
    gallery = gallery_of(data, scratch)
    sets = {
        "160 x 120": "kth/person0[67]_walking*",
        "320 x 240": "casia-b/001-nm-0[1-4]*",
        "720 x 1280": "phone/demo2.mp4",
    }
    for size, pattern in sets.items():
        paths = sorted(data.glob(f"video/{pattern}"))
        ours, theirs = race(
            lambda p=paths: list(gallery.identify_all(p)),
            lambda p=paths: decode_and_subtract(p),
            rounds=11,
        )
        yield (
            f"`identify`, {size} video",
            f"{1000 * ours / len(paths):.0f} ms a clip",
            f"{theirs / ours:.1f} times the rate of decoding and MOG2",
        )


def monitor(data, scratch):
    gallery, path = gallery_of(data, scratch), scratch / "720p.mp4"
    crossings = [Crossing(Walker.from_seed(k), (-1) ** k, 2.5 * k) for k in range(3)]
    film(path, crossings, shape=(720, 1280), rate_hz=30, duration_s=10)
    for name, source, count in (
        ("synthetic 720p", path, 300),
        ("a 720p phone clip", data / "video/phone/demo6.mp4", 167),
    ):
        (seconds,) = race(lambda source=source: list(topogait.monitor(source, gallery)), rounds=2)
        yield f"`monitor`, {name}", f"{count / seconds:.0f} frames a second", ""


def start(data, scratch):
    for package in (topogait, topogait_plugins):  # as pip has done for the other libraries
        compileall.compile_dir(package.__path__[0], quiet=1)
    clip = data / "video/casia-b/001-nm-05-090.avi"
    ours, theirs = race(
        call(TOPOGAIT, "identify", gallery_of(data, scratch).path, clip),
        call(sys.executable, "-c", "import numpy, numba, cv2, av"),
        rounds=7,
    )
    yield (
        "`identify` of one clip, whole process",
        f"{ours:.2f} s",
        f"{ours / theirs:.1f} times importing numpy, numba, cv2 and av",
    )
    ours, theirs = race(
        call(TOPOGAIT, "--help"), call(sys.executable, "-c", "import numpy"), rounds=9
    )
    yield "`topogait --help`", f"{ours:.2f} s", f"{ours / theirs:.1f} times importing numpy"


def commands(data, scratch):
    walk, people = data / "casia-c/012/fq00", data / "casia-c"
    lines = [
        f"{path},{path.name[:2]},{path.parent.name}" for path in sorted(people.glob("*/f[nb]*"))
    ]
    (scratch / "labels.csv").write_text("\n".join(["path,label,subject", *lines]))
    experiment = [
        "run",
        "betti-table-1",
        "--data",
        data / "casia-b",
        "--out",
        scratch / "run",
        "--jobs",
        1,
    ]
    signature = ["signature", walk, "--out", scratch / "out.npz"]
    calls = {
        "`enroll`, 181 native walks": ["enroll", scratch / "all.db", people],
        f"`train`, {len(lines)} native walks": [
            "train",
            scratch / "model.db",
            scratch / "labels.csv",
        ],
        "`classify`, one walk": ["classify", scratch / "model.db", walk],
        "`inspect`, one walk": ["inspect", walk, "--out", scratch / "walk.html"],
        "`run betti-table-1`, 738 walks": experiment,
        "the same, cached": experiment,
        "`signature`, one walk": signature,
        "the same, `paper-barcode`": [*signature, "--recipe", "paper-barcode"],
        "the same, `backend=ripser`": [*signature, "--set", "backend=ripser"],
        "the same, `backend=gudhi`": [*signature, "--set", "backend=gudhi"],
    }
    for name, words in calls.items():
        yield name, f"{race(call(TOPOGAIT, *words), rounds=1)[0]:.1f} s", ""


PARTS = {part.__name__: part for part in (frames, decoders, clips, monitor, start, commands)}

if __name__ == "__main__":
    options = arguments(__doc__, PARTS)
    logging.disable(logging.WARNING)
    one_core()
    print(machine())
    with tempfile.TemporaryDirectory() as folder:
        table(
            ["Work, on one core", "Time", "Ratio"],
            (row for name in options.only for row in PARTS[name](options.data, Path(folder))),
        )
