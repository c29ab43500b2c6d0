"""Segmentation and tracking on real video, with default settings."""

import csv
import re
import shutil
import tempfile
from collections import Counter, defaultdict
from pathlib import Path

import numpy as np

import topogait
from common import arguments, share, table
from topogait.recognition.matching import Lineup

PIPELINE = topogait.Pipeline()


def usable_walks(path):
    try:
        return [walk for _, walk in PIPELINE.each_walk(path, lambda w: (PIPELINE.volume(w), w)[1])]
    except topogait.InputError:
        return []


def kth(data):
    listed = (data / "video/kth/00sequences.txt").read_text().splitlines()
    passes = {line.split()[0]: re.findall(r"(\d+)-(\d+)", line) for line in listed if line.strip()}
    for scene in ("d1", "d4"):
        found = extra = total = 0
        people, probes = {}, []
        for path in sorted(data.glob(f"video/kth/*_walking_{scene}_uncomp.avi")):
            walks, matched = usable_walks(path), []
            for first, last in passes[path.name.removesuffix("_uncomp.avi")]:
                inside = [w for w in walks if int(first) - 1 <= np.median(w.numbers) < int(last)]
                matched.append(max(inside, key=len, default=None))
            hits = sum(walk is not None for walk in matched)
            found, extra, total = found + hits, extra + len(walks) - hits, total + len(matched)
            enrolled = [PIPELINE.features(w, augment=True) for w in matched[:2] if w is not None]
            people |= {path.name: topogait.Person(path.name, enrolled)} if enrolled else {}
            probes += [(path.name, walk) for walk in matched[2:]]
        lineup = Lineup.fit(PIPELINE.recipe.matcher, people, people.get)
        right = sum(
            walk is not None
            and lineup.names[lineup.scores([PIPELINE.features(walk)]).argmax()] == name
            for name, walk in probes
        )
        yield f"KTH {scene}: passes found", f"{share(found, total)}, {extra} extra"
        yield f"KTH {scene}: passes 3 and 4 against 1 and 2, rank-1", share(right, len(probes))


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


PARTS = {part.__name__: part for part in (kth, casia, weizmann, pets, phone)}

if __name__ == "__main__":
    options = arguments(__doc__, PARTS)
    table(["Check", "Result"], (row for name in options.only for row in PARTS[name](options.data)))
