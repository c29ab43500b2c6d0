"""What a user may have to say about inputs that do not say it themselves."""

from pathlib import Path
from typing import Literal

from attrs import frozen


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
        A file with a camera's own TLS certificate, to trust for its stream.
    """

    kind: Literal["camera", "masks"] | None = None
    fps: float | None = None
    certificate: Path | None = None
