"""Segmentation and tracking on real video, with default settings."""

import csv
import re
import shutil
import tempfile
from collections import Counter, defaultdict
from itertools import product
from pathlib import Path

import numpy as np

import topogait
from common import arguments, share, table

PIPELINE = topogait.Pipeline()
VISITS_S = ((6, 20), (22, 45), (50, 70), (74, 87), (92, 120), (123, 136))  # model-labelled


def usable_walks(path):
    try:
        return [walk for _, walk in PIPELINE.each_walk(path, lambda w: (PIPELINE.volume(w), w)[1])]
    except topogait.InputError:
        return []


def kth(data):
    """A listed pass is found if a walk has its middle there. One that is not counts as wrong."""
    listed = (data / "video/kth/00sequences.txt").read_text().splitlines()
    passes = {line.split()[0]: re.findall(r"(\d+)-(\d+)", line) for line in listed if line.strip()}
    with tempfile.TemporaryDirectory() as scratch:
        gallery = topogait.Gallery(Path(scratch, "kth.db"))
        for scene in ("d1", "d3", "d4", "d2"):
            counts = Counter()
            for path in sorted(data.glob(f"video/kth/*_walking_{scene}_uncomp.avi")):
                name = path.name.split("_")[0]
                try:
                    walks = gallery.enroll(name, path) if scene == "d1" else gallery.identify(path)
                except topogait.InputError:
                    walks = []
                counts.update(refused=not walks, walks=len(walks))
                for first, last in passes[path.name.removesuffix("_uncomp.avi")]:
                    inside = [w for w in walks if int(first) - 1 <= np.mean(w.frames) < int(last)]
                    walk = max(inside, key=lambda w: np.ptp(w.frames), default=None)
                    is_first = scene != "d1" and walk and walk.candidates[0].name == name
                    counts.update(listed=1, found=bool(walk), first=bool(is_first))
            yield (
                f"KTH {scene}: listed passes found",
                f"{share(counts['found'], counts['listed'])}; "
                f"{counts['walks'] - counts['found']} other walks, "
                f"{counts['refused']} clips refused",
            )
            if scene != "d1":
                yield f"KTH {scene}: first, against d1", share(counts["first"], counts["listed"])


def human36m(data):
    """Each take and camera is enrolled in turn, and both cameras' other take is matched."""
    clips = sorted(data.glob("video/human36m/*.mp4"))
    longest = {clip: max(usable_walks(clip), key=len, default=None) for clip in clips}
    hits = []
    for take, camera in product(("subact_01", "subact_02"), ("ca_01", "ca_04")):
        with tempfile.TemporaryDirectory() as scratch:
            gallery = topogait.Gallery(Path(scratch, "people.db"))
            for clip in (clip for clip in clips if f"{take}_{camera}" in clip.name):
                gallery.enroll(clip.name[:4], clip)
            hits += [
                walk is not None and gallery.match(walk).candidates[0].name == clip.name[:4]
                for clip, walk in longest.items()
                if take not in clip.name
            ]
    yield "Human3.6M: first on the other take", share(sum(hits), len(hits))


def cctv(data):
    events = topogait.monitor(data / "video/cctv/visitors.mp4")
    entered_s = [event["time_s"] for event in events if event["event"] == "entered"]
    prompt = sum(any(0 <= time_s - came <= 4 for time_s in entered_s) for came, _ in VISITS_S)
    yield (
        "visitors.mp4: entered within 4 s",
        f"{prompt} of {len(VISITS_S)}, and {len(entered_s) - prompt} other entries",
    )
    yield "cars.mp4: walks", len(usable_walks(data / "video/cctv/cars.mp4"))


def casia(data):
    with tempfile.TemporaryDirectory() as scratch:
        others = topogait.Gallery(Path(scratch, "others.db"))
        walks = sorted(data.glob("casia-b/*/nm-0[1-4]/090"))
        others.enroll_all((p.parts[-3], p) for p in walks if p.parts[-3] not in ("001", "005"))
        first = named = 0
        videos = sorted(data.glob("video/casia-b/001-??-0?-090.avi"))
        for video in videos:
            gallery = topogait.Gallery(shutil.copy(others.path, Path(scratch, "all.db")))
            gallery.enroll(
                "001", *(p for p in walks if p.parts[-3] == "001" and p.parts[-2] not in video.name)
            )
            (answer, *_) = gallery.identify(video)
            first += answer.candidates[0].name == "001"
            named += answer.identity == "001"
    yield (
        "CASIA-B 001's videos among 123 people's silhouettes",
        f"{first} of {len(videos)} first, {named} named",
    )


def weizmann(data):
    truth = np.load(data / "weizmann/walk/ido_walk.npz")["masks"]
    masks = [mask.pixels for mask in PIPELINE.detections(data / "video/weizmann/ido_walk.avi")]
    overlaps = [(a & b).sum() / (a | b).sum() for a, b in zip(masks, truth, strict=False)]
    yield "ido_walk.avi: mean IoU with the true masks", f"{np.mean(overlaps):.3f}"


def pets(data):
    """A walk follows one person if nine in ten of its boxes best overlap that person's."""
    truth = defaultdict(dict)
    with (data / "video/pets2009/s2l1-first-400.csv").open() as file:
        for row in csv.DictReader(file):
            truth[int(row["frame"])][row["person"]] = [
                float(row[k]) for k in ("x", "y", "width", "height")
            ]
    walks = usable_walks(data / "video/pets2009/s2l1-first-400.mp4")
    for least in (0.3, 0.5):
        single, covered = 0, set()
        for walk in walks:
            matches = []
            for number, box in zip(walk.numbers, walk.boxes, strict=True):
                overlap, person = max(
                    (_overlap(box, true), who) for who, true in truth[number].items()
                )
                matches += [(person, number)] if overlap >= least else []
            counts = Counter(person for person, _ in matches)
            single += max(counts.values(), default=0) >= 0.9 * len(walk)
            covered.update(matches)
        yield f"PETS 2009, IoU {least}: walks that follow one person", share(single, len(walks))
        yield (
            f"PETS 2009, IoU {least}: true boxes covered",
            share(len(covered), sum(map(len, truth.values()))),
        )


def _overlap(one, other):
    sides = [
        min(one[k] + one[k + 2], other[k] + other[k + 2]) - max(one[k], other[k]) for k in (0, 1)
    ]
    common = max(sides[0], 0) * max(sides[1], 0)
    return common / (one[2] * one[3] + other[2] * other[3] - common)


def phone(data):
    for path in sorted(data.glob("video/phone/*.mp4")):
        try:
            yield f"{path.name}: walks", len(PIPELINE.signatures(path))
        except topogait.InputError as error:
            yield f"{path.name}: walks", error


PARTS = {part.__name__: part for part in (kth, human36m, cctv, casia, weizmann, pets, phone)}

if __name__ == "__main__":
    options = arguments(__doc__, PARTS)
    table(["Check", "Result"], (row for name in options.only for row in PARTS[name](options.data)))
