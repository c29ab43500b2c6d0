"""Fits the settings of the decider ``calibrated``, and draws its stand-ins.

It names as many members as it can, while no kind of trial names over 2 % of strangers.
"""

import json
import pickle
import tempfile
from pathlib import Path
from statistics import NormalDist

import numpy as np
from scipy.special import expit

import decider_trials
import tuning_walks
from common import parser, table
from topogait_plugins.deciders.calibrated import stand_ins, weighing
from topogait_plugins.deciders.calibrated.decider import SETTINGS

RATE, FEWEST_STRANGERS = 0.02, 60
HARDEST = ("cl-02/090", "cl-0./090", decider_trials.ALL_ROUND[1])
# The switches to start from, the weights that are left after pruning, and the seed. Seeds trade a
# few points between kinds; of those tried, these named the most members in the tuning trials.
SIZES = {"with traits": (10, 64, 19), "any signature": (4, 18, 0)}


def importance(kind) -> float:
    """Real people under the default signature count most, and more so among several."""
    is_usual = kind.recipe in ("default", "no embedder") and kind.set != "synthetic"
    is_same_view = kind.probes in (
        *decider_trials.SIDE,
        *decider_trials.CHANGED,
        *decider_trials.ALL_ROUND[:2],
    )
    is_elsewhere = kind.set == "kth" and kind.enrolled == "d1/default/.*" and kind.size > 2
    is_plain = kind.probes in (decider_trials.NORMAL, "clean/2") or kind.size >= 25
    return (
        (1 if is_usual else 0.3)
        * (32 if is_elsewhere else 16 if is_same_view and is_plain else 2 if kind.size > 2 else 1)
        * (3 if "clean" in kind.probes else 1)
        * (4 if kind.size >= 25 and kind.probes in (decider_trials.NORMAL, *HARDEST) else 1)
    )


def fit_weights(kinds, switches, kept, seed, steps=2000):
    """By Adam, with a Lagrange multiplier for each kind's strangers, and gradual pruning."""
    members, strangers = (
        [np.column_stack(list(weighing.terms(rows).values())).astype(np.float32) for rows in side]
        for side in zip(*((c.members, c.strangers) for c in kinds.values()), strict=True)
    )
    worth = np.array([importance(kind) for kind in kinds]) / sum(map(importance, kinds))
    gains = np.repeat(worth / [c.member_count for c in kinds.values()], list(map(len, members)))
    counts = np.array(list(map(len, strangers)))
    members, strangers = np.concatenate(members), np.concatenate(strangers)
    owners, spreads = np.repeat(np.arange(len(kinds)), counts), members.std(axis=0)
    spreads[0] = 3  # a constant is cheap to keep, and costly to lose

    # A column for each switch and one for the direct sum. The last row holds the switches' gains.
    weights = np.random.default_rng(seed).normal(0, 0.4, (len(spreads) + 1, switches + 1))
    weights[:, -1], alive = 0, np.ones(weights.shape, bool)
    weights[:-1, :-1] *= 0.6
    alive[:-1] = spreads[:, None] > 0
    moment, power, multipliers = 0, 0, 5 * np.maximum(worth, 1 / len(kinds))

    def forward(rows):
        sums = rows @ weights[:-1].astype(np.float32)
        states = np.tanh(sums[:, :-1])
        return states @ weights[-1, :-1].astype(np.float32) + sums[:, -1], states

    for step in range(steps):
        progress = step / steps
        if step % 20 == 0:  # most strangers are too weak to matter
            near = np.flatnonzero(forward(strangers)[0] > (-5 if step > 60 else -np.inf))
            rows = np.concatenate([members, strangers[near]])
        strengths, states = forward(rows)
        named, let_in = np.split(expit(strengths), [len(members)])
        over = expit((3 + 5 * progress**2) * strengths[len(members) :])
        shares = np.bincount(owners[near], over, len(kinds)) / counts
        multipliers *= np.exp(0.04 * (step > 40) * np.clip(shares / (0.85 * RATE) - 1, -0.7, 1.5))
        multipliers = multipliers.clip(0.1 * worth, 50)
        patience = max(0.6 - progress, 0.08)  # for weak members, who in the end may be given up
        risks = (multipliers / counts)[owners[near]] * let_in * np.maximum(1 - let_in, 0.5)
        slopes = np.concatenate(
            [-gains * (1 - named) * (named + patience), risks], dtype=np.float32
        )
        through = np.column_stack(
            [(1 - states**2) * weights[-1, :-1].astype(np.float32), 0 * slopes + 1]
        )
        gradient = np.vstack([rows.T @ (through * slopes[:, None]), [*(slopes @ states), 0]])
        gradient += 1e-5 * weights
        moment, power = 0.9 * moment + 0.1 * gradient, 0.99 * power + 0.01 * gradient**2
        pace = 0.03 * min(1, 3 * (1 - progress) + 0.02)
        weights -= pace * moment / (np.sqrt(power / (1 - 0.99 ** (step + 1))) + 1e-9)
        if step % 10 == 0 and 0.15 < progress <= 0.75:
            effects = np.abs(weights[:-1]) * np.outer(spreads, np.sqrt((through**2).mean(axis=0)))
            count = int(kept + (effects.size - kept) * ((0.75 - progress) / 0.6) ** 3)
            alive[:-1] &= effects * alive[:-1] >= np.sort(effects * alive[:-1], axis=None)[-count]
        weights *= alive

    names = list(weighing.terms(next(iter(kinds.values())).strangers))
    *sums, direct = (
        {n: w for n, w in zip(names, column, strict=False) if w}
        for column in weights.T.round(3).tolist()
    )
    pairs = zip(weights[-1].round(3).tolist(), sums, strict=False)
    return {"direct": direct, "switches": [(gain, each) for gain, each in pairs if each]}


def fit_rates(kinds, fitted):
    """The strength that each rate needs in the worst kind. Below 2 % it is extrapolated."""
    strengths = [weighing.strength(claims.strangers, fitted) for claims in kinds.values()]
    measured = (0.9, 0.5, 0.2, 0.1, 0.05, RATE)
    needed = np.array([np.quantile(each, 1 - np.array(measured)) for each in strengths])
    tail = NormalDist().inv_cdf
    slope = np.median(needed[:, -1] - needed[:, 2]) / (tail(0.2) - tail(RATE))
    pairs = list(zip(needed.max(axis=0), measured, strict=True))
    pairs += [(pairs[-1][0] + slope * (tail(RATE) - tail(r)), r) for r in (5e-3, 1e-3, 1e-4, 1e-6)]
    return [(round(float(strength), 3), rate) for strength, rate in pairs]


def shares_named(claims, fitted):
    """The per cent of strangers, and of members, who are named at the default rate."""
    strangers, members = (
        np.count_nonzero(weighing.rate_of(weighing.strength(rows, fitted), fitted) <= RATE)
        for rows in (claims.strangers, claims.members)
    )
    return 100 * strangers / len(claims.strangers), 100 * members / claims.member_count


def fit(kinds, name):
    fitted = fit_weights(kinds, *SIZES[name])
    return fitted | {"rates": fit_rates(kinds, fitted)}


def by_weighing(kinds):
    """The kinds that are large enough to measure, by the set of coefficients that judges them."""
    groups = {name: {} for name in SIZES}
    for kind, claims in kinds.items():
        if len(claims.strangers) >= FEWEST_STRANGERS and claims.member_count:
            groups["with traits" if kind.recipe.startswith("default") else "any signature"][
                kind
            ] = claims
    return groups


def save(settings):
    text = json.dumps(settings)
    for start in ('"direct"', '"switches"', '"rates"', '"any signature"'):
        text = text.replace(start, f"\n  {start}")
    SETTINGS.write_text(text.replace("}], [", "}],\n    [").replace(" \n", "\n") + "\n")


if __name__ == "__main__":
    asking = parser(__doc__)
    asking.add_argument("--cache", type=Path, help="keeps walks, features and claims between runs")
    options, kinds = asking.parse_args(), {}
    np.savez_compressed(stand_ins.FILE, **tuning_walks.stand_ins())
    with tempfile.TemporaryDirectory() as scratch:
        (cache := options.cache or Path(scratch)).mkdir(exist_ok=True)
        for recipe in decider_trials.RECIPES:
            if not (file := cache / f"claims of {recipe}.pkl").exists():
                found = dict(decider_trials.claims_of(recipe, options.data, cache))
                file.write_bytes(pickle.dumps(found))
            kinds |= pickle.loads(file.read_bytes())
    groups = by_weighing(kinds)
    save(settings := {name: fit(group, name) for name, group in groups.items()})
    table(
        [*decider_trials.Kind._fields, "strangers named", "members named"],
        (
            (*kind, *(f"{share:.1f}" for share in shares_named(claims, settings[name])))
            for name, group in groups.items()
            for kind, claims in group.items()
        ),
    )
