"""The people who are being followed, each from their last mask."""

from collections.abc import Iterator, Sequence

from attrs import Factory, define

from topogait import Frame
from topogait_plugins.segmenters.pose.bodies import CROP_MARGIN, Body, find_body
from topogait_plugins.segmenters.pose.hindsight import Moment
from topogait_plugins.segmenters.pose.networks import Crop
from topogait_plugins.segmenters.pose.search import Search
from topogait_plugins.segmenters.pose.target import Course, Target
from topogait_plugins.shared.pairing import best_pairs

_LOST_S = 2.0
_GLANCE_PERIOD_S = 0.25  # how often someone who is lost or cut off is looked for
_WIDER = 1.35
_SAME_MASK = 0.6
_FURTHEST_MISS = 1.0
_COVERED = 0.25  # the share of someone's box that another may cover


@define
class Targets:
    """Everyone who is followed in frames of one size."""

    _ids: Iterator[int]
    _search: Search
    _targets: list[Target] = Factory(list)

    def step(self, frame: Frame, earlier: Sequence[Moment]) -> Moment:
        """Find them again, and whoever has come. The latter are added to `earlier` frames too."""
        now_s, moment = frame.time_s, Moment(frame)
        self._targets = [t for t in self._targets if _may_be_in_view(t, frame)]
        owners = self._find(frame)
        places = {
            t: owners[t].crop if t in owners else t.course.expected(now_s) for t in self._targets
        }
        for target, place in places.items():
            company = [t for t in places if t is not target and not _is_alone(place, [places[t]])]
            for other in company:
                target.meet(other)
            if body := owners.get(target):
                if not company and (interim := target.identify(body, now_s, self._ids)):
                    for held in earlier:
                        if interim in held.bodies:
                            held.bodies[target.id] = held.bodies.pop(interim)
                target.course.see(body, now_s, alone=not company)
                target.sightings, target.is_cut_off = target.sightings + 1, not body.detection.whole
                target.due_s = now_s + (_GLANCE_PERIOD_S if target.is_cut_off else 0)
                moment.bodies[target.id] = body
                if company:
                    moment.covered.add(target.id)
                elif body.detection.whole and not target.is_in_doubt:
                    _follow_back(target.id, body, now_s, earlier)
        return moment

    def _find(self, frame: Frame) -> dict[Target, Body]:
        now_s = frame.time_s
        due = [target for target in self._targets if now_s >= target.due_s]
        bodies = _distinct([_look_for(target, frame) for target in due])
        followed = len(bodies)
        waiting = [
            t.course.expected(now_s) for t in self._targets if now_s < t.due_s and t.is_cut_off
        ]
        bodies += self._search.newcomers(frame, bodies, waiting)
        misses = [[target.course.miss(body, now_s) for body in bodies] for target in self._targets]
        pairs = best_pairs(misses, _FURTHEST_MISS)
        owners = {self._targets[row]: bodies[column] for row, column in pairs}
        for target in due:
            if target not in owners:
                target.doubt()
                target.is_cut_off = False
                target.due_s = now_s + min(now_s - target.course.seen_s, _GLANCE_PERIOD_S)
                if target.sightings < 3 or _is_leaving(target, frame):
                    self._targets.remove(target)
        for body in bodies[followed:]:
            if body not in owners.values():
                self._targets.append(Target(next(self._ids), Course.of(body, now_s)))
                owners[self._targets[-1]] = body
        return owners


def _look_for(target: Target, frame: Frame) -> Body | None:
    """A tight crop gives the best mask. Someone who slips out of it gets a wide one at once."""
    crop = target.course.expected(frame.time_s)
    body = find_body(frame.image, crop)
    if body or target.is_in_doubt or target.is_cut_off:
        return body
    return find_body(frame.image, crop._replace(side=_WIDER * crop.side))


def _follow_back(person: int, body: Body, seen_s: float, earlier: Sequence[Moment]) -> None:
    """Add someone to the frames just before they were noticed, for as long as they are whole."""
    course = Course.of(body, seen_s)
    for moment in reversed(earlier):
        if person in moment.bodies:
            return
        time_s, others = moment.frame.time_s, [other.crop for other in moment.bodies.values()]
        found = find_body(moment.frame.image, course.expected(time_s))
        if not (found and found.detection.whole and _is_alone(found.crop, others)):
            return
        if course.miss(found, time_s) > _FURTHEST_MISS:
            return
        course.see(found, time_s)
        moment.bodies[person] = found


def _may_be_in_view(target: Target, frame: Frame) -> bool:
    x, y, side = target.course.expected(frame.time_s)
    rows, columns = frame.image.shape[:2]
    is_inside = 0 < x < columns and -0.4 * side < y < rows + 0.4 * side
    return is_inside and frame.time_s - target.course.seen_s <= _LOST_S


def _is_leaving(target: Target, frame: Frame) -> bool:
    x, _, side = target.course.expected(frame.time_s)
    outward = target.course.trail.velocity[0] * (x - frame.image.shape[1] / 2) > 0
    return outward and not 0.1 * side < x < frame.image.shape[1] - 0.1 * side


def _distinct(found: Sequence[Body | None]) -> list[Body]:
    """Two crops may show one person. The surer view of them is kept."""
    bodies: list[Body] = []
    for body in sorted(filter(None, found), key=lambda body: -body.detection.confidence):
        if all(body.overlap(other) < _SAME_MASK for other in bodies):
            bodies.append(body)
    return bodies


def _is_alone(crop: Crop, others: Sequence[Crop]) -> bool:
    return all(_covered(crop, other) < _COVERED for other in others)


def _covered(crop: Crop, other: Crop) -> float:
    """How much of one person's box another's covers, taking both to be a third as wide as tall."""
    height, other_height = crop.side / CROP_MARGIN, other.side / CROP_MARGIN
    across = min((height + other_height) / 6 - abs(crop.x - other.x), height / 3, other_height / 3)
    down = min((height + other_height) / 2 - abs(crop.y - other.y), height, other_height)
    return max(across, 0) * max(down, 0) / (height**2 / 3)
