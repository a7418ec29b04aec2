"""Writes a result as JSON, JSON lines, CSV, XLSX or Parquet. Text never becomes a formula."""

import csv
import json
import re
from codecs import getwriter
from collections.abc import Callable
from pathlib import Path
from typing import BinaryIO

from leadscrawl.batches import batched
from leadscrawl.config.output_files import output_file
from leadscrawl.errors import InputError, MissingExtraError
from leadscrawl.records.base import MONEY_PLACES, plain
from leadscrawl.reports.filters import choice
from leadscrawl.reports.result import Result
from leadscrawl.text import printable

_PARQUET_ROWS = 5000  # a row group; of whole articles, that is some tens of megabytes

_FORMULA = re.compile(r"\s*[=+\-@＝＋－＠]|[\t\r]")
# A spreadsheet that expects semicolons or tabs starts a cell, or a row, inside our quotes.
_INNER_FORMULA = re.compile(r'(?<=[;\t\n])(?=[ "]{0,20}(?:=|[+\-@][^;\t\n]{0,80}(?:\w\(|\|)))')


def write(result: Result, format: str, stream: BinaryIO) -> None:
    """Write the result to a binary stream, in one of `FORMATS`."""
    FORMATS[choice(format, "format", FORMATS)](result, stream)


def save(result: Result, path: str | Path, format: str | None = None) -> None:
    """Write a file, in the format that its name ends in. A failure leaves an older one whole.

    A file that the project or the result's report reads is refused.
    """
    format = format or format_of(Path(path))
    with output_file(path, result.config, result.inputs) as stream:
        write(result, format, stream)


def format_of(path: Path) -> str:
    """The format that the file's name ends in, or an `InputError`."""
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
    from leadscrawl.reports.workbook import write_workbook  # openpyxl is slow to import

    write_workbook({result.title: result}, stream)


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
