"""What the activity model is shown: every pace, people who stand, and much that is neither."""

import cv2
import numpy as np
from attrs import evolve

from topogait.synthetic.gait import (
    ARM,
    CHEST,
    FOOT,
    FOREARM,
    HEAD,
    PITCH,
    ROLL,
    SHANK,
    THIGH,
    half_a_cycle_on,
)
from topogait.values.walks import Silhouette, Walk

ARMS, LEGS = slice(ARM, None), slice(THIGH, FOOT)


def _with(walker, curves, cadence_hz):
    return evolve(walker, gait=evolve(walker.gait, curves=curves, cadence_hz=cadence_hz))


def _swing(curves, where, start, end):
    """Make an angle go to and fro between two values, once a cycle."""
    curves[(*where, 0)], curves[(*where, 1)] = (start + end) / 2, (end - start) / 2


def _standing_curves(walker, random):
    walker = walker.doing("standing", random)
    return walker, walker.gait.curves.copy()


def _both_sides_at_once(walker, curves, cadence_hz):
    return _with(walker, np.stack([curves[0], half_a_cycle_on(curves[0])]), cadence_hz)


def walking(walker, random):
    """From a shuffle to a march, some stooping and some with their arms bent."""
    curves, pace = walker.gait.curves.copy(), random.triangular(0.6, 1, 1.2)
    curves[:, THIGH:, PITCH, 1:] *= pace
    curves[:, THIGH:ARM, PITCH, 0] *= pace
    curves[:, : HEAD + 1, PITCH, 0] -= random.exponential(0.06)
    if random.random() < 0.35:
        curves[:, ARMS, PITCH, 1:] *= random.uniform(0.1, 1.2)
        curves[:, ARMS, PITCH, 0] += random.uniform((-0.6, 0), (0.1, 1.3))
        curves[:, ARMS, ROLL, 0] += np.array([0.3, -0.5]) * random.random()
    return _with(walker, curves, walker.cadence_hz * np.sqrt(pace) * random.uniform(0.85, 1.15))


def running(walker, random):
    return walker.doing("running", random)


def standing(walker, random):
    """Mostly at rest, but some wave or punch."""
    walker, curves = _standing_curves(walker, random)
    curves[:, ARMS, ROLL, 0] += np.array([0.4, -0.9]) * random.random() ** 2  # akimbo or folded
    if random.random() < 0.75:
        return _with(walker, curves, walker.cadence_hz)
    for side in range(random.integers(1, 3)):
        axis, low = random.choice([ROLL, PITCH]), random.uniform(0, 1.4)
        _swing(curves, (side, ARM, axis), low, low + random.uniform(0.3, 1.4))
        _swing(curves, (side, FOREARM, axis), *random.uniform(low, 3.2, 2))
    return _with(walker, curves, random.uniform(0.5, 1.3))


def jumping(walker, random):
    walker, curves = _standing_curves(walker, random)
    depth = random.uniform(0.35, 1.2)
    for bone, bent in ((CHEST, -0.4), (THIGH, 0.8), (SHANK, -0.7), (ARM, random.normal(0, 0.5))):
        _swing(curves, (0, bone, PITCH), 0.1 * bent, depth * bent)
    curves[0, FOREARM, PITCH] = curves[0, ARM, PITCH]
    curves[0, FOREARM, PITCH, 0] += random.uniform(0, 1.2)
    _swing(curves, (0, FOOT, PITCH), -0.8, 0)
    curves[0, :ARM, PITCH, 0] -= random.uniform(0, 0.2)
    curves[0, SHANK, PITCH, 1] += 0.3 * random.normal() * 1j  # the feet trail, then reach
    mover = evolve(walker, activity="running") if random.random() < 0.6 else walker
    return _both_sides_at_once(mover, curves, random.uniform(1.3, 2.3))


def straddling(walker, random):
    """Jumping jacks, or with the arms down a sideways gallop."""
    walker, curves = _standing_curves(walker, random)
    _swing(curves, (0, LEGS, ROLL), -0.03, random.uniform(0.18, 0.45))
    if random.random() < 0.5:
        _swing(curves, (0, ARMS, ROLL), 0.2, random.uniform(2.2, 3.1))
        return _both_sides_at_once(walker, curves, random.uniform(0.7, 1.2))
    return _both_sides_at_once(walker, curves, random.uniform(1.3, 2))


def bending(walker, random):
    walker, curves = _standing_curves(walker, random)
    depth = random.uniform(1, 2)
    _swing(curves, (0, slice(HEAD + 1), PITCH), -random.uniform(0, 0.8), -depth)
    _swing(curves, (0, THIGH, PITCH), 0.1, random.uniform(0.2, 1))
    return _both_sides_at_once(walker, curves, random.uniform(0.3, 0.6))


def sitting(walker, random):
    """On a chair, on their heels or on the ground."""
    walker, curves = _standing_curves(walker, random)
    curves[:, THIGH, PITCH, 0] = random.uniform(1.2, 2)
    curves[:, SHANK, PITCH, 0] = random.uniform(-0.9, 1.3)
    curves[:, : HEAD + 1, PITCH, 0] = random.uniform(-0.6, 0.4)
    return _with(walker, curves, walker.cadence_hz)


def shapeless(walker, random):
    """A lump or a tangle, for whatever is no person."""
    walker = random.choice([walking, standing])(walker, random)
    curves = walker.gait.curves.copy()
    curves[..., 0] += random.normal(0, random.choice([0.1, 1.2]), curves.shape[:-1])
    size = random.uniform(0.15, 0.45)
    girths = random.uniform(0.6, 1.2, 4) * size
    names = ("hip_width", "hip_depth", "head_width", "head_depth")
    build = evolve(walker.build, **dict(zip(names, girths, strict=True)))
    return evolve(_with(walker, curves, walker.cadence_hz), build=build)


def flickering(walk, random):
    """With each mask leaning and losing its ends a little by itself, as poor masks do."""
    amount, silhouettes = random.uniform(0, 0.02), []
    for mask, (left, top, width, height), number, time_s in zip(
        walk.masks, walk.boxes, walk.numbers, walk.times_s, strict=True
    ):
        lost = np.abs(random.normal(0, amount * height, 2)).astype(int)
        shear = np.array([[1, random.normal(0, 1.5 * amount), 6], [0, 1, -lost[0]]])
        pixels = cv2.warpAffine(mask.view(np.uint8), shear, (width + 12, height - lost.sum()))
        silhouettes.append(Silhouette(number, time_s, pixels > 0, left, top))
    return Walk.of(silhouettes)


def thing(random):
    """The pass of a box, a disc or any lump, which may flicker."""
    turns, size = np.linspace(0, 2 * np.pi, 48, endpoint=False), random.uniform((8, 25), (60, 45))
    rim, power = np.column_stack([np.cos(turns), np.sin(turns)]), random.choice([1.5, 2, 4, 50])
    rim /= np.linalg.norm(rim, power, axis=1, keepdims=True)
    waves = np.cos(turns[:, None] * np.arange(2, 8) + random.uniform(0, 7, 6))
    shape, flicker = (
        random.choice([0, 0.12]) * random.normal(size=6),
        random.choice([0, 0.01, 0.06]),
    )
    step_px, silhouettes = random.choice([0, 4]) * random.normal(), []
    for number in range(random.integers(12, 50)):
        radii = np.exp(waves @ random.normal(shape, flicker))[:, None]
        corners = np.rint(rim * radii * size - (rim * radii * size).min(axis=0)).astype(np.int32)
        pixels = cv2.fillPoly(np.zeros(corners.max(axis=0)[::-1] + 1, np.uint8), [corners], 1)
        left = round(2000 + step_px * number)
        silhouettes.append(Silhouette(number, number / 25, pixels > 0, left, 0))
    return Walk.of(silhouettes)


OTHERS = (jumping, jumping, straddling, straddling, bending, sitting, shapeless)
