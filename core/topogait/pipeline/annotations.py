"""The files that come with a data set, and say more of its walks than their paths do."""

import json
import logging
import re
from collections.abc import Iterator
from pathlib import Path

from attrs import evolve

from topogait.errors import InputError
from topogait.io.tables import read_table
from topogait.recipes.data import DataSection
from topogait.values.trials import Record, is_among

_log = logging.getLogger(__name__)


def beside(root: Path, name: str) -> Path:
    """A file in the data folder or, as data sets often have it, next to that folder."""
    for folder in (root, root.absolute().parent):
        if (folder / name).is_file():
            return folder / name
    raise InputError(f"{name}: is neither in the data folder {root} nor in the one above it")


def by_pass(records: list[Record], path: Path) -> Iterator[Record]:
    """A record for each pass that a list in the form of KTH's gives."""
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


def with_subject_fields(records: list[Record], path: Path, section: DataSection) -> list[Record]:
    """The records, with the fields of their subject's row in a table."""
    rows: dict[str, dict[str, str]] = {}
    for row in read_table(path, ["subject"]):
        if rows.setdefault(row["subject"], row) != row:
            raise InputError(f"{path}: has two different rows for subject {row['subject']}")
    excluded = section.exclude.get("subject", ())
    wanted = [r for r in records if not is_among(r["subject"], excluded)]
    for subject in (record["subject"] for record in wanted if record["subject"] not in rows):
        dropped = (
            "; a spreadsheet may have dropped its zeros" if subject.lstrip("0") in rows else ""
        )
        raise InputError(f"{path}: has no row for subject {subject}{dropped}")
    return [
        evolve(record, fields={**rows[record["subject"]], **record.fields}) for record in wanted
    ]


def partitioned(records: list[Record], path: Path) -> tuple[list[Record], list[str]]:
    """The records of the people that it names, with their set, and the people who have none."""
    try:
        document = json.loads(path.read_bytes())
        train, test = ({*map(str, document[key])} for key in ("TRAIN_SET", "TEST_SET"))
        probes = {*map(str, document.get("PROBE_SET", ()))}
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

    def marked(record: Record) -> Record:
        fields = {**record.fields, "set": sets[record["subject"]]}
        if probes:
            fields["role"] = "probe" if _sequence_name(record) in probes else "gallery"
        return evolve(record, fields=fields)

    return [marked(record) for record in records if record["subject"] in sets], absent


def _sequence_name(record: Record) -> str:
    """The three folders of a sequence, joined as in OpenGait's ``PROBE_SET``."""
    path = Path(record.path)
    return "-".join((path if path.is_dir() else path.parent).parts[-3:])
