"""Dates as pages write them. Nothing is read from a clock: "yesterday" is no date."""

import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import UTC, date, datetime
from email.utils import parsedate_to_datetime
from functools import cache, lru_cache
from typing import NamedTuple

from leadscrawl import lexicons
from leadscrawl.text import fold

FIRST_YEAR, LAST_YEAR = 1980, 2098  # placeholders such as 0001, 1970 and 2099 lie outside
_BUDDHIST_ERA = 543
_LAST_CENTURY = 40  # "19/11/44" is 1944
_MAX_LENGTH = 400

_DAY = r"(?P<day>\d{1,2})(?!\d)(?: ?(?:st|nd|rd|th|er)\b|[o°]\b|°)?"
_NAME = r"(?P<name>[^\W\d_][^\s\d.,/|'’()-]{2,11})"
_YEAR = r"(?P<year>\d{4}|['’]\d\d)(?!\d)"
_START = r"(?<![\d:])"
_FORMS = tuple(
    re.compile(form)
    for form in (
        rf"{_START}(?P<year>\d{{4}}) ?[-/.年년] ?(?P<month>\d\d?) ?[-/.月월] ?{_DAY}[日일]?",
        rf"{_START}{_DAY}[ .,/-]{{0,3}}(?:of |de |d['’])?{_NAME}[ .,/-]{{0,3}}(?:del? )?{_YEAR}",
        rf"(?<![^\W\d]){_NAME}[ .,/-]{{0,3}}{_DAY}[ .,/-]{{1,3}}{_YEAR}",
        rf"{_START}(?P<year>\d{{4}})[ .,/-]{{1,2}}(?:m\. )?{_NAME}[ ./-]{{1,2}}{_DAY}(?!:)",
        r"(?<![\d.])(?P<first>\d\d?) ?(?P<mark>[-/.]) ?(?P<second>\d\d?) ?(?P=mark) ?"
        r"(?P<year>\d{4}|(?<! )\d\d)(?!\d|[./-]\d\d?(?![\d:]))",
        rf"{_START}(?P<month>\d\d?) ?月 ?{_DAY}[ ,]{{1,3}}{_YEAR}",
    )
)
_YEARLESS = (
    re.compile(rf"{_START}{_DAY}[ .]{{0,2}}(?:de )?{_NAME}"),
    re.compile(rf"{_NAME}[ .]{{0,2}}{_DAY}"),
)
_TWO_NUMBERS = re.compile(r"\d\D{0,20}\d\d")
_TIME = re.compile(r"[^\d]{0,9}?(\d\d?)[:h](\d\d)(?::\d\d)?(?!\d)(?: ?([ap])\.?m\b)?")
_ISO = re.compile(r"\d{4}-\d\d-\d\d[T ]\d\d:\d\d(?::\d\d)?(?:[.,]\d+)? ?(?:Z|[+-]\d\d(?::?\d\d)?)?")
_COMPACT = re.compile(r"((?:19|20)\d\d)(\d\d)(\d\d)(?:T?\d{4,6}.{0,6})?")
_RFC_822 = re.compile(r"\w{3}, \d\d? \w{3} \d{4} \d\d:\d\d")
_EPOCH = re.compile(r"(1\d{9})(?:\d{3})?")
_IN_URL = re.compile(r"[/_-]((?:19|20)\d\d)([/-]?)(\d\d)\2(\d\d)(?=[/_.-]|$)")
_MONTH_IN_URL = re.compile(r"/((?:19|20)\d\d)/(\d\d)/")


class Notation(NamedTuple):
    """How a page writes its dates."""

    language: str | None = None  # "listopad" is November in Polish and October in Croatian
    month_first: bool = False  # how to read 03/04/2025


class Written(NamedTuple):
    value: str  # ISO 8601
    before: str  # the folded text since the date before it, which may say "updated"
    month_first: bool | None = None  # the order that it proves, as 13/04/2025 does


def find_dates(text: str, notation: Notation) -> tuple[Written, ...]:
    """Every whole date in a short text."""
    text = text[:_MAX_LENGTH]
    return _dates_in(fold(text), notation) if _TWO_NUMBERS.search(text) else ()


@lru_cache(maxsize=256)  # a line is asked about more than once, and comments share their days
def _dates_in(folded: str, notation: Notation) -> tuple[Written, ...]:
    found, end = [], 0
    for match, day in sorted(_matches(folded, notation), key=lambda pair: pair[0].start()):
        if match.start() >= end:
            value = day.isoformat() + _time(folded, match.end())
            found.append(Written(value, folded[end : match.start()], _proven_order(match)))
            end = match.end()
    return tuple(found)


def parse_date(value: str, notation: Notation) -> str | None:
    """A value that is meant to be a date, such as an attribute's."""
    value = value.strip()[:_MAX_LENGTH]
    with suppress(ValueError):
        if iso := _ISO.match(value):
            text = iso[0][:11] + iso[0][11:].replace(" ", "")
            return _plausible(datetime.fromisoformat(text))
        if epoch := _EPOCH.fullmatch(value):
            return _plausible(datetime.fromtimestamp(int(epoch[1]), UTC))
        if _RFC_822.match(value):
            return _plausible(parsedate_to_datetime(value))
    if compact := _COMPACT.fullmatch(value):
        value = "-".join(compact.groups())
    return next((written.value for written in find_dates(value, notation)), None)


def date_in_url(path: str) -> str | None:
    days = (_day(int(m[1]), int(m[3]), int(m[4])) for m in _IN_URL.finditer(path))
    return next((day.isoformat() for day in days if day), None)


def completed_by_url(text: str, path: str, notation: Notation) -> str | None:
    """For "12 March" on a page under /2025/03/."""
    if period := _MONTH_IN_URL.search(path):
        year, month = int(period[1]), int(period[2])
        for form in _YEARLESS:
            for match in form.finditer(fold(text[:_MAX_LENGTH])):
                named = _month(match["name"], notation.language)
                if named == month and (day := _day(year, month, int(match["day"]))):
                    return day.isoformat()
    return None


def is_month(word: str) -> bool:
    """Whether the word names a month in any language that has a lexicon."""
    return fold(word) in _months(None)


def days_apart(one: str, other: str) -> int:
    """The calendar days between two ISO 8601 dates, whichever is first."""
    return abs((date.fromisoformat(one[:10]) - date.fromisoformat(other[:10])).days)


def _matches(folded: str, notation: Notation) -> Iterator[tuple[re.Match[str], date]]:
    for form in _FORMS:
        for match in form.finditer(folded):
            if day := _read(match, notation):
                yield match, day


def _read(match: re.Match[str], notation: Notation) -> date | None:
    parts = match.groupdict()
    year = int(parts["year"].lstrip("'’"))
    if year < 100:
        year += 1900 if year >= _LAST_CENTURY else 2000
    if "first" in parts:
        day, month = int(parts["first"]), int(parts["second"])
        proven = _proven_order(match)
        # Nobody who writes 03.04.2025 means March, but American themes do write 03.04.25.
        usual = notation.month_first and (parts["mark"] != "." or len(parts["year"]) == 2)
        if usual if proven is None else proven:
            day, month = month, day
        return _day(year, month, day)
    month = _month(parts["name"], notation.language) if "name" in parts else int(parts["month"])
    is_thai = "name" in parts and parts["name"] in _months("th")
    return _day(year - _BUDDHIST_ERA * (is_thai and year > LAST_YEAR), month, int(parts["day"]))


def _proven_order(match: re.Match[str]) -> bool | None:
    if "first" not in match.re.groupindex:
        return None
    first, second = int(match["first"]), int(match["second"])
    return None if max(first, second) <= 12 else second > 12


def _day(year: int, month: int, day: int) -> date | None:
    try:
        return date(year, month, day) if FIRST_YEAR <= year <= LAST_YEAR else None
    except ValueError:
        return None


def _time(folded: str, position: int) -> str:
    if not (match := _TIME.match(folded, position)):
        return ""
    hour, minute = int(match[1]), int(match[2])
    if match[3] and hour <= 12:
        hour = hour % 12 + 12 * (match[3] == "p")
    return f"T{hour:02}:{minute:02}" if hour < 24 and minute < 60 else ""


def _plausible(moment: datetime) -> str | None:
    return moment.isoformat(timespec="seconds") if FIRST_YEAR <= moment.year <= LAST_YEAR else None


def _month(name: str, language: str | None) -> int:
    """0 if the word names no month."""
    return _months(language).get(name) or _months(None).get(name, 0)


@cache
def _months(language: str | None) -> dict[str, int]:
    """Without a language, a name that two languages use for different months is left out."""
    names = lexicons.table("months", language)
    meanings: dict[str, set[int]] = {}
    for number, key in enumerate(lexicons.table("months", "en"), 1):
        for name in names.get(key, ()):
            meanings.setdefault(fold(name), set()).add(number)
    return {name: min(numbers) for name, numbers in meanings.items() if len(numbers) == 1}
