"""With default settings: who is named, and what enrolment and models refuse."""

import tempfile
from contextlib import suppress
from functools import partial
from itertools import combinations
from pathlib import Path

import numpy as np

import topogait
import tuning_walks
from common import parser, share, table
from decider_trials import NORMAL, SIDE, Bench, adapted
from topogait.monitoring.bags import BagWatch
from topogait.recognition.deciding import Recogniser, with_fitted_decider
from topogait.storage.packing import unpack_walk

tuning_walks.SETS["tested"] = partial(tuning_walks.casia_b, first="075", last="124")
tuning_walks.SETS["sixty"] = lambda data: (
    each
    for each in tuning_walks.casia_b(data, last="124")
    if each[1].startswith("nm") and "/090" in each[1]
)
CONDITIONS = dict(zip(("normal", "a bag", "a coat", "10 frames a second"), SIDE, strict=True))
SCENES = {"other clothes": "d3", "indoors": "d4", "on a diagonal": "d2"}
TRIALS = [
    ("tested", "four normal walks", "nm-0[1-4]/090", 25, CONDITIONS),
    ("tested", "one walk", "nm-01/090", 1, {"normal": NORMAL}),
    ("sixty", "one walk", "nm-01/090", 60, {"normal": NORMAL}),
    *(
        (
            "tested",
            "two normal, a bag and a coat",
            "(nm-0[12]|bg-01|cl-01)/090",
            size,
            {"any": "(nm-0[56]|bg-02|cl-02)/090"},
        )
        for size in (1, 25)
    ),
    ("tested", "views 090 and 000", "nm-0[12]/(090|000)", 25, {"either": "nm-0[56]/(090|000)"}),
    ("tested", "views 036 and 144", "nm-0[12]/(036|144)", 25, {"either": "nm-0[56]/(036|144)"}),
    *(
        ("tested", f"four walks at {view}", f"nm-0[1-4]/{view}", 25, {"normal": f"nm-0[56]/{view}"})
        for view in ("018", "162")
    ),
    ("tested", "six headings", "nm-0[12]/(000|036|072|108|144|180)", 25, {"all 11": "nm-0[56]/.*"}),
    ("casia_c", "two normal walks", "fn0[01]", 10, {"slow": "fs0."}),
    (
        "kth",
        "outdoors",
        "d1/default/.*",
        4,
        {
            f"{name}{remark}": f"{scene}/default/.*{how}"
            for name, scene in SCENES.items()
            for remark, how in (("", ""), (", `--pool`", ": pooled"), (", `--camera`", ": adapted"))
        },
    ),
]
TITLES = {"tested": "CASIA-B 075-124", "sixty": "CASIA-B, all", "casia_c": "CASIA-C", "kth": "KTH"}


def trials(bench):
    """Everyone is enrolled in turn, and the others are then strangers. A refused walk is a miss."""
    recipe = with_fitted_decider(bench.pipeline.recipe)
    for name, title, enrolled, size, groups in TRIALS:
        everyone = [who for who in bench.walks(name) if bench.person(name, who, enrolled).walks]
        random, counts = np.random.default_rng(0), {group: np.zeros(5) for group in groups}
        orders = [random.permutation(everyone) for _ in range(2 if len(everyone) > 20 else 6)]
        for names in np.concatenate(
            [order[: len(order) // size * size] for order in orders]
        ).reshape(-1, size):
            members = {who: bench.person(name, who, enrolled) for who in names}
            recogniser = Recogniser.fit(recipe, members, members.__getitem__)
            for group, wanted in groups.items():
                probes = [(who, p) for who in everyone for p in bench.probes(name, who, wanted)]
                if wanted.endswith("adapted"):
                    probes = adapted(probes, members.values())
                count = bool if wanted.endswith("pooled") else len
                counts[group][0] += sum(count(bench.tags(name, who, wanted)) for who in members)
                for (who, _), decision in zip(
                    probes, recogniser.decide([p for _, p in probes]), strict=True
                ):
                    is_first, is_named = decision.claim.person.name == who, bool(decision.identity)
                    is_stranger = who not in members
                    counts[group][1:] += (
                        is_first,
                        is_first and is_named,
                        is_stranger,
                        is_stranger and is_named,
                    )
        for group, (walks, first, named, strangers, let_in) in counts.items():
            shares = (100 * first / walks, 100 * named / walks, 100 * let_in / strangers)
            yield TITLES[name], size, title, group, *(f"{each:.1f}" for each in shares)


def joined_clips(bench):
    """Two of CASIA-A's side views end to end, through `enroll`."""
    pipeline, refused = bench.pipeline, {True: [], False: []}
    paths = sorted(bench.data.glob("casia-a/*/00_[12]"))
    masks = {
        path: np.stack([found.pixels for found in pipeline.detections(path)]) for path in paths
    }
    for one, other in combinations(paths, 2):
        clip = np.concatenate([masks[one], 0 * masks[one][:30] > 0, masks[other]])
        with tempfile.TemporaryDirectory() as folder:
            gallery = topogait.Gallery(
                Path(folder, "gallery.db"), overrides={"decider": "threshold"}
            )
            outcomes = gallery.enroll_all([("someone", clip)])
        refused[one.parent == other.parent].append(isinstance(outcomes[0], topogait.Failure))
    for is_one, title in ((False, "two people in one clip"), (True, "one person there and back")):
        yield f"CASIA-A, {title}: refused", share(sum(refused[is_one]), len(refused[is_one]))


def bags(bench):
    """A model from the side views of CASIA-B 001-074."""
    paths = [
        p for p in sorted(bench.data.glob("casia-b/0*/[nb]?-0[12]/090")) if p.parts[-3] <= "074"
    ]
    with tempfile.TemporaryDirectory() as folder:
        model = topogait.Model(Path(folder, "bag.db"))
        model.train(
            (path, path.parts[-2][:2], path.parts[-3]) for path in paths if path.parts[-3] != "005"
        )

        def seen(name, wanted):
            for who, walks in bench.walks(name).items():
                for tag in bench.tags(name, who, wanted):
                    with suppress(topogait.InputError):
                        yield who, (walk := unpack_walk(walks[tag])), model.match(walk)

        plain, carried, coated = (
            list(seen("tested", f"{take}/090")) for take in ("nm-0[56]", "bg-0.", "cl-0.")
        )
        elsewhere = [answer for *_, answer in seen("kth", "d[14]/default/.*")]
    pairs = [
        (answer.label, label)
        for group, label in ((plain, "nm"), (carried, "bg"))
        for *_, answer in group
    ]
    yield "bag model, 075-124: right", share(sum(a == b for a, b in pairs), len(pairs))
    yield "the same: abstained", share(sum(a is None for a, _ in pairs), len(pairs))
    sure = sum(answer.probabilities.get("bg", 0) >= 0.7 for answer in elsewhere)
    yield 'the same model on KTH d1 and d4: "bag" at 0.7 or more', share(sure, len(elsewhere))
    later = {who: (walk, answer) for who, walk, answer in plain}
    for title, group in (("a bag is left", carried), ("a coat is taken off", coated)):
        fired = 0
        for who, walk, answer in group:
            (watch := BagWatch(bench.pipeline)).observe(1, who, walk, answer.probabilities)
            fired += bool(watch.observe(2, who, later[who][0], later[who][1].probabilities))
        yield f"the alarm fires for someone named, when {title}", share(fired, len(group))


if __name__ == "__main__":
    asking = parser(__doc__)
    asking.add_argument("--cache", type=Path, help="keeps walks and features between runs")
    asking.add_argument("--only", choices=["trials", "refusals"])
    options = asking.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        (cache := options.cache or Path(scratch)).mkdir(exist_ok=True)
        bench = Bench(topogait.Pipeline(), options.data, cache)
        if options.only != "refusals":
            header = [
                "Set",
                "People",
                "Enrolled from",
                "Met with",
                "First",
                "Named",
                "Strangers named",
            ]
            table(header, trials(bench))
        if options.only != "trials":
            table(["Check", "Result"], [*joined_clips(bench), *bags(bench)])
