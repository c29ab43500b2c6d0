"""From a walk to all of its signatures. Stored signatures are tied to this code."""

import zlib
from collections.abc import Sequence

import numpy as np
from attrs import evolve

from topogait.errors import PluginError
from topogait.protocols import Augmenter, Encoder
from topogait.values.signatures import Features
from topogait.values.walks import KNEE_LEVEL, Volume, column_counts, leg_spread

# An excerpt is two strides. Cutting one from a walk that is little longer would save little.
_EXCERPT_FRAMES, _LONG_WALK_FRAMES = 56, 72


def features_of(
    volume: Volume, encoder: Encoder, augmenters: Sequence[Augmenter], seed: int
) -> Features:
    """Encode each orientation of a volume, and each version that the augmenters make of it."""
    orientations, augmented = volume.orientations(), []
    if augmenters:
        # Seeded by the walk itself, so that order and batching change nothing.
        random = np.random.default_rng([seed, zlib.crc32(np.packbits(volume.voxels).tobytes())])
        augmented = [
            each for a in augmenters for each in a.augment(_excerpt(volume, random), random)
        ]
    signature, *others = map(encoder.encode, [*orientations, *augmented])
    rows = np.stack([each.vector for each in (signature, *others)])
    if not np.isfinite(rows).all():
        raise PluginError(f"{encoder} gave numbers that are not finite")
    sizes = np.array([len(block) for block in signature.blocks.values()])
    return Features(
        orientations=rows[: len(orientations)],
        augmented=rows[len(orientations) :],
        block_sizes=sizes,
        block_weights=np.array(signature.weights or [1] * len(sizes), np.float32),
        frame_count=len(volume.voxels),
        stride_swing=_stride_swing(volume),
    )


def _excerpt(volume: Volume, random: np.random.Generator) -> Volume:
    """As much of a long walk as an augmenter needs. The rest would cost as much, and repeat it."""
    if len(volume.voxels) <= _LONG_WALK_FRAMES:
        return volume
    start = random.integers(len(volume.voxels) - _EXCERPT_FRAMES + 1)
    return evolve(volume, voxels=volume.voxels[start : start + _EXCERPT_FRAMES])


def _stride_swing(volume: Volume) -> float:
    top, bottom = volume.band
    height = volume.voxels.shape[1] / (bottom - top)
    knees = max(round((KNEE_LEVEL - top) * height), 0)
    legs = column_counts(volume.voxels[:, knees:])
    return float(leg_spread(legs).std() / height)
