"""Read users' text files and tables as people really save them."""

import csv
import io
import logging
import re
import sys
import zipfile
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from functools import cache
from itertools import chain, islice
from pathlib import Path

from w3lib.encoding import html_to_unicode

from leadscrawl.errors import InputError, LimitError
from leadscrawl.text import squash

logger = logging.getLogger(__name__)

MAX_FILE_BYTES = 64 * 2**20
MAX_ROWS = 500_000
MAX_COLUMNS = 500
HEADER_WITHIN = 50  # rows; titles and notes stand above the header

# The guess leans toward the encodings of an address's country. Without one, "£9" reads as "Ł9".
_WESTERN_ADDRESS = "https://example.uk/"
_SEPARATORS = (",", ";", "\t", "|")
_END = "\0"  # no text has it


class NoHeaderError(InputError):
    """No row of the file names the wanted columns."""


@dataclass(frozen=True, slots=True)
class TableRow:
    line: int  # as an editor or spreadsheet numbers it
    cells: dict[str, str]  # by the caller's column names, stripped; empty cells are left out
    typed: frozenset[str] = frozenset()  # true numbers of a workbook, with "." for decimals


def read_text(path: Path) -> str:
    """A file's text, with "\\n" for line ends. The path "-" is standard input.

    Where the encoding had to be guessed, a warning names it. Raises InputError for what is no text.
    """
    return _decode(path, _read_bytes(path))


def read_table(
    path: Path, columns: Mapping[str, Sequence[str]], required: Sequence[str] = ()
) -> list[TableRow]:
    """The rows of a CSV, TSV or XLSX file. `columns` gives other headings for each name."""
    headings = {squash(h): name for name, others in columns.items() for h in (*others, name)}
    data = _read_bytes(path)
    sheets = _sheets(path, data) if data.startswith(b"PK\3\4") else _splits(path, data)
    best: tuple[dict[int, str], int, _Rows] | None = None
    for rows in sheets:
        top = list(islice(rows, HEADER_WITHIN))
        for place, (_, cells) in enumerate(top):
            found = _header(cells or (), headings)
            if (
                cells
                and set(required) <= set(found.values())
                and len(found) > len(best[0] if best else ())
            ):
                best = found, len(cells), chain(top[place + 1 :], rows)
    if best is None:
        wanted = " and ".join(required) or " or ".join(columns)
        raise NoHeaderError(f"{path} has no header row with {wanted}. Add one above the rows.")
    return _table(path, *best, headings)


_Rows = Iterator[tuple[int, Sequence[object] | None]]  # None: its quote is never closed


def _header(cells: Sequence[object], headings: dict[str, str]) -> dict[int, str]:
    found: dict[int, str] = {}
    for place, cell in enumerate(cells):
        text = _text(cell)
        # "Price (EUR)" is still the price.
        name = headings.get(squash(text)) or headings.get(squash(re.split(r"[(\[]", text)[0]))
        if name and name not in found.values():
            found[place] = name
    return found


def _table(
    path: Path, header: dict[int, str], width: int, rows: _Rows, headings: dict[str, str]
) -> list[TableRow]:
    table: list[TableRow] = []
    for line, cells in rows:
        if line > MAX_ROWS:
            raise LimitError(f"{path} has more than {MAX_ROWS:,} rows. Split it.")
        if cells is None:
            raise InputError(f"{path}, line {line}, has a quote that is not closed. Close it.")
        if any(_text(cell) for cell in cells[width:]) and all(isinstance(c, str) for c in cells):
            raise InputError(
                f"{path}, line {line}, has more cells than the header. "
                "Put quotes around a value that holds the separator."
            )
        present = {name: cells[place] for place, name in header.items() if place < len(cells)}
        values = {name: text for name, cell in present.items() if (text := _text(cell))}
        repeats_header = all(headings.get(squash(text)) == name for name, text in values.items())
        if values and not (repeats_header and len(values) == len(header)):
            typed = frozenset(n for n, cell in present.items() if isinstance(cell, int | float))
            table.append(TableRow(line, values, typed))
    return table


def _text(cell: object) -> str:
    if isinstance(cell, float):
        return f"{cell:.15g}"  # the digits that a spreadsheet shows
    if isinstance(cell, datetime):
        return cell.isoformat().removesuffix("T00:00:00")
    text = "" if cell is None else str(cell).strip().strip("\u200b\ufeff")
    # Spreadsheets keep leading zeros by writing ="007".
    return text[2:-1] if text.startswith('="') and text.endswith('"') else text


def _splits(path: Path, data: bytes) -> list[_Rows]:
    """The text, split by each separator that it could have."""
    text = _decode(path, data)

    def rows(separator: str) -> _Rows:
        # An open quote would swallow the rest in silence. It shows by swallowing this end too.
        lines = chain(io.StringIO(f"{text}\n"), [_END])
        reader, line = csv.reader(lines, delimiter=separator, skipinitialspace=True), 1
        with suppress(csv.Error):  # a cell past the reader's limit
            for cells in reader:
                if cells == [_END]:
                    return
                if cells and cells[-1].endswith(_END):
                    break
                yield line, cells
                line = reader.line_num + 1
        yield line, None

    start = text[:65536]
    return [rows(s) for s in sorted(_SEPARATORS, key=lambda s: -start.count(s))]


def _sheets(path: Path, data: bytes) -> list[_Rows]:
    from openpyxl import load_workbook

    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            if sum(member.file_size for member in archive.infolist()) > 8 * MAX_FILE_BYTES:
                raise LimitError(f"{path} unpacks to too much. Save the one sheet as CSV.")
        book = load_workbook(io.BytesIO(data), read_only=True, data_only=True)
    except (zipfile.BadZipFile, KeyError, OSError, ValueError, SyntaxError) as error:
        raise InputError(f"{path} is no XLSX workbook. Save it as XLSX or CSV.") from error
    return [
        enumerate(sheet.iter_rows(min_row=1, max_col=MAX_COLUMNS, values_only=True), start=1)
        for sheet in book.worksheets
    ]


def _read_bytes(path: Path) -> bytes:
    try:
        if str(path) == "-":
            data = sys.stdin.buffer.read(MAX_FILE_BYTES + 1)
        else:
            with path.open("rb") as stream:
                data = stream.read(MAX_FILE_BYTES + 1)
    except OSError as error:
        raise InputError(f"{path} cannot be read: {error.strerror}. Check the path.") from error
    if len(data) > MAX_FILE_BYTES:
        raise LimitError(f"{path} is larger than {MAX_FILE_BYTES // 2**20} MiB. Split it.")
    return data


def _decode(path: Path, data: bytes) -> str:
    encoding, text = html_to_unicode(None, data, url=_WESTERN_ADDRESS)
    if "\0" in text:
        raise InputError(f"{path} is not text. Save it as UTF-8 text, or a table as CSV or XLSX.")
    if "\ufffd" in text or not (encoding.startswith("utf") or text.isascii()):
        _remark_once(path, encoding)
    return re.sub(r"\r{1,2}\n|\r", "\n", text.removesuffix("\x1a"))


@cache
def _remark_once(path: Path, encoding: str) -> None:
    logger.warning(
        "%s was read in the encoding %s, which is a guess. If letters look wrong, save it as "
        "UTF-8 (in Excel, 'CSV UTF-8').",
        path,
        encoding.replace("cp125", "Windows-125"),
    )
