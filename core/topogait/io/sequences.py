"""OpenGait keeps one sequence in a folder, as a pickle for each kind of data."""

import re
from collections.abc import Sequence
from pathlib import Path

_SILHOUETTES = {"sil", "silhouette", "mask", "parsing"}
_OTHER_DATA = {"rgb", "ratio", "pose", "skeleton", "keypoint", "heatmap", "smpl", "pcd", "depth"}
_QUALIFIERS = {"aligned", "raw", "camera", "lidar", "sync"}


def are_one_sequence(pickles: Sequence[str]) -> bool:
    """Whether their names tell kinds of data apart, and not walks."""
    kinds = {_kind(path) for path in pickles}
    return len(kinds) == len(pickles) > 1 and any(kind - _QUALIFIERS for kind in kinds)


def likeliest_silhouettes(pickles: Sequence[str]) -> list[str]:
    """The pickles of one sequence, from the best name for silhouettes to the worst."""

    def rank(path: str) -> tuple[bool, ...]:
        kind = _kind(path)
        # Unaligned silhouettes are often stretched to a square, with their ratios kept apart.
        return (
            bool(kind & _OTHER_DATA),
            not kind & _SILHOUETTES,
            "aligned" not in kind,
            bool(kind & {"sync", "parsing"}),
        )

    return sorted(pickles, key=rank)


def _kind(path: str) -> frozenset[str]:
    words = {word.removesuffix("s") for word in re.findall("[a-z]+", Path(path).stem.lower())}
    return frozenset(words & (_SILHOUETTES | _OTHER_DATA | _QUALIFIERS))
