import numpy as np

from topogait import Signature, Volume
from topogait.pipeline.features import features_of


class FirstAndLength:
    """Reads a frame's number from how many of its pixels are set."""

    def encode(self, volume):
        return Signature({"frames": np.array([volume.voxels[0].sum(), len(volume.voxels)])})


class Unchanged:
    def augment(self, volume, random):
        return [volume]


def described(frames):
    voxels = np.arange(32 * 32) < np.arange(frames)[:, None]
    return features_of(Volume(voxels.reshape(-1, 32, 32)), FirstAndLength(), [Unchanged()] * 5, 0)


def test_augmenters_draw_on_different_parts_of_a_long_walk_whose_own_signature_is_whole():
    features = described(500)
    starts, lengths = features.augmented.T
    assert features.vector.tolist() == [0, 500]
    assert lengths.tolist() == [56] * 5
    assert np.ptp(starts) > 100


def test_augmenters_draw_on_all_of_a_short_walk():
    assert described(70).augmented.tolist() == [[0, 70]] * 5
