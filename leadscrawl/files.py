"""Read users' text files and tables as people really save them."""

import csv
import io
import logging
import re
import sys
import zipfile
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from functools import cache
from itertools import chain, islice
from pathlib import Path
from typing import Any, NamedTuple

from w3lib.encoding import html_to_unicode, http_content_type_encoding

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
    """One row below a table's header."""

    line: int  # as an editor or spreadsheet numbers it
    cells: dict[str, str]  # by the caller's column names, stripped; empty cells are left out
    typed: frozenset[str] = frozenset()  # true numbers of a workbook, with "." for decimals


class Cell(NamedTuple):
    """One cell as a spreadsheet shows it, stripped."""

    text: str
    typed: bool = False  # a true number of a workbook, with "." for decimals
    format: str = ""  # a workbook's number format, which may name a currency


Rows = Iterator[tuple[int, list[Cell]]]  # each with its line, as an editor numbers it


@dataclass(frozen=True, slots=True)
class Sheet:
    """A workbook's sheet, or a text split by one separator. Its rows can be read once.

    Empty rows are left out. Reading on raises InputError at an unclosed quote or past `MAX_ROWS`.
    """

    name: str | None  # None for text
    hidden: bool
    rows: Rows


def read_text(path: Path) -> str:
    """A file's text, with "\\n" for line ends. The path "-" is standard input.

    Where the encoding had to be guessed, a warning names it. Raises InputError for what is no text.
    """
    return _decode_with_remark(str(path), read_bytes(path), None)


def read_table(
    path: Path, columns: Mapping[str, Sequence[str]], required: Sequence[str] = ()
) -> list[TableRow]:
    """The rows of a CSV, TSV or XLSX file. `columns` gives other headings for each name."""
    headings = {squash(h): name for name, others in columns.items() for h in (*others, name)}
    best: tuple[dict[int, str], int | None, Rows] | None = None
    for sheet in sorted(read_sheets(str(path), read_bytes(path)), key=lambda sheet: sheet.hidden):
        top, rest = _top(sheet.rows)
        for place, (_, cells) in enumerate(top):
            found = _header(cells, headings)
            if set(required) <= set(found.values()) and len(found) > len(best[0] if best else ()):
                best = found, None if sheet.name else len(cells), chain(top[place + 1 :], rest)
    if best is None:
        wanted = " and ".join(required) or " or ".join(columns)
        raise NoHeaderError(f"{path} has no header row with {wanted}. Add one above the rows.")
    return _table(path, *best, headings)


def read_sheets(name: str, data: bytes, encoding: str | None = None) -> list[Sheet]:
    """A workbook's sheets or, of text, one for each separator that it could have, likeliest first.

    `name` is what messages call the file. A guessed encoding is named in a warning.
    """
    if data.startswith(b"PK\3\4"):
        return _workbook(name, data)
    text = _decode_with_remark(name, data, encoding)
    separators = sorted(_SEPARATORS, key=lambda separator: -text.count(separator, 0, 65536))
    return [Sheet(None, False, _filled(name, _split(name, text, s))) for s in separators]


def _top(rows: Rows) -> tuple[list[tuple[int, list[Cell]]], Rows]:
    """The rows that may hold the header, and the rest. An error waits until the rest is read."""
    top: list[tuple[int, list[Cell]]] = []
    try:
        for row in islice(rows, HEADER_WITHIN):
            top.append(row)
    except InputError as error:  # perhaps only under this separator
        return top, _raising(error)
    return top, rows


def _raising(error: InputError) -> Rows:
    yield from ()
    raise error


def _header(cells: Sequence[Cell], headings: dict[str, str]) -> dict[int, str]:
    found: dict[int, str] = {}
    for place, (text, _, _) in enumerate(cells):
        # "Price (EUR)" is still the price.
        name = headings.get(squash(text)) or headings.get(squash(re.split(r"[(\[]", text)[0]))
        if name and name not in found.values():
            found[place] = name
    return found


def _table(
    path: Path, header: dict[int, str], width: int | None, rows: Rows, headings: dict[str, str]
) -> list[TableRow]:
    table: list[TableRow] = []
    for line, cells in rows:
        if width and any(cell.text for cell in cells[width:]):
            raise InputError(
                f"{path}, line {line}, has more cells than the header. "
                "Put quotes around a value that holds the separator."
            )
        present = {name: cells[place] for place, name in header.items() if place < len(cells)}
        values = {name: cell.text for name, cell in present.items() if cell.text}
        repeats_header = all(headings.get(squash(text)) == name for name, text in values.items())
        if values and not (repeats_header and len(values) == len(header)):
            typed = frozenset(n for n, cell in present.items() if cell.typed)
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


def _filled(name: str, rows: Iterable[tuple[int, list[Cell]]]) -> Rows:
    filled = (row for row in rows if any(cell.text for cell in row[1]))
    yield from islice(filled, MAX_ROWS)
    if next(filled, None):
        raise LimitError(f"{name} has more than {MAX_ROWS:,} rows. Split it.")


def _split(name: str, text: str, separator: str) -> Rows:
    # An open quote would swallow the rest in silence. It shows by swallowing this end too.
    lines = chain(io.StringIO(f"{text}\n"), [_END])
    reader, line = csv.reader(lines, delimiter=separator, skipinitialspace=True), 1
    with suppress(csv.Error):  # a cell past the reader's limit
        for cells in reader:
            if cells == [_END]:
                return
            if cells and cells[-1].endswith(_END):
                break
            yield line, [Cell(_text(cell)) for cell in cells]
            line = reader.line_num + 1
    raise InputError(f"{name}, line {line}, has a quote that is not closed. Close it.")


def _workbook(name: str, data: bytes) -> list[Sheet]:
    from openpyxl import load_workbook

    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            if sum(member.file_size for member in archive.infolist()) > 8 * MAX_FILE_BYTES:
                raise LimitError(f"{name} unpacks to too much. Save the one sheet as CSV.")
        book = load_workbook(io.BytesIO(data), read_only=True, data_only=True)
    except (zipfile.BadZipFile, KeyError, OSError, ValueError, SyntaxError) as error:
        raise InputError(f"{name} is no XLSX workbook. Save it as XLSX or CSV.") from error
    return [
        Sheet(sheet.title, sheet.sheet_state != "visible", _filled(name, _cells(sheet)))
        for sheet in book.worksheets
    ]


def _cells(sheet: Any) -> Rows:
    sheet.reset_dimensions()  # the stated size is often wrong, and would pad or cut every row
    for line, row in enumerate(sheet.iter_rows(min_row=1), start=1):
        if row:
            cells = [(c.value, c.number_format or "") for c in row[:MAX_COLUMNS]]
            yield line, [Cell(_text(v), isinstance(v, int | float), form) for v, form in cells]


def read_bytes(path: Path) -> bytes:
    """A file's bytes; "-" is standard input. Raises InputError if unreadable or too large."""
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


def decode(name: str, data: bytes, encoding: str | None = None) -> tuple[str, str | None]:
    """The text, with "\\n" for line ends, and the name of its encoding if that was a guess.

    `encoding` is a label that browsers know, such as "windows-1250" or "macintosh".
    """
    declared = f"text/plain; charset={encoding}" if encoding else None
    used, text = html_to_unicode(declared, data, url=_WESTERN_ADDRESS)
    if "\0" in text:
        raise InputError(f"{name} is not text. Save it as UTF-8 text, or a table as CSV or XLSX.")
    is_given = http_content_type_encoding(declared) is not None
    is_damaged = text.count("\ufffd") > data.count("\ufffd".encode())
    is_sure = not is_damaged and (is_given or used.startswith("utf") or text.isascii())
    text = re.sub(r"\r{1,2}\n|\r", "\n", text.removesuffix("\x1a"))
    return text, None if is_sure else used.replace("cp125", "Windows-125")


def _decode_with_remark(name: str, data: bytes, encoding: str | None) -> str:
    text, guessed = decode(name, data, encoding)
    if guessed:
        _remark_once(name, guessed)
    return text


@cache
def _remark_once(name: str, encoding: str) -> None:
    logger.warning(
        "%s was read in the encoding %s, which is a guess. If letters look wrong, save it as "
        "UTF-8 (in Excel, 'CSV UTF-8').",
        name,
        encoding,
    )
