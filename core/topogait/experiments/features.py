"""Where the features of a data set's walks are to be had, here or on a worker."""

from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Self

from attrs import evolve, frozen

from topogait.storage import packing
from topogait.values.signatures import Features
from topogait.values.trials import Record


@frozen(eq=False)
class StoredFeatures:
    """Each usable record's packed features, as a file or as its content."""

    entries: Mapping[Record, Path | bytes]

    def load(self, record: Record) -> list[Features]:
        """The features of each stretch, with the record's fields."""
        stretches = packing.unpack_features(self._content(record), "")
        return [evolve(stretch, fields=record.fields) for stretch in stretches]

    def usable(self, records: Iterable[Record]) -> list[Record]:
        """Those that have features."""
        return [record for record in records if record in self.entries]

    def of(self, records: Iterable[Record], *, as_content: bool) -> Self:
        """Only some, `as_content` for a worker that may not see the cache."""
        entry = self._content if as_content else self.entries.__getitem__
        return type(self)({record: entry(record) for record in self.usable(records)})

    def _content(self, record: Record) -> bytes:
        entry = self.entries[record]
        return entry if isinstance(entry, bytes) else entry.read_bytes()
