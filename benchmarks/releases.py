"""Whole commands, beside those of another checkout that runs in the same environment.

git worktree add /tmp/before 898b009
python benchmarks/releases.py /tmp/before
"""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from common import machine, table

HERE = Path(__file__).resolve().parent.parent


def seconds(checkout, *words, **variables):
    path = os.pathsep.join(str(checkout / folder) for folder in ("core", "plugins"))
    command = [sys.executable, "-m", "topogait", *map(str, words)]
    start = time.perf_counter()
    subprocess.run(
        command, check=True, capture_output=True, env=os.environ | {"PYTHONPATH": path} | variables
    )
    return time.perf_counter() - start


def splits(checkout, options, scratch):
    data = options.data / "casia-b-all-views"
    seconds(checkout, "enroll", scratch / "compiled.db", data / "001/nm-01/090.npz", "--name", "a")
    run = ["run", "casia-b-splits", "--data", data, "--out", scratch / "out"]
    if options.views:
        run += ["--set", f"data.only={{condition: nm, view: [{', '.join(options.views)}]}}"]
    yield "`run casia-b-splits`", seconds(checkout, *run)


def compiling(checkout, options, scratch):
    inputs = {"a clip": "video/casia-b/001-nm-01-090.avi", "masks": "casia-b/001/nm-01/090"}
    for name, path in inputs.items():
        times = []
        for attempt in range(2):
            folder = scratch / f"{name} {attempt}"
            folder.mkdir()
            enrol = ["enroll", folder / "gallery.db", options.data / path, "--name", "a"]
            times.append(seconds(checkout, *enrol, NUMBA_CACHE_DIR=str(folder)))
        yield f"the first `enroll` after installing, of {name}", min(times)


def models(checkout, options, scratch):
    walks = sorted(options.data.glob("casia-c/*/f*"))[:160]
    lines = [f"{path.resolve()},{path.name[:2] == 'fb'},{path.parent.name}" for path in walks]
    (scratch / "labels.csv").write_text("\n".join(["path,label,subject", *lines]))
    calls = {
        "`train` on 160 walks": ["train", scratch / "model.db", scratch / "labels.csv"],
        "`classify` of one": ["classify", scratch / "model.db", walks[0]],
    }
    for name, words in calls.items():
        yield name, min(seconds(checkout, *words) for _ in range(3))


PARTS = {part.__name__: part for part in (compiling, models, splits)}


def rows(options):
    for name in options.only:
        with tempfile.TemporaryDirectory() as theirs, tempfile.TemporaryDirectory() as ours:
            before = PARTS[name](options.checkout.resolve(), options, Path(theirs))
            after = PARTS[name](HERE, options, Path(ours))
            for (work, then), (_, now) in zip(before, after, strict=True):
                yield work, f"{then:.1f}", f"{now:.1f}", f"{then / now:.1f}"


if __name__ == "__main__":
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("checkout", type=Path)
    data = os.environ.get("TOPOGAIT_DATA")
    parser.add_argument("--data", type=Path, default=data, required=not data)
    parser.add_argument("--only", nargs="+", choices=PARTS, default=list(PARTS))
    parser.add_argument("--views", nargs="+", help="Fewer than all 11, such as 054 090.")
    options = parser.parse_args()
    if not (options.checkout / "core/topogait").is_dir():
        parser.error(f"{options.checkout} is no checkout of topogait")
    print(machine())
    table(["Work", "That checkout (s)", "This one (s)", "Times as fast"], rows(options))
