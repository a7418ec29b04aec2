"""Amounts and currencies in the cells of a user's table. An ambiguous one is never guessed."""

import re
from collections.abc import Sequence
from decimal import Decimal
from pathlib import Path

from leadscrawl import lexicons
from leadscrawl.errors import InputError
from leadscrawl.files import TableRow
from leadscrawl.shops.money.marks import marks
from leadscrawl.shops.money.numbers import normal
from leadscrawl.text import fold, squash

_NOTHING = ("", "-", "–", "—", "n/a", "#n/a", "na", "null", "none", "nan")
_MARK = r"[^\d\-−(]{0,8}?"
_NUMBER = r"[.,]?\d(?:[\d.,' ]{0,30}\d)?(?:[eE][+-]?\d\d?)?"
_AMOUNT = re.compile(rf"({_MARK}) ?({_NUMBER})(?:[.,][-–]{{1,2}})? ?({_MARK})")
_GROUPED = re.compile(r"[1-9]\d{0,2}([.,' ])(?:\d\d\1)*\d{3}(?:\1\d{3})*")
_EITHER_WAY = re.compile(r"[1-9]\d{0,2}[.,]\d{3}")


def mistake(path: Path, row: TableRow, problem: str) -> InputError:
    return InputError(f"{path}, line {row.line}: {problem}")


def is_blank(text: str) -> bool:
    return text.lower() in _NOTHING


def headings(column: str) -> tuple[str, ...]:
    return lexicons.phrases(f"table_headings.{column}")


def data_rows(rows: Sequence[TableRow]) -> list[TableRow]:
    """Without rules and fences, and without a last row of totals."""
    rows = [row for row in rows if squash("".join(row.cells.values()))]
    totals = {squash(word) for word in lexicons.phrases("table_rows.total")}
    is_total = rows and not totals.isdisjoint(map(squash, rows[-1].cells.values()))
    return rows[:-1] if is_total else rows


def currency_of(path: Path, row: TableRow, written: str, usual: str | None = None) -> str:
    """From a code or a sign. `usual` settles a sign that several currencies share."""
    meanings = _meanings(written)
    if usual and usual in meanings:
        return usual
    if len(meanings) == 1:
        return meanings[0]
    raise mistake(path, row, f"{written[:40]!r} names no one currency. Give its code, such as USD.")


def _meanings(written: str) -> tuple[str, ...]:
    code = fold(written).upper().rstrip(".")
    known = (marks().meanings.get(mark) for mark in (written, written.rstrip("."), code))
    return next(filter(None, known), (code,) if re.fullmatch("[A-Z]{3}", code) else ())


class Amounts:
    """One column. Whether 1,299 is above a thousand is told by how the other cells are written."""

    def __init__(
        self, path: Path, rows: Sequence[TableRow], column: str, usual_point: str | None = None
    ) -> None:
        self._path, self._column = path, column
        written = (self._split(row) for row in rows if column not in row.typed)
        points = {_point(parts[1]) for parts in written if parts} - {None}
        self._point = points.pop() if len(points) == 1 else None if points else usual_point

    def mark(self, row: TableRow) -> str:
        """The currency sign or code beside the number, if any."""
        parts = self._split(row)
        return parts[0] if parts else ""

    def value(self, row: TableRow) -> Decimal | None:
        if not (parts := self._split(row)):
            return None
        number = parts[1]
        point = "." if self._column in row.typed else _point(number)
        if not point and _EITHER_WAY.fullmatch(number) and not (point := self._point):
            raise mistake(
                self._path,
                row,
                f"the {self._column} '{number}' can be read in two ways. "
                f"Write {re.sub('[.,]', '', number)} or {number.replace(',', '.')}0.",
            )
        whole, _, fraction = number.partition(point or "\0")
        if _GROUPED.fullmatch(whole):
            whole = re.sub(r"\D", "", whole)
        try:
            return Decimal(f"{whole}.{fraction}" if fraction else whole)
        except ArithmeticError:
            raise self._no_number(row) from None

    def _split(self, row: TableRow) -> tuple[str, str] | None:
        text = " ".join(normal(row.cells.get(self._column, "")).split()).removeprefix("'")
        if is_blank(text):
            return None
        if not (found := _AMOUNT.fullmatch(text.removeprefix("+"))):
            raise self._no_number(row)
        written = [mark.strip() for mark in (found[1], found[3]) if mark]
        if not all(map(_meanings, written)):  # as in "5k", "10%" or "#DIV/0!"
            raise self._no_number(row)
        return written[-1] if written else "", found[2]

    def _no_number(self, row: TableRow) -> InputError:
        written = row.cells[self._column][:40]
        problem = f"the {self._column} '{written}' is no number above zero. Write it as 1299.00."
        return mistake(self._path, row, problem)


def _point(number: str) -> str | None:
    """The decimal separator, if this number alone shows it."""
    separators: list[str] = re.findall("[.,]", number)
    if not separators or _EITHER_WAY.fullmatch(number):
        return None
    last = separators[-1]
    return last if separators.count(last) == 1 else {".": ",", ",": "."}[last]
