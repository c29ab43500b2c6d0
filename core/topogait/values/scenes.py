"""What a tracker sees, frame by frame."""

from attrs import frozen

from topogait.values.walks import Mask, Silhouette, Walk


@frozen(eq=False)
class Sighting:
    """One followed person in one mask.

    Attributes
    ----------
    track : int
        The same from when they appear until they leave or turn round.
    silhouette : Silhouette
    walk : sequence of Silhouette
        The silhouettes so far in which they are whole and alone.
    """

    track: int
    silhouette: Silhouette
    walk: tuple[Silhouette, ...]


@frozen(eq=False)
class Scene:
    """The state of all tracks after one mask.

    Attributes
    ----------
    mask : Mask
    sightings : tuple of Sighting
    ended : dict
        The tracks that have just ended, each with its walk, or None if it gave none.
    """

    mask: Mask
    sightings: tuple[Sighting, ...]
    ended: dict[int, Walk | None]
