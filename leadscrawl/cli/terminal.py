"""Writing to the terminal. Crawled text stays text: no markup, no control characters."""

import json
import logging
import sys
from collections.abc import Iterable, Sequence
from datetime import datetime
from decimal import Decimal

from leadscrawl.text import printable

_PIPED_WIDTH = 200


class _PrintableFormatter(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        return printable(super().format(record))


def start_logging(verbose: bool) -> None:
    handler = logging.StreamHandler()
    handler.setFormatter(_PrintableFormatter("%(levelname)s: %(message)s"))
    logging.basicConfig(handlers=[handler], level=logging.ERROR, force=True)
    logging.getLogger("leadscrawl").setLevel(logging.DEBUG if verbose else logging.WARNING)


def say(text: str = "") -> None:
    """Data, to standard output."""
    print(printable(text))


def note(text: str) -> None:
    """Progress and remarks, to standard error."""
    print(printable(text), file=sys.stderr)


def print_json(value: object, indent: int | None = None) -> None:
    """In ASCII, which is safe in any terminal and any locale."""
    print(json.dumps(value, indent=indent))


def print_table(headers: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    from rich import box
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    listed = list(rows)
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    for place, header in enumerate(headers):
        numeric = any(type(row[place]) in (int, float, Decimal) for row in listed)
        table.add_column(
            Text(printable(header)), justify="right" if numeric else "left", overflow="fold"
        )
    for row in listed:
        table.add_row(*(Text(_cell(value)) for value in row))
    Console(width=None if sys.stdout.isatty() else _PIPED_WIDTH).print(table)


def _cell(value: object) -> str:
    if value is None:
        return ""
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, datetime):
        return f"{value:%Y-%m-%d %H:%M}".removesuffix(" 00:00")
    if isinstance(value, float):
        return f"{value:.2f}" if value == 0 or abs(value) >= 0.01 else f"{value:.2g}"
    if isinstance(value, list | tuple):
        return ", ".join(map(_cell, value))
    return printable(str(value))
