"""A dressed body as chains of ellipsoids on a skeleton, and its poses.

Axes point forward, left and up, and the unit is the person's height. Neighbours in a chain are
joined by their convex hull, so a few dozen ellipsoids make a smooth body.
"""

from collections.abc import Iterator
from typing import Self

import numpy as np
from attrs import frozen

from topogait.synthetic.build import Bag, Build, Outfit
from topogait.synthetic.gait import ARM, CHEST, FOOT, FOREARM, HEAD, PELVIS, SHANK, THIGH
from topogait.values.arrays import Floats, Ints

Ellipsoid = tuple[int, int, float, float, float, float, float, float]
"""The side and the bone that carry it, its centre from that bone's joint, and its three radii."""
Chain = list[Ellipsoid]

QUIRKS_SHAPE = (8, 5, 6)
"""A standard normal number for each bone, place in a chain, and coordinate or radius."""

_QUIRK_SHIFTS, _QUIRK_SWELL = (0.002, 0, 0.002), 0.035
_ANKLE_LEVEL = 0.045
_PARENTS = {HEAD: CHEST, THIGH: PELVIS, SHANK: THIGH, FOOT: SHANK, ARM: CHEST, FOREARM: ARM}


@frozen(eq=False)
class Figure:
    """A body that is ready to be posed.

    Attributes
    ----------
    joints : (2, 8, 3)
        Where each bone starts, in its parent's axes.
    ellipsoids : (n, 8)
    links : (m, 2) int
        The pairs of ellipsoids that are joined.
    """

    joints: Floats
    ellipsoids: Floats
    links: Ints

    @classmethod
    def of(cls, build: Build, outfit: Outfit, bag: Bag | None, quirks: Floats) -> Self:
        """Dress a body. `quirks`, of `QUIRKS_SHAPE`, move and swell each ellipsoid a little."""
        leg, trunk = build.hip_level - _ANKLE_LEVEL, build.shoulder_level - build.hip_level
        joints = np.zeros((8, 3))
        joints[HEAD] = build.stoop, 0, trunk + 0.05
        joints[THIGH] = 0, build.hip_width - build.thigh, 0
        joints[SHANK, 2], joints[FOOT, 2] = -leg * build.knee_share, -leg * (1 - build.knee_share)
        joints[ARM] = build.shoulders_forward, build.shoulder_width, trunk - build.shoulder_drop
        joints[FOREARM, 2] = -0.54 * build.arm_length
        chains = [*_trunk(build, outfit), *_head(build, outfit), *_bag(build, outfit, bag)]
        chains += [chain for side in (0, 1) for chain in _limbs(build, outfit, joints, side)]
        ellipsoids = np.concatenate(chains)
        own = quirks[ellipsoids[:, 1].astype(int), [k for c in chains for k in range(len(c))]]
        ellipsoids[:, 2:5] += own[:, :3] * _QUIRK_SHIFTS
        ellipsoids[:, 5:] *= np.exp(own[:, 3:] * _QUIRK_SWELL)
        ends = np.cumsum([len(chain) for chain in chains])
        starts = np.delete(np.arange(ends[-1]), ends - 1)
        return cls(
            np.stack([joints, joints * (1, -1, 1)]),
            ellipsoids,
            np.column_stack([starts, starts + 1]),
        )

    def posed(self, angles: Floats) -> tuple[Floats, Floats, Floats]:
        """Stand it on the ground at the origin, with (t, 2, 8, 3) `angles` from a `Gait`.

        Returns
        -------
        centres : (t, n, 3)
        axes : (t, n, 3, 3)
            Each ellipsoid's semi-axes, as columns.
        ankles : (t, 2, 3)
        """
        turns = _rotations(angles)
        turns[:, 1, :THIGH] = turns[:, 0, :THIGH]  # both sides hang on one trunk
        places = np.zeros(angles.shape)
        for bone, parent in _PARENTS.items():
            reach = turns[:, :, parent] @ self.joints[:, bone, :, None]
            places[:, :, bone] = places[:, :, parent] + reach[..., 0]
        sides, bones = self.ellipsoids[:, :2].astype(int).T
        turns = turns[:, sides, bones]
        centres = places[:, sides, bones] + np.einsum(
            "tnij,nj->tni", turns, self.ellipsoids[:, 2:5]
        )
        axes = turns * self.ellipsoids[:, None, 5:]
        feet = bones == FOOT
        soles = centres[:, feet, 2] - np.linalg.norm(axes[:, feet, 2], axis=-1)
        centres[..., 2] -= soles.min(axis=1, keepdims=True)
        return centres, axes, places[:, :, FOOT]


def _rotations(angles: Floats) -> Floats:
    """Roll about x, then pitch about -y, then yaw about z."""
    (cr, cp, cy), (sr, sp, sy) = (np.moveaxis(f(angles), -1, 0) for f in (np.cos, np.sin))
    rows = [
        [cy * cp, -cy * sp * sr - sy * cr, sy * sr - cy * sp * cr],
        [sy * cp, cy * cr - sy * sp * sr, -sy * sp * cr - cy * sr],
        [sp, cp * sr, cp * cr],
    ]
    return np.moveaxis(np.array(rows), (0, 1), (-2, -1))


def _trunk(b: Build, o: Outfit) -> Iterator[Chain]:
    top, ease, loose = b.shoulder_level - b.hip_level, o.ease, min(o.drape, 1.0)
    seat: Ellipsoid = (0, PELVIS, -b.seat, 0, 0.01, b.hip_depth, b.hip_width, 0.06)
    chest_depth, chest_width = b.chest_depth + ease, b.chest_width + ease
    hem_depth, hem_width = b.hip_depth + o.hem_ease, b.hip_width + o.hem_ease
    # Loose cloth falls straight from the chest to the hem.
    depth = (
        b.waist_depth + ease + loose * max(0, (chest_depth + hem_depth) / 2 - b.waist_depth - ease)
    )
    width = (
        b.waist_width + ease + loose * max(0, (chest_width + hem_width) / 2 - b.waist_width - ease)
    )
    hem = o.hem_level - b.hip_level
    waist: Ellipsoid = (0, CHEST, b.sway_back * (1 - loose / 2), 0, 0.38 * top, depth, width, 0.05)
    yield [seat, waist]
    yield [
        (0, PELVIS, 0, 0, hem, hem_depth - 0.12 * min(hem, 0), hem_width, 0.012),
        waist,
        (0, CHEST, 0.0, 0, 0.68 * top, chest_depth, chest_width, 0.06),
        (0, CHEST, -b.upper_back, 0, top - 0.02, 0.78 * chest_depth, 0.9 * chest_width, 0.045),
        (0, CHEST, b.stoop, 0, top + 0.04, b.neck + o.collar, b.neck + o.collar + 0.006, 0.02),
    ]
    for side in (0, 1) if o.skirt_length else ():
        flare = b.thigh + 0.02
        yield [seat, (side, THIGH, 0, 0, -0.12 - min(o.skirt_length, 0.2), flare, flare, 0.01)]
    if o.skirt_length:
        yield [(side, THIGH, 0, 0, -0.13, b.thigh, b.thigh, 0.05) for side in (0, 1)]
    if o.hood:
        back = b.stoop - 0.045
        yield [(0, CHEST, back, y, top + 0.025, o.hood, 0.04, 0.04) for y in (-0.02, 0.02)]


def _head(b: Build, o: Outfit) -> Iterator[Chain]:
    x, z = b.neck_forward, 1 - b.shoulder_level - 0.05 - b.head_height
    depth, width = b.head_depth + b.hair_volume, b.head_width + b.hair_volume
    skull: Ellipsoid = (0, HEAD, x, 0, z + 0.012, depth, width, b.head_height - 0.012)
    collar = b.neck + o.collar
    yield [(0, HEAD, 0, 0, 0, collar, collar, 0.025), (0, HEAD, x / 2, 0, z, b.neck, b.neck, 0.02)]
    yield [skull, (0, HEAD, x + 0.025, 0, z - b.head_height + 0.026, 0.033, 0.033, 0.028)]
    if b.hair_length:
        yield [skull, (0, HEAD, x - 0.035, 0, z - b.hair_length, 0.035, width, 0.03)]
    if b.ponytail:
        knot = x - depth - b.ponytail / 2
        yield [
            (0, HEAD, knot + 0.01, 0, z + 0.02, 0.02, 0.02, 0.02),
            (0, HEAD, knot, 0, z - 2.5 * b.ponytail, 0.014, 0.016, 0.02),
        ]


def _limbs(b: Build, o: Outfit, joints: Floats, side: int) -> Iterator[Chain]:
    def ball(bone: int, z: float, radius: float, x: float = 0, flat: float = 1) -> Ellipsoid:
        return (side, bone, x, 0, z, radius, 0.94 * radius, flat * radius)

    shank, ease = -joints[FOOT, 2], o.trouser_ease
    knee = max(0.25 * b.thigh + 0.65 * b.calf + ease, o.cuff)
    yield [
        ball(THIGH, -0.02, b.thigh + ease),
        ball(THIGH, 0.45 * joints[SHANK, 2], 0.86 * b.thigh + ease, x=0.003),
        ball(SHANK, 0, knee, x=-0.005),
        ball(SHANK, -0.33 * shank, max(b.calf + ease, o.cuff), x=-0.005),
        ball(SHANK, 0.008 - shank, o.cuff, flat=0.5),
    ]
    # Trousers hang across the back of a bent knee.
    yield [ball(THIGH, 0.7 * joints[SHANK, 2], knee), ball(SHANK, -0.3 * shank, 0.9 * knee)]
    heel, toe, sole = -0.24 * b.foot_length, 0.76 * b.foot_length, -_ANKLE_LEVEL
    ball_of_foot: Ellipsoid = (side, FOOT, toe - 0.05, 0, sole + 0.021, 0.03, o.shoe + 0.007, 0.021)
    yield [
        (side, FOOT, heel + o.shoe, 0, sole + o.shoe, o.shoe, o.shoe, o.shoe),
        ball_of_foot,
        (side, FOOT, toe - 0.025, 0, sole + 0.026, 0.02, o.shoe, 0.65 * o.shoe),
    ]
    yield [ball(FOOT, 0, o.shoe), ball_of_foot]
    sleeve, wrist = b.arm + 0.7 * o.ease, -0.46 * b.arm_length
    nape = b.shoulder_level - b.hip_level + 0.028
    yield [
        (0, CHEST, b.stoop - 0.005, 0, nape, b.neck, b.neck, 0.026),
        ball(ARM, 0, sleeve + 0.003),
        ball(FOREARM, 0, 0.93 * sleeve),
        ball(FOREARM, wrist, 0.72 * sleeve, flat=0.5),
    ]
    yield [ball(FOREARM, wrist, 0.015), (side, FOREARM, 0.004, 0, wrist - 0.04, 0.02, 0.014, 0.03)]


def _bag(b: Build, o: Outfit, bag: Bag | None) -> Iterator[Chain]:
    """A rounded box, as the hulls around and across its four corners."""
    if bag is None:
        return
    side, bone, around, height = 0, CHEST, np.pi / 2, bag.height
    if bag.kind == "backpack":
        x, y, z = -b.chest_depth - o.ease - bag.thickness, 0.0, 0.15 + bag.drop / 2
        height *= 1.3
    elif bag.kind == "shoulder bag":
        bone, around, z = PELVIS, bag.around, 0.02 + bag.drop
        x = -np.sin(around) * (b.hip_depth + bag.thickness)
        y = np.cos(around) * (b.hip_width + bag.thickness) * (1 - 2 * bag.side)
    else:
        side, bone, around = bag.side, FOREARM, 0.0
        x, y, z = 0.0, 0.0, -0.46 * b.arm_length - 0.06 - height
    along = (bag.length - 0.02) * np.array([np.cos(around), np.sin(around) * (1 - 2 * bag.side)])
    depth, width = (0.028, bag.thickness) if abs(around) < 0.8 else (bag.thickness, 0.028)
    corners: Chain = [
        (
            side,
            bone,
            x + k * along[0],
            y + k * along[1],
            z + up * (height - 0.02),
            depth,
            width,
            0.03,
        )
        for k, up in ((-0.8, 1), (0.8, 1), (1, -1), (-1, -1))
    ]
    yield [*corners, corners[0]]
    yield from (
        [corner, (side, bone, x, y, z, 1.3 * depth, 1.3 * width, height)] for corner in corners
    )
