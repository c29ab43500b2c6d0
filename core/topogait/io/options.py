"""What a user may have to say about inputs that do not say it themselves."""

from numbers import Real
from pathlib import Path
from typing import Literal

from attrs import field, frozen
from attrs.converters import optional

from topogait.errors import UsageError

_SLOWEST_FPS, _FASTEST_FPS = 1, 1000


@frozen
class InputOptions:
    """How to read inputs. Nothing needs to be given for one that speaks for itself.

    Parameters
    ----------
    kind
        Whether the frames are a camera's pictures or ready-made masks.
    fps
        Frames a second, for inputs that hold no times.
    certificate
        A PEM file with a camera's own TLS certificate, to trust for its stream.

    Examples
    --------
    >>> InputOptions(kind="masks", fps=8).fps
    8
    """

    kind: Literal["camera", "masks"] | None = None
    fps: float | None = None
    certificate: Path | None = field(default=None, converter=optional(Path))

    def __attrs_post_init__(self) -> None:
        if self.kind not in (None, "camera", "masks"):
            raise UsageError(f"an input's kind is 'camera' or 'masks', not {self.kind!r}")
        if self.fps is not None and not (
            isinstance(self.fps, Real) and _SLOWEST_FPS <= self.fps <= _FASTEST_FPS
        ):
            raise UsageError(f"fps must be from {_SLOWEST_FPS} to {_FASTEST_FPS}, not {self.fps!r}")
