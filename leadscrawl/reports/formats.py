"""Writes a result as JSON, JSON lines, CSV, XLSX or Parquet. Text never becomes a formula."""

import csv
import json
import re
import shutil
from codecs import getwriter
from collections.abc import Callable
from datetime import datetime
from pathlib import Path
from tempfile import TemporaryFile
from typing import Any, BinaryIO

from leadscrawl.batches import batched
from leadscrawl.config.output_files import output_file
from leadscrawl.errors import InputError, MissingExtraError
from leadscrawl.records.base import MONEY_PLACES, plain
from leadscrawl.reports.filters import choice
from leadscrawl.reports.result import Result
from leadscrawl.text import printable

SHEET_ROWS = 1_048_576  # Excel's limits
CELL_CHARACTERS = 32_767
_PARQUET_ROWS = 5000  # a row group; of whole articles, that is some tens of megabytes

_FORMULA = re.compile(r"\s*[=+\-@＝＋－＠]|[\t\r]")
# A spreadsheet that expects semicolons or tabs starts a cell, or a row, inside our quotes.
_INNER_FORMULA = re.compile(r'(?<=[;\t\n])(?=[ "]{0,20}(?:=|[+\-@][^;\t\n]{0,80}(?:\w\(|\|)))')
_NOT_XML = re.compile("[\ufffe\uffff]")


def write(result: Result, format: str, stream: BinaryIO) -> None:
    FORMATS[choice(format, "format", FORMATS)](result, stream)


def save(result: Result, path: str | Path, format: str | None = None) -> None:
    """Write a file, in the format that its name ends in. A failure leaves an older one whole.

    A file that the project or the result's report reads is refused.
    """
    format = format or format_of(Path(path))
    with output_file(path, result.config, result.inputs) as stream:
        write(result, format, stream)


def format_of(path: Path) -> str:
    ending = path.suffix.lower().removeprefix(".")
    if ending not in FORMATS:
        raise InputError(
            f"The name {path} does not tell the format. End it in one of "
            f"{', '.join(f'.{name}' for name in FORMATS)}, or name the format."
        )
    return ending


def _json_lines(result: Result, stream: BinaryIO) -> None:
    for row in result:
        stream.write(json.dumps(plain(row)).encode() + b"\n")


def _json(result: Result, stream: BinaryIO) -> None:
    stream.write(b"[")
    for number, row in enumerate(result):
        stream.write((b",\n" if number else b"\n") + json.dumps(plain(row)).encode())
    stream.write(b"\n]\n")


def _csv(result: Result, stream: BinaryIO) -> None:
    writer = csv.writer(getwriter("utf-8")(stream))
    writer.writerow(map(_csv_cell, result.columns))
    writer.writerows([_csv_cell(row[name]) for name in result.columns] for row in result)


def _csv_cell(value: object) -> object:
    if isinstance(value, bool):
        return str(value).lower()
    if not isinstance(value, str | list | dict):
        return plain(value)
    text = _INNER_FORMULA.sub("'", _text(value))
    return f"'{text}" if _FORMULA.match(text) else text


def _text(value: object) -> str:
    text = value if isinstance(value, str) else json.dumps(plain(value), ensure_ascii=False)
    return printable(text)


def _xlsx(result: Result, stream: BinaryIO) -> None:
    from openpyxl import Workbook

    book = Workbook(write_only=True)
    sheet = _new_sheet(book, result)
    for number, row in enumerate(result):
        if number and number % (SHEET_ROWS - 1) == 0:
            sheet = _new_sheet(book, result)
        sheet.append([_xlsx_cell(sheet, row[name]) for name in result.columns])
    with TemporaryFile() as whole:  # a zip file that fails halfway complains again when it is freed
        book.save(whole)
        whole.seek(0)
        shutil.copyfileobj(whole, stream)


def _new_sheet(book: Any, result: Result) -> Any:
    from openpyxl.utils import get_column_letter

    sheet = book.create_sheet(f"Sheet{len(book.worksheets) + 1}")
    sheet.freeze_panes = "A2"
    for number, type_ in enumerate(result.columns.values(), 1):
        narrow = type_ in ("integer", "float", "money", "boolean")
        sheet.column_dimensions[get_column_letter(number)].width = 14 if narrow else 24
    sheet.append([_xlsx_cell(sheet, name) for name in result.columns])
    return sheet


def _xlsx_cell(sheet: Any, value: object) -> object:
    from openpyxl.cell import WriteOnlyCell

    if isinstance(value, datetime):
        return value.replace(tzinfo=None)  # a sheet knows no zones, and all times are UTC
    if not isinstance(value, str | list | dict):
        return value
    cell = WriteOnlyCell(sheet, _NOT_XML.sub("", _text(value))[:CELL_CHARACTERS])
    if cell.data_type != "s":  # openpyxl takes "=..." for a formula and "#N/A" for an error
        cell.data_type = "s"
        cell.quotePrefix = True  # and so it stays text when the cell is edited
    return cell


def _parquet(result: Result, stream: BinaryIO) -> None:
    try:
        import pyarrow as arrow
        from pyarrow.parquet import ParquetWriter
    except ImportError:
        raise MissingExtraError("Writing Parquet", "parquet") from None

    types = {
        "integer": arrow.int64(),
        "float": arrow.float64(),
        "boolean": arrow.bool_(),
        "money": arrow.decimal128(28, MONEY_PLACES),
        "time": arrow.timestamp("ms", tz="UTC"),
        "keywords": arrow.list_(arrow.string()),
    }
    schema = arrow.schema((n, types.get(t, arrow.string())) for n, t in result.columns.items())
    nested = [name for name, type_ in result.columns.items() if type_ == "json"]
    with ParquetWriter(stream, schema, compression="zstd") as writer:
        for batch in batched(result, _PARQUET_ROWS):
            rows = [r | {n: _text(r[n]) for n in nested if r[n] is not None} for r in batch]
            writer.write_table(arrow.Table.from_pylist(rows, schema))


FORMATS: dict[str, Callable[[Result, BinaryIO], None]] = {
    "jsonl": _json_lines,
    "json": _json,
    "csv": _csv,
    "xlsx": _xlsx,
    "parquet": _parquet,
}
