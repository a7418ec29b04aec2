"""Amounts and currencies in the cells of a user's table. An ambiguous one is never guessed."""

import re
from collections.abc import Iterable
from decimal import Decimal

from leadscrawl.errors import InputError
from leadscrawl.files import Cell
from leadscrawl.shops.money.marks import marks
from leadscrawl.shops.money.numbers import normal
from leadscrawl.text import fold

_NOTHING = ("", "-", "–", "—", "n/a", "#n/a", "na", "null", "none", "nan")
_MARK = r"[^\d\-−(]{0,8}?"
_NUMBER = r"[.,]?\d(?:[\d.,' ]{0,30}\d)?(?:[eE][+-]?\d\d?)?"
_AMOUNT = re.compile(rf"({_MARK}) ?({_NUMBER})(?:[.,][-–]{{1,2}})? ?({_MARK})")
_GROUPED = re.compile(r"[1-9]\d{0,2}([.,' ])(?:\d\d\1)*\d{3}(?:\1\d{3})*")
_EITHER_WAY = re.compile(r"[1-9]\d{0,2}[.,]\d{3}")
_BRACKETED = re.compile(r"\[\$([^\]-]+)(?:-([\w-]+))?\]")
# Windows' numbers for the languages whose currency sign is shared, as in the format [$$-409].
_LOCALES = {
    0x409: "US", 0x540A: "US", 0x1009: "CA", 0xC0C: "CA", 0xC09: "AU", 0x1409: "NZ", 0x4809: "SG",
    0x80A: "MX", 0x2C0A: "AR", 0x340A: "CL", 0x240A: "CO", 0x41D: "SE", 0x406: "DK", 0x414: "NO",
    0x814: "NO", 0x40F: "IS", 0x411: "JP", 0x804: "CN",
}  # fmt: skip


class NoNumberError(InputError):
    """A cell holds something else than an amount, such as "TBD"."""


def is_blank(text: str) -> bool:
    """Whether a cell is empty, or says that it is."""
    return text.lower() in _NOTHING


def meanings(written: str) -> tuple[str, ...]:
    """The currencies that a code or a sign may stand for."""
    code = fold(written).upper().rstrip(".")
    known = (marks().meanings.get(mark) for mark in (written, written.rstrip("."), code))
    return next(filter(None, known), ())


def currency_of(written: str, *likely: str | None) -> str:
    """From a code or a sign. The first of `likely` that fits settles a sign that several share."""
    possible = meanings(written) or tuple(re.findall("^[A-Z]{3}$", written.upper()))
    if found := next((code for code in likely if code in possible), None):
        return found
    if len(possible) == 1 or written == "£":  # other pounds are written with a letter or two
        return "GBP" if written == "£" else possible[0]
    raise InputError(f"{written[:40]!r} names no one currency. Give its code, such as USD.")


def currency_in(country: str | None) -> str | None:
    """What a country pays in."""
    return marks().by_country.get((country or "").lower())


class Amounts:
    """One column. Whether 1,299 is above a thousand is told by how the other cells are written."""

    def __init__(self, cells: Iterable[Cell], usual_point: str | None = None) -> None:
        written = (_AMOUNT.fullmatch(_cleaned(cell)) for cell in cells if not cell.typed)
        points = {_point(found[2]) for found in written if found} - {None}
        self._point = points.pop() if len(points) == 1 else None if points else usual_point

    def read(self, cell: Cell) -> tuple[Decimal | None, str]:
        """The amount, and the currency sign or code beside it or in its format, if any.

        Raises NoNumberError for what is no amount, and InputError for an ambiguous one.
        """
        if is_blank(text := _cleaned(cell)):
            return None, ""
        found = _AMOUNT.fullmatch(text)
        written = [mark.strip() for mark in (found[1], found[3]) if mark] if found else []
        if not found or not all(map(meanings, written)) or "%" in cell.format:
            raise _no_number(cell)  # as "5k", "10%" or "#DIV/0!" is
        number = found[2]
        point = "." if cell.typed else _point(number)
        if not point and _EITHER_WAY.fullmatch(number) and not (point := self._point):
            raise InputError(
                f"'{number}' can be read in two ways. "
                f"Write {re.sub('[.,]', '', number)} or {number.replace(',', '.')}0."
            )
        whole, _, fraction = number.partition(point or "\0")
        if _GROUPED.fullmatch(whole):
            whole = re.sub(r"\D", "", whole)
        try:
            amount = Decimal(f"{whole}.{fraction}" if fraction else whole)
        except ArithmeticError:
            raise _no_number(cell) from None
        return amount, written[-1] if written else _mark_of_format(cell.format)


def _cleaned(cell: Cell) -> str:
    return " ".join(normal(cell.text).split()).removeprefix("'").removeprefix("+")


def _no_number(cell: Cell) -> NoNumberError:
    return NoNumberError(f"'{cell.text[:40]}' is no number above zero. Write it as 1299.00.")


def _mark_of_format(number_format: str) -> str:
    positive = number_format.partition(";")[0]
    if not (found := _BRACKETED.search(positive)):
        mark = re.sub(r'\[.*?\]|[_*].|General|[\\"#0?,\s()@-]|\.(?=[0#])', "", positive)
        return mark if meanings(mark) else ""
    locale = found[2] or ""
    is_number = re.fullmatch("[0-9A-Fa-f]+", locale)
    code = currency_in(_LOCALES.get(int(locale, 16) & 0xFFFF) if is_number else locale[-2:])
    return code if code and code in meanings(found[1].strip()) else found[1].strip()


def _point(number: str) -> str | None:
    """The decimal separator, if this number alone shows it."""
    separators: list[str] = re.findall("[.,]", number)
    if not separators or _EITHER_WAY.fullmatch(number):
        return None
    last = separators[-1]
    return last if separators.count(last) == 1 else {".": ",", ",": "."}[last]
