"""What a tracker sees, frame by frame."""

from collections.abc import Callable

from attrs import frozen

from topogait.values.detections import Detections
from topogait.values.walks import Silhouette, Walk


@frozen(eq=False)
class Sighting:
    """One followed body in one mask.

    Attributes
    ----------
    track : int
        The same from when they appear until they leave or turn round.
    silhouette : Silhouette
    walk_so_far : callable
        Gives their walk up to now, or None if they do not yet seem to be a person. Call it
        before asking for the next scene.
    """

    track: int
    silhouette: Silhouette
    walk_so_far: Callable[[], Walk | None]


@frozen(eq=False)
class Scene:
    """The state of all tracks after one mask.

    Attributes
    ----------
    mask : Detections
    sightings : tuple of Sighting
    ended : dict
        The tracks that have just ended, each with its walk, or None if it gave none.
    """

    mask: Detections
    sightings: tuple[Sighting, ...]
    ended: dict[int, Walk | None]
