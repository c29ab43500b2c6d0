import json
import sqlite3
import subprocess
import sys
from contextlib import closing
from functools import cache
from pathlib import Path

import cv2
import numpy as np

from topogait.synthetic.walker import Walker

ROOT = Path(__file__).parents[1]
COMMAND = [sys.executable, "-m", "topogait"]


@cache
def walk_array(seed, take=0, facing=1, bag=False, frames=60):
    masks = Walker.from_seed(seed, bag=bag).silhouettes(take, frames, facing=facing)
    masks.flags.writeable = False
    return masks


def save_walk(path, *walker, **options):
    path.parent.mkdir(parents=True, exist_ok=True)
    np.savez_compressed(path, masks=walk_array(*walker, **options))
    return path


def save_frames(folder, images, name="{:03d}.png"):
    folder.mkdir(parents=True, exist_ok=True)
    for number, image in enumerate(images):
        path = folder / name.format(number)
        path.write_bytes(cv2.imencode(path.suffix.lower(), image)[1])
    return folder


def save_people(folder, people=4, takes=3):
    for seed in range(people):
        for take in range(takes):
            save_walk(folder / f"p{seed}" / f"w{take}.npz", seed, take)
    return folder


def bag_examples(people=range(10, 16)):
    return [
        (walk_array(seed, bag=bag), "bag" if bag else "none", f"p{seed}")
        for seed in people
        for bag in (False, True)
    ]


def run(*arguments, **options):
    """Run the real command in its own process."""
    done = subprocess.run(
        [*COMMAND, *map(str, arguments)], capture_output=True, text=True, timeout=240, **options
    )
    assert "Traceback" not in done.stderr, done.stderr
    return done


def json_lines(done):
    return [json.loads(line) for line in done.stdout.splitlines()]


def errors(done):
    notices = ("Compiling", "Fetching")
    return [line for line in done.stderr.splitlines() if not line.startswith(notices)]


def sql(path, statement, *values):
    with closing(sqlite3.connect(path)) as connection, connection:
        return connection.execute(statement, values).fetchall()


def cosine(one, other):
    return one @ other / np.linalg.norm(one) / np.linalg.norm(other)


def by_track(events):
    tracks = {}
    for event in events:
        tracks.setdefault(event["track"], []).append(
            (event["event"], event.get("label", event.get("identity")))
        )
    return list(tracks.values())
