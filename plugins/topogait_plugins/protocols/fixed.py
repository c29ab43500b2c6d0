"""A fixed gallery and fixed probes."""

from collections.abc import Iterator, Sequence
from typing import Literal

from attrs import Factory, frozen

from topogait import InputError, Record, Trial
from topogait_plugins.protocols.grouping import Selection, by_view, selected


@frozen
class Fixed:
    """Identify fixed groups of probes against a fixed gallery, one gallery for each view.

    Parameters
    ----------
    gallery
        The walks to enrol, as fields and their values.
    probes
        Named groups of walks to identify, likewise.
    views
        Match each probe in its own view, in each of the other views, or in both ways.
    train
        People from whom to learn a metric first, such as ``{set: train}``. They are not tested.
    """

    gallery: Selection
    probes: dict[str, Selection]
    views: Literal["same", "across", "both"] = "same"
    train: Selection = Factory(dict)

    def split(self, records: Sequence[Record], seed: int) -> Iterator[Trial]:
        teachers = selected(records, self.train, "train") if self.train else []
        taught = {record["subject"] for record in teachers}
        tested = [record for record in records if record["subject"] not in taught]
        groups = {
            name: selected(tested, wanted, f"probes {name}") for name, wanted in self.probes.items()
        }
        galleries = by_view(selected(tested, self.gallery, "gallery"))
        if self.views == "across" and len(galleries) < 2:
            raise InputError("matching across views needs a gallery in at least two views")
        views = {gallery[0].fields.get("view") for gallery in galleries}
        for gallery in galleries:
            view, probes = gallery[0].fields.get("view"), {}
            for name, group in groups.items():
                own = [record for record in group if record.fields.get("view") == view]
                other = [record for record in group if record.fields.get("view") != view]
                if self.views != "across":
                    probes[name] = own
                if self.views != "same":
                    probes[f"{name}, across views"] = other
            yield Trial(gallery, probes, training=teachers)
        if self.views != "across":
            # Probes in a view that has no gallery are still counted, as having no entry.
            lost = {
                n: [r for r in g if r.fields.get("view") not in views] for n, g in groups.items()
            }
            if any(lost.values()):
                yield Trial([], lost, training=teachers)
