"""A fixed gallery and fixed probes."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Literal

from attrs import Factory, field, frozen
from attrs.validators import ge, gt, lt, optional

from topogait import InputError, Record, Trial
from topogait_plugins.protocols.grouping import Selection, by_view, grouped, selected
from topogait_plugins.protocols.strangers import members_in_turn

Groups = Mapping[str, Sequence[Record]]


@frozen
class Fixed:
    """Identify fixed groups of probes against a fixed gallery, by default one for each view.

    Parameters
    ----------
    gallery
        The walks to enrol, as fields and their values.
    probes
        Named groups of walks to identify, likewise.
    views
        Match each probe in its own view, in each of the other views, or in both ways. ``pooled``
        makes one gallery of all views; ``pooled-across`` also hides from each probe its own
        person's walks in its own view.
    train
        People from whom to learn a metric first, such as ``{set: train}``. They are not tested.
    strangers
        People who are never enrolled. Their walks join each group of probes whose other fields
        they fit, and must not be named.
    stranger_share
        Take this share of the people as strangers, in turn, until all have had both roles.
    gallery_size
        How many people are enrolled at a time, in place of `stranger_share`.
    galleries
        For some groups of probes, a gallery of their own.
    entries
        Whether a probe ranks the people, or each enrolled walk, as OpenGait has it.
    """

    gallery: Selection
    probes: dict[str, Selection]
    views: Literal["same", "across", "both", "pooled", "pooled-across"] = "same"
    train: Selection = Factory(dict)
    strangers: Selection = Factory(dict)
    stranger_share: float | None = field(default=None, validator=optional([gt(0), lt(1)]))
    gallery_size: int | None = field(default=None, validator=optional(ge(1)))
    galleries: dict[str, Selection] = Factory(dict)
    entries: Literal["people", "walks"] = "people"

    def __attrs_post_init__(self) -> None:
        if self.views == "pooled-across" and self.entries != "walks":
            raise ValueError("views: pooled-across needs entries: walks")
        for name in self.galleries.keys() - self.probes.keys():
            raise ValueError(f"galleries names {name!r}, which is no group of probes")

    def split(self, records: Sequence[Record], seed: int) -> Iterator[Trial]:
        teachers = selected(records, self.train, "train") if self.train else []
        rest = _without(records, teachers)
        outsiders = selected(rest, self.strangers, "strangers") if self.strangers else []
        tested = _without(rest, outsiders)
        for own, names in self._groups_by_gallery().items():
            gallery = selected(tested, self.galleries[own] if own else self.gallery, "gallery")
            groups = {n: selected(tested, self.probes[n], f"probes {n}") for n in names}
            visitors = {name: _fitting(outsiders, self.probes[name]) for name in names}
            if outsiders and not any(visitors.values()):
                raise InputError(
                    "the protocol's strangers have no walk that fits a group of probes"
                )
            for absent in self._turns(list(grouped(gallery, "subject")), seed):
                yield from self._trials(
                    [record for record in gallery if record["subject"] not in absent],
                    {n: [r for r in g if r["subject"] not in absent] for n, g in groups.items()},
                    {
                        name: visitors[name] + [r for r in group if r["subject"] in absent]
                        for name, group in groups.items()
                    },
                    teachers,
                )

    def _groups_by_gallery(self) -> dict[str | None, list[str]]:
        shared = [name for name in self.probes if name not in self.galleries]
        own: dict[str | None, list[str]] = {name: [name] for name in self.galleries}
        return own if own and not shared else {None: shared, **own}

    def _turns(self, people: list[str], seed: int) -> list[set[str]]:
        """Who is kept out of the gallery, turn by turn."""
        if self.gallery_size is None and self.stranger_share is None:
            return [set()]
        size = self.gallery_size or round(len(people) * (1 - (self.stranger_share or 0)))
        return [{*people} - members for members in members_in_turn(people, size, seed)]

    def _trials(
        self, gallery: list[Record], members: Groups, strangers: Groups, teachers: list[Record]
    ) -> Iterator[Trial]:
        if self.views == "pooled":
            yield Trial(gallery, members, None, teachers, strangers, self.entries)
            return
        if self.views == "pooled-across":
            yield Trial(gallery, members, None, teachers, strangers, "walks in other views")
            return
        galleries = {each[0].fields.get("view"): each for each in by_view(gallery)}
        if self.views == "across" and len(galleries) < 2:
            raise InputError("matching across views needs a gallery in at least two views")
        for view, enrolled in galleries.items():
            own, others = self._met(members, view), self._met(strangers, view)
            yield Trial(enrolled, own, None, teachers, others, self.entries)
        # Probes in a view that has no gallery are still counted, as having no entry.
        lost = {
            n: [r for r in g if r.fields.get("view") not in galleries] for n, g in members.items()
        }
        if self.views != "across" and any(lost.values()):
            yield Trial([], lost, training=teachers)

    def _met(self, groups: Groups, view: str | None) -> Groups:
        """The probes for the gallery of one view."""
        met = {}
        for name, group in groups.items():
            if self.views != "across":
                met[name] = [r for r in group if r.fields.get("view") == view]
            if self.views != "same":
                met[f"{name}, across views"] = [r for r in group if r.fields.get("view") != view]
        return met


def _without(records: Sequence[Record], others: Sequence[Record]) -> list[Record]:
    people = {record["subject"] for record in others}
    return [record for record in records if record["subject"] not in people]


def _fitting(records: Sequence[Record], selection: Selection) -> list[Record]:
    wanted = {field: values for field, values in selection.items() if field != "subject"}
    return [record for record in records if record.matches(wanted)]
