"""The walks of a data set, and the ways an experiment divides them."""

from collections.abc import Mapping, Sequence

from attrs import Factory, frozen

from topogait.errors import InputError
from topogait.values.names import loosely


@frozen(eq=False)
class Record:
    """One walk of a data set.

    Attributes
    ----------
    path : str
        Its input.
    fields : mapping of str to str
        What is known of it, such as ``subject``, ``condition``, ``walk``, ``view`` and ``label``.
    frames : (int, int) or None
        Where in the input it lies, as a slice. None means the input's longest walk.
    """

    path: str
    fields: Mapping[str, str]
    frames: tuple[int, int] | None = None

    def __getitem__(self, field: str) -> str:
        if field not in self.fields:
            raise InputError(f"{self.path}: has no {field}, only {', '.join(self.fields)}")
        return self.fields[field]

    def matches(self, selection: Mapping[str, Sequence[str]]) -> bool:
        """Whether each selected field has one of its listed values."""
        return all(self[field] in values for field, values in selection.items())


def absent_values(records: Sequence[Record], selection: Mapping[str, Sequence[str]]) -> list[str]:
    """What a selection asks for and no record has. Raises `InputError` for a near miss."""
    absent = []
    for field, values in selection.items():
        present = {record.fields[field] for record in records if field in record.fields}
        if not present:
            continue  # `Record.matches` will name the fields that there are
        near = {loosely(value): value for value in present}
        for value in (value for value in values if value not in present):
            if meant := near.get(loosely(value)):
                raise InputError(f"no walk has {field} {value}; the data spells it {meant}")
            absent.append(f"{field} {value}")
    return absent


@frozen(eq=False)
class Trial:
    """One fit, and the probes that test it.

    Attributes
    ----------
    enrolled : sequence of Record
        The gallery, or a classifier's training set.
    probes : mapping of str to sequence of Record
        Named groups, which are scored apart.
    label : str or None
        The field that a classifier predicts. None asks for identification by ``subject``.
    training : sequence of Record
        Other people's walks, from which to learn a metric first.
    """

    enrolled: Sequence[Record]
    probes: Mapping[str, Sequence[Record]]
    label: str | None = None
    training: Sequence[Record] = Factory(tuple)
