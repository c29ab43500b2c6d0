"""Trains the ready-made model ``activity`` on synthetic people, and on nobody real.

python training/activity.py
"""

import movements
import numpy as np
from attrs import evolve
from drawing import arguments, signed
from packing import principal_axes, save
from sklearn.neural_network import MLPClassifier

from topogait import Arrays
from topogait.synthetic.population import any_camera, observed, on_any_day
from topogait_plugins.models.activity import LABELS, WEIGHTS_FILE, described, inputs
from topogait_plugins.models.motion import MOTION_SIZE

COMPONENTS, HIDDEN, COPIES = 24, 128, 6
SIGNATURE_NOISE, MOTION_NOISE = 1.0, 0.3


def camera_for(movement, random):
    """Any camera, but one from which the movement can be told from standing."""
    if movement is movements.straddling:
        return any_camera(random, random.choice([0, 180]) + random.normal(0, 25))
    if movement in (movements.bending, movements.sitting):
        return any_camera(random, random.choice([90, 270]) + random.normal(0, 25))
    camera = any_camera(random, random.choice([0, 90, 90, 180, 270, 270]) + random.normal(0, 25))
    if movement is movements.standing:
        camera = any_camera(random)
    if movement not in movements.OTHERS and random.random() < 0.25:  # close by, over a door
        elevation_deg, distance, roll_deg = random.uniform((15, 1.5, -10), (45, 2.4, 10))
        return evolve(camera, elevation_deg=elevation_deg, distance=distance, roll_deg=roll_deg)
    return camera


def activities(walker, random):
    """Three walks, two runs, two stands and two or three of anything else, each with its class."""
    shown = [movements.walking, movements.running, movements.standing]
    for kind in (0, 0, 0, 1, 1, 2, 2, 3, 3):
        movement = shown[kind] if kind < len(shown) else random.choice(movements.OTHERS)
        mover = movement(on_any_day(walker, random), random)
        walk = observed(mover, camera_for(movement, random), random, random.uniform(0.5, 2))
        if random.random() < 0.4:  # the picture is cropped around them, or the camera pans
            pan = random.choice([0, 0.7]) * random.normal() * walk.boxes[:, 3].mean()
            boxes = walk.boxes.copy()
            boxes[:, 0] = 2000 + pan * walk.times_s - boxes[:, 2] / 2
            walk = evolve(walk, boxes=boxes)
        yield movements.flickering(walk, random) if random.random() < 0.5 else walk, kind
    if random.random() < 0.4:
        yield movements.thing(random), len(shown)


def stills(walker, random):
    """One picture over and over, or the network would learn that only things keep quite still."""
    mover = movements.standing(on_any_day(walker, random), random)
    walk = observed(mover, camera_for(movements.standing, random), random, 0.5)
    first = walk[np.zeros(len(walk), int)]
    yield evolve(first, numbers=walk.numbers, times_s=walk.times_s), LABELS.index("standing")


def train(rows, classes):
    """A perceptron, on noisy copies so that it cannot lean on details that real people lack."""
    signatures, motions = np.hsplit(rows, [-MOTION_SIZE])
    spread = [motions.mean(axis=0, dtype=float), motions.std(axis=0, dtype=float)]
    arrays = principal_axes(signatures, COMPONENTS) | {"motion": np.array(spread, np.float16)}
    clean = np.tile(inputs(Arrays.of(arrays), rows), (COPIES, 1))
    noise = np.where(np.arange(clean.shape[1])[::-1] < MOTION_SIZE, MOTION_NOISE, SIGNATURE_NOISE)
    noisy = np.random.default_rng(0).normal(clean, noise).astype(np.float32)
    network = MLPClassifier(
        hidden_layer_sizes=[HIDDEN],
        alpha=0.05,
        random_state=0,
        early_stopping=True,
        n_iter_no_change=2,
    ).fit(noisy, np.tile(classes, COPIES))
    for name, weights, bias in zip(
        ("hidden", "output"), network.coefs_, network.intercepts_, strict=True
    ):
        arrays |= {name: weights.astype(np.float16), f"{name}_bias": bias.astype(np.float16)}
    return arrays | {"counts": np.bincount(classes)}


if __name__ == "__main__":
    options = arguments(__doc__, people=1250).parse_args()
    sets = [signed(scenes, options, describe=described) for scenes in (activities, stills)]
    rows, _, classes = map(np.concatenate, zip(*sets, strict=True))
    save(train(rows, classes), "default", WEIGHTS_FILE)
