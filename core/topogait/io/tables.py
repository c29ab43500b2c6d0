"""Reads CSV files as spreadsheets save them."""

import csv
import io
import logging
import re
from collections.abc import Sequence
from pathlib import Path

from topogait.errors import InputError
from topogait.io.discovery import PathLike
from topogait.io.files import from_folder
from topogait.io.limits import MAX_TABLE_BYTES

_SEPARATORS = ",;\t"
# Excel's "CSV" is in the code page of the user's Windows, and its "Unicode Text" is UTF-16.
_LATIN = ("utf-8", "utf-8-sig", "utf-16", "cp1252")
_ANY_SCRIPT = (*_LATIN, "cp1251", "cp1253", "cp1255", "cp1256", "cp932", "gb18030", "cp949", "big5")
_WORD_OF_ANOTHER_SCRIPT = re.compile(rb"[\x80-\xff]{3}")
_LINES_ABOVE_HEADER = 50

_log = logging.getLogger(__name__)


def read_table(path: PathLike, required: Sequence[str]) -> list[dict[str, str]]:
    """The rows under the line that names the `required` columns, by lower-case column name.

    Cells stay text. A ``path`` is taken from the table's own folder.
    """
    try:
        if Path(path).stat().st_size > MAX_TABLE_BYTES:
            raise InputError(f"is past the limit of {MAX_TABLE_BYTES >> 20} MB")
        rows = _rows(_text_of(Path(path)), required)
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from error
    except UnicodeDecodeError as error:
        raise InputError(f"{path}: is not text; save it as 'CSV UTF-8'") from error
    except (csv.Error, InputError) as error:
        raise InputError(f"{path}: {error}") from error
    for row in rows:
        if "path" in required:
            row["path"] = str(from_folder(Path(path).parent, row["path"].replace("\\", "/")))
    return rows


def _text_of(path: Path) -> str:
    import chardet

    content = path.read_bytes()
    # A table has too few words for statistics to tell a lone accent from a foreign letter.
    choices = _ANY_SCRIPT if _WORD_OF_ANOTHER_SCRIPT.search(content) else _LATIN
    encoding = (
        chardet.detect(content, max_bytes=MAX_TABLE_BYTES, include_encodings=choices)["encoding"]
        or "utf-8"
    )
    if not (content.isascii() or encoding.lower().startswith("utf")):
        _log.warning("%s: read as %s; if that is wrong, save it as 'CSV UTF-8'.", path, encoding)
    return content.decode(encoding)


def _rows(text: str, required: Sequence[str]) -> list[dict[str, str]]:
    lines = io.StringIO(text, newline=None).readlines()
    start, separator, names = _header(lines, required)
    reader = csv.reader(lines[start + 1 :], delimiter=separator, skipinitialspace=True)
    rows = []
    for raw in reader:
        cells, line = [cell.strip() for cell in raw], start + 1 + reader.line_num
        if not any(cells) or [cell.lower() for cell in cells] == names:
            continue
        if any(cells[len(names) :]):
            raise InputError(
                f"line {line} has more cells than the header; quote text that holds {separator!r}"
            )
        row = {name: cell for name, cell in zip(names, cells, strict=False) if name and cell}
        if empty := [name for name in required if name not in row]:
            raise InputError(f"line {line} has no {empty[0]}")
        if any("\n" in row[name] for name in required):
            raise InputError(f"a quote that opens before line {line} is not closed on its own line")
        rows.append(row)
    if not rows:
        raise InputError("has a header and no rows")
    return rows


def _header(lines: list[str], required: Sequence[str]) -> tuple[int, str, list[str]]:
    for number, line in enumerate(lines[:_LINES_ABOVE_HEADER]):
        readings = {
            separator: [cell.strip().lower() for cell in cells]
            for separator in _SEPARATORS
            for cells in csv.reader([line], delimiter=separator, skipinitialspace=True)
        }
        for separator, names in readings.items():
            if set(required) <= set(names):
                if repeated := [name for name in names if name and names.count(name) > 1]:
                    raise InputError(f"has two columns named {repeated[0]!r}")
                return number, separator, names
    raise InputError(f"needs a header line with the columns {', '.join(required)}")
