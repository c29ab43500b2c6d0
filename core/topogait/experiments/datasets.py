"""Lists the walks of a data set, with what is known of each and which are missing."""

import json
import logging
import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from attrs import evolve, frozen

from topogait.errors import InputError
from topogait.experiments.patterns import compile_pattern
from topogait.io import discovery
from topogait.io.footage import open_source
from topogait.io.sequences import likeliest_silhouettes
from topogait.io.tables import read_table
from topogait.recipes.data import DataSection
from topogait.values.trials import Record, absent_values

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


def load_dataset(section: DataSection, root: Path) -> Dataset:
    """Find the walks under `root` that `section` describes."""
    if not root.is_dir():
        raise InputError(f"{root}: {'is not a folder' if root.exists() else 'no such folder'}")
    strays: list[str] = []
    absent: list[str] = []
    if manifest := section.manifest if not section.pattern else None:
        rows = read_table(_beside(root, manifest), ["path"])
        records = [Record(row.pop("path"), row) for row in rows]
    else:
        records, strays = _matching(section.pattern or "", root)
        records = list(_one_for_each_sequence(records))
        records += _missing(records)
    records = _numbered(records)
    if name := section.passes:
        records = list(_passes(records, _beside(root, name)))
    if name := section.subjects:
        records = _with_subject_fields(records, _beside(root, name), section)
    if name := section.partition:
        records, absent = _partitioned(records, _beside(root, name))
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
    return any(record[field] in values for field, values in section.exclude.items())


def _beside(root: Path, name: str) -> Path:
    """A file in the data folder or, as data sets often have it, next to that folder."""
    for folder in (root, root.absolute().parent):
        if (folder / name).is_file():
            return folder / name
    raise InputError(f"{name}: is neither in the data folder {root} nor in the one above it")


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


def _passes(records: list[Record], path: Path) -> Iterator[Record]:
    lines = [line.split() for line in path.read_text("utf-8-sig", "replace").splitlines()]
    listed = {words[0]: re.findall(r"(\d+)-(\d+)", " ".join(words[1:])) for words in lines if words}
    for record in records:
        stem = Path(record.path).stem  # which may end in a word that the list leaves out
        spans = listed.get(stem) or listed.get(stem.rpartition("_")[0])
        if not spans:
            yield record
        for number, (first, last) in enumerate(spans or (), 1):
            yield Record(
                record.path, {**record.fields, "pass": str(number)}, (int(first) - 1, int(last))
            )


def _with_subject_fields(records: list[Record], path: Path, section: DataSection) -> list[Record]:
    rows: dict[str, dict[str, str]] = {}
    for row in read_table(path, ["subject"]):
        if rows.setdefault(row["subject"], row) != row:
            raise InputError(f"{path}: has two different rows for subject {row['subject']}")
    wanted = [r for r in records if r["subject"] not in section.exclude.get("subject", ())]
    for subject in (record["subject"] for record in wanted if record["subject"] not in rows):
        dropped = (
            "; a spreadsheet may have dropped its zeros" if subject.lstrip("0") in rows else ""
        )
        raise InputError(f"{path}: has no row for subject {subject}{dropped}")
    return [
        evolve(record, fields={**rows[record["subject"]], **record.fields}) for record in wanted
    ]


def _partitioned(records: list[Record], path: Path) -> tuple[list[Record], list[str]]:
    """The records of the people that it names, with their set, and the people who have none."""
    try:
        document = json.loads(path.read_bytes())
        train, test = ({*map(str, document[key])} for key in ("TRAIN_SET", "TEST_SET"))
    except (ValueError, KeyError, TypeError, RecursionError) as error:
        raise InputError(f"{path}: must be JSON with the lists TRAIN_SET and TEST_SET") from error
    absent = sorted((train | test) - {record["subject"] for record in records})
    listed = ", ".join(absent[:5]) + ", ..." * (len(absent) > 5)
    if len(absent) == len(train | test):
        raise InputError(f"{path}: names nobody who is in the data: {listed}")
    if absent:
        _log.warning("%s: skipping %d who are not in the data: %s", path, len(absent), listed)
    if both := sorted(train & test):
        raise InputError(f"{path}: has {both[0]} in both TRAIN_SET and TEST_SET")
    sets = dict.fromkeys(train, "train") | dict.fromkeys(test, "test")
    return [
        evolve(r, fields={**r.fields, "set": sets[r["subject"]]})
        for r in records
        if r["subject"] in sets
    ], absent
