"""From a subtractor's foreground to people."""

from topogait import Detection, Detections, Frame, Grouper, Mask
from topogait.values.arrays import Bools

_CONFIDENCE = 0.5  # a change in the picture may be anything


def moving_bodies(frame: Frame, foreground: Bools, grouper: Grouper) -> Detections:
    """What moves in a frame, body by body."""
    columns = foreground.shape[1]
    rim = columns // 80  # it is often dull, so a body that leaves seems to end short of the edge
    people = []
    for body in grouper.group(Mask(frame.number, frame.time_s, foreground)).people:
        whole = rim < body.left < columns - rim - body.pixels.shape[1]
        people.append(Detection(body.pixels, body.left, body.top, _CONFIDENCE, whole=whole))
    return Detections.of(frame, people)
