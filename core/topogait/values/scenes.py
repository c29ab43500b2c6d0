"""What a tracker sees, frame by frame."""

from collections.abc import Callable

from attrs import Factory, frozen

from topogait.values.detections import Detections
from topogait.values.walks import Silhouette, Walk


@frozen(eq=False)
class Sighting:
    """One followed body in one frame.

    Attributes
    ----------
    track : int
        The same from when they appear until they leave.
    silhouette : Silhouette
        It may be cut off, or partly hidden.
    walk_so_far : callable
        Gives their walk up to now, or None if they do not yet seem to be a person. Call it
        before asking for the next scene.
    """

    track: int
    silhouette: Silhouette
    walk_so_far: Callable[[], Walk | None]


@frozen(eq=False)
class DroppedTrack:
    """Something that was followed, and gave no walk.

    Attributes
    ----------
    span : (int, int)
        The first frame's number, and one past the last's.
    reason : str
        What is wrong with it, as in "is too small".
    silhouettes : tuple of Silhouette
        A few, to show.
    may_be_person : bool
        False if it is a flicker, or has the wrong shape.
    """

    span: tuple[int, int]
    reason: str
    silhouettes: tuple[Silhouette, ...]
    may_be_person: bool


@frozen(eq=False)
class Scene:
    """The state of all tracks after one frame.

    Attributes
    ----------
    frame : Detections
    sightings : tuple of Sighting
    ended : dict
        The tracks that have just ended, each with its walk, or None if it gave none.
    parts : dict
        The tracks that go on, but have just completed a walk, each with that walk.
    dropped : tuple of DroppedTrack
        Why the ended tracks without a walk have none.
    """

    frame: Detections
    sightings: tuple[Sighting, ...]
    ended: dict[int, Walk | None]
    parts: dict[int, Walk] = Factory(dict)
    dropped: tuple[DroppedTrack, ...] = ()

    @property
    def walks(self) -> list[Walk]:
        """The walks that have just been completed."""
        return [walk for walk in (*self.ended.values(), *self.parts.values()) if walk is not None]
