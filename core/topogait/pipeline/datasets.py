"""Lists the walks of a data set, with what is known of each and which are missing."""

import logging
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from attrs import evolve, frozen

from topogait.errors import InputError
from topogait.io import discovery
from topogait.io.footage import open_source
from topogait.io.sequences import likeliest_silhouettes
from topogait.io.tables import read_table
from topogait.pipeline.annotations import beside, by_pass, partitioned, with_subject_fields
from topogait.pipeline.patterns import compile_pattern
from topogait.recipes.data import DataLike, DataSection, data_section
from topogait.registry.registry import Registry
from topogait.values.trials import Record, absent_values, is_among

_SEQUENCE_FIELDS = 3  # OpenGait's subject, type and view

_log = logging.getLogger(__name__)


@frozen(eq=False)
class Dataset:
    """The records in order. One that is missing has an empty path.

    Attributes
    ----------
    records : list of Record
    strays : list of str
        Inputs under the folder that do not fit the pattern.
    absent : list of str
        People whom the partition names and the folder lacks.
    """

    records: list[Record]
    strays: list[str]
    absent: list[str]


def read_records(
    data: DataLike, folder: discovery.PathLike, registry: Registry | None = None
) -> list[Record]:
    """List the walks of a data set, with their subject, view and other fields.

    Parameters
    ----------
    data
        A layout's name, a pattern, or a recipe's ``data`` section.
    folder
    registry
        The plugins whose layouts may be named. By default, all that are installed.

    Returns
    -------
    list of Record
        Inputs that do not fit the layout are left out, with a warning.

    Examples
    --------
    >>> sorted(read_records("people", "people")[0].fields)
    ['number', 'subject']
    """
    dataset = load_dataset(data_section(data, registry or Registry.installed()), Path(folder))
    if strays := dataset.strays:
        _log.warning("Skipping %d that do not fit the layout, such as %s.", len(strays), strays[0])
    return [record for record in dataset.records if record.path]


def load_dataset(section: DataSection, root: Path) -> Dataset:
    """Find the walks under `root` that `section` describes."""
    if not root.is_dir():
        raise InputError(f"{root}: {'is not a folder' if root.exists() else 'no such folder'}")
    strays: list[str] = []
    absent: list[str] = []
    if manifest := section.manifest if not section.pattern else None:
        rows = read_table(beside(root, manifest), ["path"])
        records = [Record(row.pop("path"), row) for row in rows]
    else:
        records, strays = _matching(section.pattern or "", root)
        records = list(_one_for_each_sequence(records))
        records += _missing(records)
    records = _numbered(records)
    if name := section.passes:
        records = list(by_pass(records, beside(root, name)))
    if name := section.subjects:
        records = with_subject_fields(records, beside(root, name), section)
    if name := section.partition:
        records, absent = partitioned(records, beside(root, name))
    if unmet := absent_values(records, section.only):
        _log.warning("data.only finds no walk with %s.", ", ".join(unmet[:6]))
    absent_values(records, section.exclude)  # what is not there is as good as left out
    records = [
        record
        for record in records
        if record.matches(section.only) and not _excluded(record, section)
    ]
    if not any(record.path for record in records):
        raise InputError(f"{root}: no walk is left after data.only and data.exclude")
    return Dataset(records, strays, absent)


def _excluded(record: Record, section: DataSection) -> bool:
    return any(is_among(record[field], values) for field, values in section.exclude.items())


def _matching(pattern: str, root: Path) -> tuple[list[Record], list[str]]:
    expression, records, strays = compile_pattern(pattern), [], []
    for path in discovery.find_inputs(root):
        relative = Path(path).relative_to(root)
        stem = relative.with_suffix("") if Path(path).is_file() else relative
        if found := expression.fullmatch(stem.as_posix()) or expression.fullmatch(
            relative.as_posix()
        ):
            records.append(Record(path, found.groupdict()))
        else:
            strays.append(path)
    folders = [entry.path for entry in discovery.entries(root) if entry.is_dir()]
    # One folder that holds everything is an archive's wrapping, and not a person or a class.
    if len(folders) == 1 and _variety(records) <= 1:
        with suppress(InputError):
            inner = _matching(pattern, Path(folders[0]))
            if _variety(inner[0]) > _variety(records):
                return inner
    if not records or records[0].path == str(root):
        example = f", such as {strays[0]}" if strays and strays[0] != str(root) else ""
        raise InputError(f"{root}: no input fits the pattern {pattern}{example}")
    return records, strays


def _one_for_each_sequence(records: list[Record]) -> Iterator[Record]:
    """Pickles in the folder of one subject, type and view are one walk, whatever their names."""
    sequences: dict[object, list[Record]] = {}
    for record in records:
        path = Path(record.path)
        is_part = path.suffix.lower() == ".pkl" and len(record.fields) >= _SEQUENCE_FIELDS
        key = (path.parent, *record.fields.values()) if is_part else path
        sequences.setdefault(key, []).append(record)
    for first, *others in sequences.values():
        if others:
            paths = likeliest_silhouettes([record.path for record in (first, *others)])
            first = evolve(first, path=next(filter(_holds_masks, paths), paths[0]))
        yield first


def _holds_masks(path: str) -> bool:
    with suppress(InputError):
        return open_source(path).masks is not None
    return False


def _variety(records: list[Record]) -> int:
    """How many values the pattern's first field takes."""
    return len({tuple(record.fields.values())[:1] for record in records})


def _missing(records: list[Record]) -> list[Record]:
    """The walks that most people have and some lack."""
    if "subject" not in records[0].fields:
        return []
    had = {(r["subject"], tuple(f for f in r.fields.items() if f[0] != "subject")) for r in records}
    people, kinds = {person for person, _ in had}, Counter(kind for _, kind in had)
    usual = [kind for kind, count in kinds.items() if count > len(people) / 2]
    return [
        Record("", {"subject": person, **dict(kind)})
        for person in sorted(people)
        for kind in usual
        if (person, kind) not in had
    ]


def _numbered(records: list[Record]) -> list[Record]:
    """Sort, and count each person's walks from 1. Without subjects, each input is a person."""
    named = [evolve(r, fields={"subject": r.path, **r.fields}) for r in records]
    if any(not record.path for record in named):
        named.sort(key=lambda record: [discovery.natural_order(v) for v in record.fields.values()])
    counts: Counter[str] = Counter()
    numbered = []
    for record in named:
        counts[record["subject"]] += 1
        numbered.append(
            evolve(record, fields={"number": str(counts[record["subject"]]), **record.fields})
        )
    return numbered
