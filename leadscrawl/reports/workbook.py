"""Results as XLSX sheets for people: worded headings, number formats, filters and links."""

import json
import re
import shutil
from collections.abc import Iterator, Mapping, Sequence
from datetime import datetime
from itertools import chain, count, islice
from tempfile import TemporaryFile
from typing import Any, BinaryIO

from openpyxl import Workbook
from openpyxl.cell import WriteOnlyCell
from openpyxl.styles import Alignment, Font, PatternFill
from openpyxl.utils import get_column_letter

from leadscrawl.records.base import ColumnType, plain
from leadscrawl.reports.headings import headings
from leadscrawl.reports.result import Result
from leadscrawl.store.query import Row
from leadscrawl.text import printable

SHEET_ROWS = 1_048_576  # Excel's limits; past those of links it calls the file damaged
CELL_CHARACTERS = 32_767
SHEET_LINKS = 65_530
_LINK = re.compile(r"https?://[^\s\"<>]{1,2000}", re.IGNORECASE)

_SAMPLE = 200  # rows that decide the columns' widths
_NARROWEST, _WIDEST = 10, 50
_NUMBER_FORMATS: dict[ColumnType, str] = {
    "money": "#,##0.00##",
    "float": "0.00",
    "integer": "0",
    "time": "yyyy-mm-dd hh:mm",
}
_SMALL_FLOAT = 0.01  # as ranks are: two places would show nothing of them
_NOT_XML = re.compile("[\ufffe\uffff]")
_BOLD, _LINKED = Font(bold=True), Font(color="0563C1", underline="single")
_SHADED, _WRAPPED = PatternFill("solid", fgColor="E7ECF2"), Alignment(wrap_text=True)


def write_workbook(sheets: Mapping[str, Result], stream: BinaryIO) -> None:
    """A sheet for each result, under its title. A full one continues on the next."""
    book = Workbook(write_only=True)
    for title, result in sheets.items():
        rows = iter(result)
        for number in count(1):
            first = list(islice(rows, min(_SAMPLE, SHEET_ROWS - 1)))
            if number > 1 and not first:
                break
            sheet = book.create_sheet(title if number == 1 else f"{title} {number}")
            _head(sheet, result, first)
            _fill(sheet, result, islice(chain(first, rows), SHEET_ROWS - 1))
    with TemporaryFile() as whole:  # a zip file that fails halfway complains again when it is freed
        book.save(whole)
        whole.seek(0)
        shutil.copyfileobj(whole, stream)


def _head(sheet: Any, result: Result, sample: Sequence[Row]) -> None:
    sheet.freeze_panes = "A2"
    cells = []
    for place, (name, heading) in enumerate(headings(result).items(), start=1):
        # A heading wraps, and its filter's button covers its end.
        lengths = [len(word) + 3 for word in heading.split()]
        lengths += [len(heading) // 2 + 3, *(_length(row[name]) for row in sample)]
        width = min(max(_NARROWEST, *lengths) + 2, _WIDEST)
        sheet.column_dimensions[get_column_letter(place)].width = width
        cells.append(cell := _text_cell(sheet, heading))
        cell.font, cell.fill, cell.alignment = _BOLD, _SHADED, _WRAPPED
    sheet.append(cells)


def _length(value: object) -> int:
    return len(_NUMBER_FORMATS["time"] if isinstance(value, datetime) else str(value or ""))


def _fill(sheet: Any, result: Result, rows: Iterator[Row]) -> None:
    last, links = 1, 0
    for row in rows:
        last += 1
        cells = [_cell(sheet, row[name], type_) for name, type_ in result.columns.items()]
        for cell, type_ in zip(cells, result.columns.values(), strict=True):
            if type_ == "keyword" and links < SHEET_LINKS and _is_address(cell):
                cell.hyperlink, cell.font = cell.value, _LINKED
                links += 1
        sheet.append(cells)
    sheet.auto_filter.ref = f"A1:{get_column_letter(len(result.columns))}{last}"


def _is_address(cell: Any) -> bool:
    return cell is not None and isinstance(cell.value, str) and bool(_LINK.fullmatch(cell.value))


def _cell(sheet: Any, value: Any, type_: ColumnType) -> Any:
    if value is None:
        return None
    if isinstance(value, list | dict):
        is_words = type_ == "keywords"
        value = ", ".join(value) if is_words else json.dumps(plain(value), ensure_ascii=False)
    if isinstance(value, str):
        return _text_cell(sheet, value)
    # A sheet knows no zones, and all times are UTC.
    cell = WriteOnlyCell(sheet, value.replace(tzinfo=None) if type_ == "time" else value)
    if type_ in _NUMBER_FORMATS and not (type_ == "float" and 0 < abs(value) < _SMALL_FLOAT):
        cell.number_format = _NUMBER_FORMATS[type_]
    return cell


def _text_cell(sheet: Any, text: str) -> Any:
    cell = WriteOnlyCell(sheet, _NOT_XML.sub("", printable(text))[:CELL_CHARACTERS])
    if cell.data_type != "s":  # openpyxl takes "=..." for a formula and "#N/A" for an error
        cell.data_type = "s"
        cell.quotePrefix = True  # and so it stays text when the cell is edited
    return cell
