"""Derives the synthetic walkers' joint curves from the CMU Graphics Lab's motion captures.

    python training/joint_curves.py CMU_FOLDER

The folder holds, for each subject, a folder with one ASF skeleton and AMC trials of level walking.
"""

import re
import sys
from pathlib import Path

import numpy as np
from scipy.spatial.transform import Rotation

from topogait.synthetic.gait import CURVES_FILE, HARMONICS, half_a_cycle_on

RATE_HZ = 120
WORST_FIT_RAD = 0.05  # a trial with a stop or a turn is not periodic
LIMBS = ("femur", "tibia", "foot", "humerus", "radius")


def read_skeleton(path):
    """Each bone's direction, axes and degrees of freedom, and each bone's parent."""
    bone_text, hierarchy = path.read_text().split(":bonedata")[1].split(":hierarchy")
    bones = {"root": (np.zeros(3), Rotation.identity(), ["rx", "ry", "rz"])}
    for block in re.findall(r"begin(.*?)end", bone_text, re.DOTALL):
        words = {line.split()[0]: line.split()[1:] for line in block.strip().splitlines()}
        axes = Rotation.from_euler("xyz", np.array(words["axis"][:3], float), degrees=True)
        bones[words["name"][0]] = (np.array(words["direction"], float), axes, words.get("dof", []))
    lines = [line.split() for line in hierarchy.splitlines()]
    return bones, {child: line[0] for line in lines for child in line[1:]}


def read_motion(path, bones, parents):
    """Each bone's rotation in every frame, in axes that point along the path, left and up."""
    rows = {}
    for name, *numbers in filter(None, map(str.split, path.read_text().splitlines())):
        if name in bones:
            rows.setdefault(name, []).append(np.array(numbers, float))
    count = min(map(len, rows.values()))
    forward = (rows["root"][-1] - rows["root"][0])[:3] * (1, 0, 1)
    forward /= np.linalg.norm(forward)
    turns = {None: Rotation.from_matrix([forward, np.cross((0, 1, 0), forward), (0, 1, 0)])}
    for name in ("root", *parents):
        _, axes, freedoms = bones[name]
        angles = np.zeros((count, 3))
        if freedoms:
            columns = ["xyz".index(freedom[1]) for freedom in freedoms]
            angles[:, columns] = np.array(rows[name][:count])[:, -len(columns) :]
        own = axes * Rotation.from_euler("xyz", angles, degrees=True) * axes.inv()
        turns[name] = turns[parents.get(name)] * own
    return turns


def bone_angles(turns, bones, side):
    """The (t, bones, 3) roll, pitch and yaw of the trunk and of one side, mirrored to the left."""
    mirror = np.array([1, 1 if side == "l" else -1, 1])
    angles = []
    for name in ("root", "thorax", "head"):
        front, left = turns[name].apply((0, 0, 1)), turns[name].apply((1, 0, 0))
        yaw = np.arctan2(-left[:, 0], left[:, 1])
        angles.append([mirror[1] * np.arcsin(left[:, 2]), np.arcsin(front[:, 2]), mirror[1] * yaw])
    for name in LIMBS:
        x, y, z = (turns[side + name].apply(bones[side + name][0]) * mirror).T
        if name == "foot":
            angles.append([0 * x, np.unwrap(np.arctan2(z, x)), np.arcsin(y)])
        else:
            angles.append([np.arcsin(y), np.arctan2(x, -z), 0 * x])
    return np.transpose(angles, (2, 0, 1))


def harmonics(angles):
    """The (sides, bones, 3, harmonics) series of (t, sides, bones, 3) angles, if periodic."""
    times_s, orders = np.arange(len(angles)) / RATE_HZ, np.arange(HARMONICS)

    def fit(cadence_hz, values):
        phases = 2 * np.pi * cadence_hz * times_s[:, None] * orders
        waves = np.hstack([np.cos(phases), -np.sin(phases)])
        parts = np.linalg.lstsq(waves, values)[0]
        return np.std(waves @ parts - values), parts[:HARMONICS] + 1j * parts[HARMONICS:]

    legs = angles[:, :, 3:5, 1].reshape(len(angles), -1)
    error, cadence_hz = min((fit(hz, legs)[0], hz) for hz in np.arange(0.6, 1.25, 0.004))
    if error > WORST_FIT_RAD:
        return None
    series = fit(cadence_hz, angles.reshape(len(angles), -1))[1].T.reshape(*angles.shape[1:], -1)
    # Phase 0 is where the left thigh is furthest ahead of the right.
    series *= np.exp(-1j * orders * np.angle(series[0, 3, 1, 1] - series[1, 3, 1, 1]))
    return np.stack([series[0], half_a_cycle_on(series[1])])


def main(folder):
    subjects = []
    for skeleton in sorted(folder.glob("*/*.asf")):
        bones, parents = read_skeleton(skeleton)
        trials = []
        for path in sorted(skeleton.parent.glob("*.amc")):
            turns = read_motion(path, bones, parents)
            series = harmonics(np.stack([bone_angles(turns, bones, side) for side in "lr"], 1))
            trials += [] if series is None else [series]
        print(f"subject {skeleton.stem}: {len(trials)} steady trials")
        subjects += [np.mean(trials, axis=0)] if trials else []
    np.save(CURVES_FILE, np.round(subjects, 4).astype(np.complex64))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
