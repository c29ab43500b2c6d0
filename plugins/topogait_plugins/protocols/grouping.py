"""Sorting records into groups."""

import logging
from collections.abc import Iterable, Mapping, Sequence

from topogait import InputError, Record
from topogait.values.trials import absent_values

_log = logging.getLogger(__name__)

Selection = dict[str, tuple[str, ...]]
"""Fields, each with the values that are wanted."""


def grouped(records: Iterable[Record], field: str) -> dict[str, list[Record]]:
    """Records by the value of a field, in the order in which the values first come."""
    groups: dict[str, list[Record]] = {}
    for record in records:
        groups.setdefault(record[field], []).append(record)
    return groups


def by_view(records: Iterable[Record]) -> list[list[Record]]:
    """Records by camera. Those that name none form one group."""
    groups: dict[str, list[Record]] = {}
    for record in records:
        groups.setdefault(record.fields.get("view", ""), []).append(record)
    return list(groups.values())


def selected(
    records: Sequence[Record], selection: Mapping[str, tuple[str, ...]], role: str
) -> list[Record]:
    """The records that match, of which there must be some."""
    absent = absent_values(records, selection)
    chosen = [record for record in records if record.matches(selection)]
    if not chosen:
        wanted = " and ".join(
            f"{field} {'/'.join(values[:6])}" for field, values in selection.items()
        )
        raise InputError(f"the protocol's {role} needs walks with {wanted}, and there are none")
    if absent:
        _log.warning("The protocol's %s finds no walk with %s.", role, ", ".join(absent[:6]))
    return chosen
