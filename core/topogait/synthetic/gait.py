"""How a person moves: each bone's roll, pitch and yaw as a Fourier series over the gait cycle.

The walking curves are derived from the CMU Graphics Lab's motion captures (mocap.cs.cmu.edu, made
with funding from NSF EIA-0196217) by ``training/joint_curves.py``. Running is drawn by hand.
"""

from functools import cache
from pathlib import Path
from typing import Literal, Self

import numpy as np
from attrs import evolve, frozen

from topogait.synthetic.traits import drawn, trait
from topogait.values.arrays import Array, Floats

Activity = Literal["walking", "running", "standing"]

CURVES_FILE = Path(__file__).with_name("cmu_walking.npy")
HARMONICS = 6
PELVIS, CHEST, HEAD, THIGH, SHANK, FOOT, ARM, FOREARM = range(8)
ROLL, PITCH, YAW = range(3)
"""In the walker's own axes. A limb rolls outward and pitches forward; a trunk pitches back."""

_LEGS, _ARMS = slice(THIGH, ARM), slice(ARM, None)
# Added to the first harmonics of their pitch: filmed people keep their knees straighter.
_OUTSIDE_THE_LAB = {
    THIGH: (0.02, -0.015 + 0.03j, -0.025j),
    SHANK: (0.02, 0.05 - 0.07j, 0.02j),
    ARM: (0, -0.055 + 0.03j, 0),
}
# How far each bone's mean angles differ between a person's sides, and between their walks.
_POSTURE_SPREADS = np.array([0.006, 0.008, 0.04, 0.004, 0.004, 0.015, 0.012, 0.03])[:, None]
# Pitch in degrees at each tenth of a cycle, from the thigh's furthest reach.
_RUNNING = {
    THIGH: (38, 29, 23, 12, -8, -19, -14, 0, 19, 35),
    SHANK: (-12, 10, -2, -28, -38, -37, -60, -84, -78, -48),
    FOOT: (-8, 14, 6, 0, -16, -52, -82, -100, -86, -46),
    ARM: (-48, -42, -27, -8, 5, 8, 0, -15, -32, -44),
    FOREARM: (38, 42, 58, 84, 106, 112, 100, 76, 54, 41),
}


@frozen
class Habits:
    """What the motion captures have too few people to show. Angles are in radians."""

    cadence_hz: float = trait(1.0, 0.065, sex=0.025)
    stride: float = trait(1.025, 0.05, sex=-0.015)
    arm_swing: float = trait(1.1, 0.17)
    lean: float = trait(-0.028, 0.022)
    nod: float = trait(-0.05, 0.06)
    crouch: float = trait(-0.085, 0.02)
    thigh_splay: float = trait(-0.028, 0.016, girth=0.005, sex=-0.01)
    shank_splay: float = trait(-0.04, 0.022)
    toe_out: float = trait(0.1, 0.09, sex=-0.04)
    arm_splay: float = trait(0.2, 0.035, girth=0.012, sex=-0.012)
    forearm_splay: float = trait(0.03, 0.06, sex=0.04)
    arm_carriage: float = trait(-0.03, 0.055)
    elbow: float = trait(0.38, 0.11)


@frozen(eq=False)
class Gait:
    """A way of moving.

    Attributes
    ----------
    curves : (2, 8, 3, harmonics) complex
        For the left and the right side, each mirrored to the left and from its own phase 0.
    cadence_hz : float
        Gait cycles, of two steps, a second.
    """

    curves: Array
    cadence_hz: float

    @classmethod
    def drawn(cls, random: np.random.Generator, girth: float = 0, sex: float = 0) -> Self:
        """A new walk: a random mix of the captured people, with habits of its own."""
        captured, habits = _captured(), drawn(Habits, random, girth, sex)
        both = captured.mean(axis=1, keepdims=True)
        curves = np.repeat(both.mean(axis=0), 2, axis=0)
        curves[:, list(_OUTSIDE_THE_LAB), PITCH, :3] += list(_OUTSIDE_THE_LAB.values())
        for part in (slice(THIGH), _LEGS, _ARMS):
            for ways, share in ((both - both.mean(axis=0), 0.65), (captured - both, 0.55)):
                mix = random.normal(0, share / np.sqrt(len(ways)), len(ways))
                curves[:, part] += np.tensordot(mix, ways[:, :, part], 1)
        curves[..., 1:] *= 1 + 0.06 * _complex_noise(random, curves[0, ..., 1:].shape)
        curves[:, _LEGS, PITCH, 1:] *= habits.stride
        curves[:, _ARMS, :, 1:] *= habits.arm_swing * random.lognormal(0, 0.15, (2, 1, 1, 1))
        # Mean angles depend on where markers were stuck, so only the legs' pitch is kept.
        means = np.zeros((8, 3))
        means[_LEGS, PITCH] = curves[:, _LEGS, PITCH, 0].real.mean(axis=0)
        means[:FOOT, PITCH] -= habits.lean, habits.lean, habits.nod, -habits.crouch, habits.crouch
        means[[THIGH, SHANK], ROLL] = habits.thigh_splay, habits.shank_splay
        means[_ARMS, ROLL] = habits.arm_splay, habits.forearm_splay
        means[_ARMS, PITCH] = habits.arm_carriage, habits.arm_carriage + habits.elbow
        means[FOOT, YAW] = habits.toe_out
        # The sole is flat a third of a cycle on, in mid stance.
        means[FOOT, PITCH] = -_at(curves[0, FOOT, PITCH, 1:], np.array([2.0]), first=1)[0]
        curves[..., 0] = means + 1.3 * _POSTURE_SPREADS * random.normal(size=(2, 8, 3))
        return cls(curves, habits.cadence_hz)

    def varied(self, random: np.random.Generator, amount: float = 1.0) -> Self:
        """The same gait on another occasion. People vary by an `amount` of about 1."""
        curves, vigour = self.curves.copy(), amount * random.normal(0, 0.025)
        curves[..., 1:] *= 1 + amount * 0.025 * _complex_noise(random, curves[..., 1:].shape)
        curves[:, _LEGS, PITCH, 1:] *= 1 + vigour
        curves[:, _ARMS, :, 1:] *= random.lognormal(3 * vigour, amount * 0.12, (2, 1, 1, 1))
        curves[..., 0] += amount * _POSTURE_SPREADS * random.normal(size=(2, 8, 3))
        pace = 1 + vigour + amount * random.normal(0, 0.012)
        return evolve(self, curves=curves, cadence_hz=self.cadence_hz * pace)

    def doing(self, activity: Activity, random: np.random.Generator) -> Self:
        """A walk as it is, broken into anything from a jog to a sprint, or brought to rest."""
        if activity == "walking":
            return self
        curves = self.curves.copy()
        if activity == "running":
            effort = random.uniform(0.65, 1.3)
            for bone, degrees in _RUNNING.items():
                series = np.fft.rfft(np.radians(degrees)) / 5 * (0.5, 1, 1, 1, 1, 0.5)
                gain = random.uniform(0.6, 1.2) if bone >= ARM else random.normal(effort, 0.05)
                curves[:, bone, PITCH] = gain * series
            curves[:, :HEAD, PITCH, 0] -= random.uniform(0, 0.2) * effort
            curves[:, _ARMS, ROLL, 0] += np.array([0.12, -0.3]) * random.random()
            return evolve(self, curves=curves, cadence_hz=random.normal(1.05 + 0.4 * effort, 0.08))
        curves[..., 1:] = 0.012 * _complex_noise(random, curves[..., 1:].shape) / np.arange(1, 6)
        curves[:, _LEGS, PITCH, 0] = random.normal(0, 0.05, (2, 1)) * (1, 1, 0)
        curves[:, THIGH:FOOT, ROLL, 0] += random.uniform(0, 0.12)
        curves[:, FOREARM, PITCH, 0] += random.choice([0, 0, 1.3], 2) * random.uniform(0.5, 1.5)
        curves[:, _ARMS, :, 1:] *= random.choice([1, 4, 15])  # some gesture
        return evolve(self, curves=curves, cadence_hz=random.uniform(0.15, 0.4))

    def holding(self, side: int, elbow: float) -> Self:
        """With the arm of that side, 0 for the left, nearly still and bent by `elbow` more."""
        curves = self.curves.copy()
        curves[side, _ARMS, :, 1:] *= 0.35
        curves[side, FOREARM, PITCH, 0] += elbow
        return evolve(self, curves=curves)

    @staticmethod
    def wobble(times_s: Floats, random: np.random.Generator) -> Floats:
        """Small, slow changes to add to `angles`, since no two steps are quite alike."""
        waves = np.exp(2j * np.pi * times_s[:, None] * random.uniform(0.15, 1.6, 3))
        changes = np.tensordot(waves, _complex_noise(random, (3, 2, 8, 3)), 1).real
        return 0.5 * _POSTURE_SPREADS * changes  # type: ignore[no-any-return]

    def angles(self, phases: Floats) -> Floats:
        """The (t, sides, bones, 3) roll, pitch and yaw at `phases`, in radians of the cycle."""
        left, right = _at(self.curves[0], phases), _at(half_a_cycle_on(self.curves[1]), phases)
        return np.stack([left, right * (-1, 1, -1)], axis=1)


def half_a_cycle_on(series: Array) -> Array:
    """Fourier series, along the last axis, shifted by half of their period."""
    return series * (-1) ** np.arange(HARMONICS)


def _at(series: Array, phases: Floats, first: int = 0) -> Floats:
    waves = np.exp(1j * phases[:, None] * np.arange(first, HARMONICS))
    return np.tensordot(waves, series, (1, -1)).real


def _complex_noise(random: np.random.Generator, shape: tuple[int, ...]) -> Array:
    return random.normal(size=shape) + 1j * random.normal(size=shape)


@cache
def _captured() -> Array:
    return np.load(CURVES_FILE).astype(complex)  # type: ignore[no-any-return]
