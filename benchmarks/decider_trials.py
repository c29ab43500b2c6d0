"""Trials of every kind, and what the decider measures of each member's and stranger's claim."""

import re
import zlib
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
from attrs import frozen

import topogait
import tuning_walks
from topogait.gallery.cameras import shifted
from topogait.recognition.deciding import Recogniser, with_fitted_decider
from topogait.recognition.embedding import trained
from topogait.storage import packing
from topogait_plugins.deciders.calibrated.measures import Measures, measure

NEIGHBOURS = 50  # neighbouring subjects are more alike, so galleries and strangers are such runs
MEMBERS_PER_KIND, STRANGERS_PER_KIND = 250, 800


class Plan(NamedTuple):
    """Galleries of some sizes, each met by several kinds of probe.

    Walks are chosen by expressions for their tags. With several for `enrolled`, people take turns.
    A probe's may end in ``: how``, which degrades it, ``: pooled`` or ``: adapted``.
    """

    set: str
    enrolled: tuple[str, ...]
    probes: tuple[str, ...]
    sizes: tuple[int, ...]


NORMAL = "nm-0[56]/090"
SIDE = (NORMAL, "bg-02/090", "cl-02/090", f"{NORMAL}: 10 Hz")
CHANGED = ("bg-0./090", "cl-0./090")
ELSEWHERE = ("nm-05/(072|108)", "nm-05/(036|054|126|144)", "nm-05/(000|018|162|180)")
ODD = (f"{NORMAL}: short", f"{NORMAL}: smooth", f"{NORMAL}: pooled", "nm-05/072: adapted")
ALL_ROUND = ("nm-05/(000|036|072|108|144|180)", "nm-05/(018|054|090|126|162)", "cl-02/.*")
KTH = tuple(f"d{k}/default/.*{how}" for k in (2, 3, 4) for how in ("", ": pooled", ": adapted"))
CASIA_C = ("fn0[23]", "f[qs]0.", "fb0.")
PLANS = (
    Plan("casia_b", ("nm-01/090",), SIDE + ODD + ELSEWHERE, (1, 3, 10, 25, 60)),
    Plan("casia_b", ("nm-0[12]/090",), SIDE + ELSEWHERE[:1], (1, 2, 10)),
    Plan("casia_b", ("nm-0[1-4]/090",), SIDE + ODD + ELSEWHERE, (1, 3, 10, 25)),
    Plan("casia_b", ("nm-0[1-4]/090",), CHANGED, (10, 15, 20, 25, 30)),
    Plan("casia_b", ("nm-0[3-6]/090",), CHANGED, (12, 25, 35)),
    Plan("casia_b", ("(nm-0[12]|bg-01|cl-01)/090",), SIDE, (1, 3, 25)),
    Plan("casia_b", ("nm-01/090", "cl-01/090", "bg-01/090"), SIDE, (3, 10)),
    Plan("casia_b", ("nm-0[12]/(090|000)",), (NORMAL, "nm-0[56]/000", ELSEWHERE[1]), (1, 3, 25)),
    Plan("casia_b", ("nm-01/(036|144)",), ("nm-0[56]/(036|144)", *ALL_ROUND[1:]), (1, 3, 25)),
    Plan("casia_b", ("nm-0[12]/(000|036|072|108|144|180)",), ALL_ROUND, (1, 5, 25)),
    Plan("casia_b", ("nm-0[12]/(000|036|072|108|144|180)",), ALL_ROUND[:2], (15, 32)),
    *(
        Plan("casia_b", (f"nm-0[12]/{views}",), (f"nm-0[56]/{views}",), (10, 15, 20, 25, 30, 35))
        for views in ("(036|144)", "(072|108)", "144")
    ),
    *(
        Plan("casia_b", (f"nm-0[1-4]/{view}",), (f"nm-0[56]/{view}",), (5, 20, 35))
        for view in ("000", "018", "036", "054", "126", "144", "162", "180")
    ),
    *(
        Plan("casia_b", (f"{takes}/{view}",), (f"nm-0[56]/{view}",), (3, 25))
        for view in ("018", "162")
        for takes in ("nm-01", "nm-0[12]")
    ),
    Plan("casia_b", ("nm-0[12]/180",), ("nm-0[56]/180", "[bc].-02/180", NORMAL), (1, 3, 25)),
    Plan(
        "casia_b", ("nm-0[12]/036",), ("nm-0[56]/036", "nm-05/(018|054)", *ELSEWHERE[:1]), (1, 10)
    ),
    Plan("casia_b", ("nm-01/000",), ("nm-0[56]/000", "nm-05/(018|180)"), (1, 10)),
    Plan("casia_b", ("nm-0[12]/000", *["nm-0[12]/090"] * 4), ("nm-0[56]/000", NORMAL), (2, 5)),
    Plan("casia_a", ("00_[12]",), ("00_[34]", "45_.", "90_."), (1, 3)),
    Plan("casia_a", (".._[12]",), (".._[34]",), (1, 3)),
    Plan("casia_c", ("fn00",), CASIA_C, (1, 3, 10)),
    Plan("casia_c", ("fn0[01]",), CASIA_C, (1, 3, 10)),
    Plan("kth", ("d1/default/.*",), (*KTH, "d[34]/fixed-camera/.*"), (1, 2, 4, 6)),
    Plan("kth", ("d4/default/.*",), ("d[13]/default/.*", "d[13]/default/.*: pooled"), (1, 4, 6)),
    Plan("kth", ("d1/default/[01]",), ("d1/default/[23]", "d[34]/default/.*"), (1, 4)),
    Plan("kth", ("d4/default/[01]",), ("d4/default/[23]",), (1, 4)),
    Plan("kth", ("d[14]/default/.*",), ("d3/default/.*",), (1, 4)),
    Plan("kth", ("d1/fixed-camera/.*",), ("d[34]/fixed-camera/.*",), (1, 4)),
    Plan("kth", ("d1/fixed-camera/[01]",), ("d1/fixed-camera/[23]",), (1, 4)),
    Plan("human36m", ("01_ca_01/.*",), ("02_ca_0./.*",), (1, 2)),
    Plan("synthetic", ("clean/0",), ("clean/2",), (1, 3, 20)),
    Plan("synthetic", ("clean/[01]",), ("clean/2", "side/2"), (1, 3, 20)),
    Plan("synthetic", ("side/0",), ("side/2", "any/1"), (1, 5, 100)),
    Plan("synthetic", ("any/0",), ("any/1",), (3, 30)),
)
FEWER_PLANS = (
    Plan("casia_b", ("nm-01/090",), SIDE[::2], (1, 3, 25)),
    Plan("casia_b", ("nm-0[1-4]/090",), SIDE[::2], (1, 3, 25)),
    Plan("casia_c", ("fn0[01]",), ("f[nq]0[23]|fq00",), (1, 10)),
    Plan("kth", ("d1/default/.*",), ("d[34]/default/.*",), (1, 4)),
)
VARIED_PLANS = (
    Plan("casia_b", ("(nm-0[12]|bg-01|cl-01)/090",), SIDE, (1, 10)),
    Plan("casia_b", ("nm-0[12]/(090|000)",), (NORMAL, "nm-0[56]/000"), (1, 10)),
    Plan("casia_b", ("nm-0[12]/180",), ("nm-0[56]/180", NORMAL), (1, 10)),
    Plan("casia_b", ("nm-0[12]/000", *["nm-0[12]/090"] * 4), ("nm-0[56]/000",), (5,)),
    Plan("synthetic", ("clean/[01]",), ("clean/2",), (1, 3)),
    Plan("synthetic", ("clean/0",), ("clean/2",), (1, 3)),
)
RECIPES = {
    "default": ({}, PLANS),
    "default, cosine": ({"matcher": "cosine"}, FEWER_PLANS[1::2]),
    "no embedder": ({"embedder": None}, (*FEWER_PLANS, *VARIED_PLANS)),
    "gei": ({"extends": "gei"}, FEWER_PLANS),
    "cosine": ({"matcher": "cosine", "embedder": None, "augmenters": []}, FEWER_PLANS),
    "trained": ({"extends": "trained"}, FEWER_PLANS),
    "paper-barcode": ({"extends": "paper-barcode"}, FEWER_PLANS),
    "counts": ({"vectoriser": "cut-counts", "embedder": None}, FEWER_PLANS[:2]),
    "paper-betti": ({"extends": "paper-betti"}, FEWER_PLANS[:2]),
    "lower-body": ({"extends": "lower-body"}, FEWER_PLANS[:2]),
}
TRAINING_PEOPLE = 23


class Kind(NamedTuple):
    """What a rate is measured over."""

    recipe: str
    set: str
    enrolled: str
    probes: str
    size: int


class Claims(NamedTuple):
    """The (n, measures) rows of a kind's strangers, and of its members who came first."""

    strangers: np.ndarray
    members: np.ndarray
    member_count: int


@frozen(eq=False)
class Bench:
    """One recipe's features of the tuning walks."""

    pipeline: topogait.Pipeline
    data: Path
    cache: Path

    @cache  # noqa: B019
    def walks(self, name: str) -> tuning_walks.Walks:
        return tuning_walks.load(name, self.data, self.cache)

    @cache  # noqa: B019
    def probes(self, name: str, person: str, wanted: str, augment: bool = False) -> list[list]:
        how, tags = wanted.partition(": ")[2], self.tags(name, person, wanted)
        found = [
            f
            for t in tags
            if (f := self._features(name, person, t, re.sub("pooled|adapted", "", how), augment))
        ]
        return [sum(found, [])] if how == "pooled" and found else found  # noqa: RUF017

    def tags(self, name: str, person: str, wanted: str) -> list[str]:
        expression = wanted.partition(": ")[0]
        return [tag for tag in self.walks(name)[person] if re.fullmatch(expression, tag)]

    def person(self, name: str, person: str, wanted: str) -> topogait.Person:
        walks = self.probes(name, person, wanted, augment=True)
        return topogait.Person(person, [stretch for walk in walks for stretch in walk])

    @cache  # noqa: B019
    def _features(self, name: str, person: str, tag: str, how: str, augment: bool) -> list:
        packed, recipe = self.walks(name)[person][tag], self.pipeline.recipe
        made_by = (recipe.signature_stages, recipe.document["cycle"], augment and recipe.augmenters)
        file = self.cache / f"{zlib.crc32(repr((made_by, how)).encode())}-{zlib.crc32(packed)}"
        if not file.exists():
            stretches = []
            with suppress(topogait.InputError):
                stretches = self.pipeline.stretches(
                    tuning_walks.degraded(packed, how), augment=augment
                )
            file.write_bytes(packing.pack_features(stretches, ""))
        return packing.unpack_features(file.read_bytes(), "")


def claims_of(name: str, data: Path, cache: Path) -> Iterator[tuple[Kind, Claims]]:
    """Run one recipe's plans."""
    document, plans = RECIPES[name]
    bench = Bench(topogait.Pipeline(document), data, cache)
    recipe, unseen = bench.pipeline.recipe, slice(None)
    if name == "trained":
        training = list(bench.walks("casia_b"))[:TRAINING_PEOPLE]
        people = (topogait.Person(p, sum(bench.probes("casia_b", p, ".*"), [])) for p in training)  # noqa: RUF017
        recipe, unseen = trained(recipe, people), slice(TRAINING_PEOPLE, None)
    recipe = with_fitted_decider(recipe)
    for plan in plans:
        everyone = list(bench.walks(plan.set))[unseen if plan.set == "casia_b" else slice(None)]
        for size in plan.sizes:
            found = _run(bench, recipe, plan, everyone, size)
            for wanted, (strangers, members) in found.items():
                first = np.reshape([m for m in members if m], (-1, len(Measures._fields)))
                kind = Kind(name, plan.set, " or ".join(dict.fromkeys(plan.enrolled)), wanted, size)
                yield kind, Claims(np.array(strangers), first, len(members))
    for method in (Bench.probes, Bench._features):
        method.cache_clear()


def _run(bench, recipe, plan, everyone, size):
    random = np.random.default_rng(zlib.crc32(repr((plan, size)).encode()))
    found = {wanted: ([], []) for wanted in plan.probes}
    rounds = int(np.clip(200 / size, 8, 60) if len(everyone) > 20 else min(80, len(everyone) * 8))
    for _ in range(rounds):
        run = max(NEIGHBOURS, size + 30)
        start = random.integers(max(len(everyone) - run, 0) + 1)
        order = random.permutation(everyone[start : start + run]).tolist()
        turns = [plan.enrolled[k % len(plan.enrolled)] for k in range(size)]
        people = [bench.person(plan.set, *pair) for pair in zip(order, turns, strict=False)]
        if not (members := {person.name: person for person in people if person.walks}):
            continue
        recogniser = Recogniser.fit(recipe, members, members.__getitem__)
        for wanted, (strangers, own) in found.items():
            probes = [(who, p) for who in order for p in bench.probes(plan.set, who, wanted)]
            if wanted.endswith("adapted"):
                probes = adapted(probes, members.values())
            chosen = []
            for is_member, count in ((True, MEMBERS_PER_KIND), (False, STRANGERS_PER_KIND)):
                side = [pair for pair in probes if (pair[0] in members) == is_member]
                chosen += [side[k] for k in random.permutation(len(side))[: -(-count // rounds)]]
            claims = recogniser.claims([probe for _, probe in chosen]) if chosen else ()
            for (who, _), (_, claim) in zip(chosen, claims, strict=True):
                if who not in members:
                    strangers.append(measure(claim, recipe.decider.stand_ins))
                else:
                    own.append(
                        claim.person.name == who and measure(claim, recipe.decider.stand_ins)
                    )
    return found


def adapted(probes, members):
    passers_by = np.mean([stretch.vector for _, probe in probes for stretch in probe], axis=0)
    gallery = np.mean([person.vectors.mean(axis=0) for person in members], axis=0)
    return [(who, shifted(probe, passers_by, gallery, len(members))) for who, probe in probes]
