"""How often strangers and members are named: by gallery size, and by condition."""

import tempfile
from contextlib import suppress
from itertools import product
from pathlib import Path

import numpy as np

import topogait
from common import arguments, table
from topogait.recognition.matching import Lineup

PIPELINE = topogait.Pipeline()
SETS = {
    "CASIA-B 075 to 124": ("casia-b/*", "nm-*/090", lambda name: name >= "075"),
    "CASIA-B, all": ("casia-b/*", "nm-*/090", lambda name: name != "005"),
    "CASIA-C": ("casia-c/*", "fn*", lambda name: True),
}


def described(pipeline, path):
    return pipeline.features(max(pipeline.walks(path), key=len), augment=True)


def trial(walks, members, enrolled, random):
    """Whether each stranger's walk was named, and whether each member's was named rightly."""
    people = {name: topogait.Person(name, walks[name][:enrolled]) for name in members}
    lineup = Lineup.fit(PIPELINE.recipe.matcher, people, people.get)

    def names(probes):
        for probe, scores in zip(probes, lineup.scores(probes), strict=True):
            best = people[lineup.names[scores.argmax()]]
            yield (
                best.name
                if PIPELINE.recipe.decider.accepts(lineup.claim(probe, scores, best))
                else None
            )

    others = [walk for name in walks if name not in people for walk in walks[name]]
    strangers = [others[k] for k in random.permutation(len(others))[: 20 + 4 * len(members)]]
    truths, own = zip(
        *((name, walk) for name in members for walk in walks[name][enrolled:]), strict=True
    )
    return [name is not None for name in names(strangers)], [
        a == b for a, b in zip(names(own), truths, strict=True)
    ]


def rows(data):
    known = {}
    for title, (folders, pattern, wanted) in SETS.items():
        paths = {
            f.name: sorted(f.glob(pattern)) for f in sorted(data.glob(folders)) if wanted(f.name)
        }
        new = [path for each in paths.values() for path in each if path not in known]
        known |= zip(new, PIPELINE.map(described, new), strict=True)
        walks = {name: [known[path] for path in each] for name, each in paths.items()}
        for enrolled in (1, 2, 4) if "CASIA-B" in title else (1, 2, 3):
            able, cells, random = (
                [n for n in walks if len(walks[n]) > enrolled],
                [],
                np.random.default_rng(0),
            )
            for size in (1, 3, 10, 60):
                if size >= len(able):
                    cells.append("")
                    continue
                groups = np.concatenate(
                    [random.permutation(able)[: len(able) // size * size] for _ in range(2)]
                )
                results = [
                    trial(walks, group.tolist(), enrolled, random)
                    for group in groups.reshape(-1, size)
                ]
                strangers, members = (
                    100 * np.concatenate(side).mean() for side in zip(*results, strict=True)
                )
                cells.append(f"{strangers:.1f} / {members:.0f}")
            yield title, enrolled, *cells


def conditions(data, recipe):
    """Half of CASIA-B's subjects 075 to 124 are enrolled, and then the other half."""
    people = [folder for folder in sorted(data.glob("casia-b/*")) if folder.name >= "075"]
    probes = {"normal": "nm-0[56]", "bag": "bg-*", "coat": "cl-*", "10 Hz": "nm-0[56]"}
    named = {(kind, member): [] for kind in probes for member in (False, True)}
    for members in (people[::2], people[1::2]):
        with tempfile.TemporaryDirectory() as scratch:
            gallery = topogait.Gallery(Path(scratch, "gallery.db"), recipe)
            gallery.enroll_all((m.name, w) for m in members for w in m.glob("nm-0[1-4]/090"))
            for (kind, pattern), person in product(probes.items(), people):
                for path in person.glob(f"{pattern}/090"):
                    walk = max(PIPELINE.walks(path), key=len)
                    walk = walk[walk.numbers % 5 % 3 == 0] if kind == "10 Hz" else walk
                    name = None
                    with suppress(topogait.InputError):  # too short to judge
                        name, _ = gallery.match(gallery.pipeline.features(walk))
                    member = person in members
                    named[kind, member].append(name == person.name if member else bool(name))
    shares = {key: 100 * np.mean(each) for key, each in named.items()}
    return f"`{recipe}`", *(f"{shares[k, False]:.0f} / {shares[k, True]:.0f}" for k in probes)


if __name__ == "__main__":
    folder = arguments(__doc__).data
    header = ["Strangers / members named, %", "Walks enrolled", "1 person", "3", "10", "60"]
    table(header, rows(folder))
    table(
        ["Recipe", "Normal", "Bag", "Coat", "10 frames a second"],
        (conditions(folder, recipe) for recipe in ("default", "paper-barcode", "paper-betti")),
    )
