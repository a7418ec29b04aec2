"""Writing to the terminal. Crawled text stays text: no markup, no control characters."""

import errno
import io
import json
import logging
import os
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from datetime import datetime
from decimal import Decimal

from leadscrawl.errors import LeadscrawlError
from leadscrawl.text import printable

_NEVER_FOLDED = 10  # characters of a column, such as a code or a date
_PIPED_WIDTH = 400  # so that a row stays on one line, for grep
_WRITE_ERRORS = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG, errno.EIO, errno.EBADF, errno.EPIPE)


class _PrintableFormatter(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        return printable(super().format(record))


@contextmanager
def guarded_output() -> Iterator[None]:
    """Around a command: a full, closed or narrowly encoded standard output gives no traceback."""
    # Read-only in place of a closed one, so that only a command with data to give fails.
    sys.stdout = sys.stdout or os.fdopen(os.open(os.devnull, os.O_RDONLY), "w")
    sys.stderr = sys.stderr or os.fdopen(os.open(os.devnull, os.O_WRONLY), "w")
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        try:
            yield
        finally:
            sys.stdout.flush()
    except OSError as error:
        if error.errno not in _WRITE_ERRORS or error.filename:
            raise
        # Or Python would fail at what is still buffered once more, as it exits.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        if error.errno == errno.EPIPE:  # the reader has seen enough, as `head` does
            raise SystemExit(1) from None
        cause = "it is closed" if error.errno == errno.EBADF else error.strerror
        raise LeadscrawlError(
            f"The output cannot be written ({cause}), so it is incomplete. Send it elsewhere."
        ) from None


def start_logging(verbose: bool) -> None:
    """Log to standard error: warnings, or with `verbose` every step."""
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
    """To standard output, with numbers on the right."""
    from rich import box
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    listed, is_screen = list(rows), sys.stdout.isatty()
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    for place, header in enumerate(headers):
        numeric = any(type(row[place]) in (int, float, Decimal) for row in listed)
        cells = [*header.split(), *(cell_text(row[place]) for row in listed)]
        width = max(map(len, cells), default=0)
        table.add_column(
            Text(printable(header)),
            justify="right" if numeric else "left",
            overflow="fold",
            width=width if is_screen and (numeric or width <= _NEVER_FOLDED) else None,
        )
    for row in listed:
        table.add_row(*(Text(cell_text(value)) for value in row))
    Console(width=None if is_screen else _PIPED_WIDTH).print(table)


def cell_text(value: object) -> str:
    """A value as a table shows it."""
    if value is None:
        return ""
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, datetime):
        return f"{value:%Y-%m-%d %H:%M}".removesuffix(" 00:00")
    if isinstance(value, float):
        return f"{value:.2f}" if value == 0 or abs(value) >= 0.01 else f"{value:.2g}"
    if isinstance(value, list | tuple):
        return ", ".join(map(cell_text, value))
    return printable(str(value))
