"""Read exchange rates from the user's tables and the ECB's files, and keep them in the store."""

import io
import re
import zipfile
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from datetime import UTC, date, datetime, time
from decimal import Decimal
from http.client import HTTPException
from typing import NamedTuple
from urllib.request import Request, urlopen

from leadscrawl import __version__, lexicons
from leadscrawl.clock import now
from leadscrawl.config.comparing import CompareSettings
from leadscrawl.errors import InputError, LimitError
from leadscrawl.files import MAX_FILE_BYTES, Cell
from leadscrawl.matching.cells import Amounts, currency_of, meanings
from leadscrawl.matching.tables import Line, Table, is_xml, parse_xml, read_tables
from leadscrawl.records.catalogue import DayRates
from leadscrawl.store.batches import scan_among
from leadscrawl.store.interface import Store
from leadscrawl.text import squash

ECB_RECENT = "https://www.ecb.europa.eu/stats/eurofxref/eurofxref-hist-90d.xml"
ECB_ALL = "https://www.ecb.europa.eu/stats/eurofxref/eurofxref-hist.xml"
TIMEOUT_SECONDS = 60

_HEADINGS = {
    "from": ("from", "base", "base currency", "from currency", "source", "currency denom"),
    "to": ("to", "to currency", "quote", "quote currency", "target", "code", "currency"),
    "rate": ("rate", "obs value"),
    "day": ("date", "day", "datum", "fecha", "data", "valid from", "as of", "time period"),
    "per": (
        "amount",
        "unit",
        "units",
        "per",
        "nominal",
        "quantity",
        "menge",
        "einheit",
        "množství",
    ),
}
_DAY_FORMATS = (
    *("%Y-%m-%d", "%Y/%m/%d", "%Y%m%d", "%d.%m.%Y"),
    *("%d %B %Y", "%d %b %Y", "%d-%b-%Y", "%B %d, %Y", "%b %d, %Y"),
)


class Quote(NamedTuple):
    """One unit of `base` buys `rate` of `other`."""

    day: date | None  # None where the file gives none
    base: str
    other: str
    rate: Decimal


def read_rates(name: str, data: bytes, settings: CompareSettings) -> list[Quote]:
    """From the ECB's XML, CSV or ZIP, or a table with a row for each rate or for each day."""
    data = _unzipped(name, data)
    quotes: dict[tuple[date | None, str, str], Quote] = {}
    for table in [_ecb_xml(name, data)] if is_xml(data) else read_tables(name, data, _known)[0]:
        reader = _RateReader(name, table, settings.currency)
        for line in table.lines:
            try:
                for quote in reader.quotes(line):
                    if quotes.setdefault(quote[:3], quote) != quote:
                        pair = f"{quote.base} to {quote.other}"
                        raise InputError(
                            f"a second rate from {pair}. Keep one, or add their dates."
                        )
            except InputError as error:
                raise InputError(f"{name}, {line.place}: {error}") from None
    if not quotes:
        raise InputError(f"{name} has no rate. Add rows such as: EUR,USD,1.08")
    return list(quotes.values())


def import_rates(store: Store, name: str, data: bytes, settings: CompareSettings) -> int:
    """Add a file's rates to the stored ones, and count its days. An undated rate is today's."""
    days: dict[tuple[date, str], dict[str, str]] = defaultdict(dict)
    for quote in read_rates(name, data, settings):
        days[quote.day or now().date(), quote.base][quote.other] = str(quote.rate)
    records = [
        DayRates(id=f"{day} {base}", day=datetime.combine(day, time(), UTC), base=base, rates=rates)
        for (day, base), rates in days.items()
    ]
    known = {
        old.id: old.rates for old in scan_among(store, DayRates, "id", (r.id for r in records))
    }
    for record in records:
        record.rates = known.get(record.id, {}) | record.rates
    store.put(records)
    return len({day for day, _ in days})


def download(url: str) -> bytes:
    """A file of rates from an http(s) address. Raises InputError if it cannot be had."""
    if not re.match("https?://", url):
        raise InputError(f"'{url}' is no http(s) address. For a file, use 'rates import'.")
    try:
        request = Request(url, headers={"User-Agent": f"leadscrawl/{__version__}"})
        with urlopen(request, timeout=TIMEOUT_SECONDS) as answer:
            data: bytes = answer.read(MAX_FILE_BYTES + 1)
    except (OSError, HTTPException, ValueError) as error:
        raise InputError(
            f"{url} could not be fetched ({error}). Try again, or download it in a browser "
            "and use 'leadscrawl rates import FILE'."
        ) from error
    if len(data) > MAX_FILE_BYTES:
        raise LimitError(f"{url} is larger than {MAX_FILE_BYTES // 2**20} MiB. Check the address.")
    return data


class _RateReader:
    def __init__(self, name: str, table: Table, usual_base: str | None) -> None:
        self._roles = _roles(table.headings)
        self._base, self._wide = usual_base, _currencies(table.headings)
        if "rate" in self._roles and "to" in self._roles:
            self._wide = []
        elif not (self._wide and "day" in self._roles):
            raise InputError(
                f"{name} has no header row with 'to' and 'rate', nor with 'date' and currencies. "
                "Add one above the rows."
            )
        elif "EUR" not in map(str.upper, self._wide):
            self._base = "EUR"  # as in the ECB's files
        rated = self._wide or [self._roles["rate"]]
        cells = (line.cells[h] for line in table.lines for h in rated if h in line.cells)
        self._amounts = Amounts(cells, usual_point=".")  # rates often have three places
        self._slashed = _slashed_format([line.text(self._roles.get("day")) for line in table.lines])

    def quotes(self, line: Line) -> Iterator[Quote]:
        per = self._roles.get("per")
        # Central banks that quote for 100 units mean the foreign currency, and tables ours.
        if per and per in line.cells and self._amounts.read(line.cells[per])[0] != 1:
            raise InputError(
                f"the column '{per}' gives a rate for {line.text(per)} units, and does not say "
                "of which currency. Give what one unit buys, in columns 'from', 'to' and 'rate'."
            )
        for heading in self._wide or [self._roles["rate"]]:
            if (rate := self._amounts.read(line.cells.get(heading, Cell("")))[0]) is None:
                continue
            base = line.text(self._roles["from"]) if "from" in self._roles else self._base
            other = heading if self._wide else line.text(self._roles["to"])
            if not base or not other:
                raise InputError("a rate needs two currencies. Give the columns 'from' and 'to'.")
            if not Decimal("1e-9") < rate < Decimal("1e9"):
                raise InputError(f"{rate} is no exchange rate. Correct it, or leave it out.")
            day = self._day(line.text(self._roles.get("day")))
            yield Quote(day, currency_of(base), currency_of(other), rate)

    def _day(self, text: str) -> date | None:
        if not text:
            return None
        for form in (*_DAY_FORMATS, *self._slashed):
            with suppress(ValueError):
                day = re.sub(r"[T ]\d\d?:\d\d.*", "", text)
                return datetime.strptime(day, form).replace(tzinfo=UTC).date()
        raise InputError(f"'{text[:40]}' is no day, or could be two. Write it as 2025-03-31.")


def _slashed_format(days: Sequence[str]) -> list[str]:
    """01/02/2025 is read only if another day of the column shows which number is the month."""
    parts = [found for day in days if (found := re.match(r"(\d\d?)([/-])(\d\d?)\2\d{4}", day))]
    forms = {"%d{0}%m{0}%Y".format(p[2]) for p in parts if int(p[1]) > 12}
    forms |= {"%m{0}%d{0}%Y".format(p[2]) for p in parts if int(p[3]) > 12}
    return list(forms) if len(forms) == 1 else []


def _roles(headings: Sequence[str]) -> dict[str, str]:
    found = {squash(re.split(r"[(\[]", heading)[0]): heading for heading in reversed(headings)}
    more = {
        "to": lexicons.phrases("table_headings.currency"),
        "rate": lexicons.phrases("table_headings.rate"),
    }
    roles: dict[str, str] = {}
    for role, names in _HEADINGS.items():
        for key in map(squash, (*names, *more.get(role, ()))):
            if key in found:
                roles.setdefault(role, found[key])
    return roles


def _currencies(headings: Sequence[str]) -> list[str]:
    """The ECB's history also has currencies that are no more."""
    codes = (heading for heading in headings if re.fullmatch("[A-Za-z]{3}", heading))
    return [code for code in codes if meanings(code) or (code.isupper() and not _roles([code]))]


def _known(row: Sequence[str]) -> int:
    roles = _roles(row)
    return len(roles) + ("day" in roles and len(_currencies(row)))


def _ecb_xml(name: str, data: bytes) -> Table:
    lines = [
        Line(
            f"line {day.sourceline}",
            {"date": Cell(day.get("time", ""))}
            | {
                one.get("currency", ""): Cell(one.get("rate", ""))
                for one in day.iterchildren("{*}Cube")
            },
        )
        for day in parse_xml(name, data).iter("{*}Cube")
        if day.get("time")
    ]
    if not lines:
        raise InputError(f"{name} is not one of the ECB's files of rates. Check its address.")
    return Table(None, list(dict.fromkeys(h for line in lines for h in line.cells)), lines)


def _unzipped(name: str, data: bytes) -> bytes:
    """The ECB hands out its CSV in an archive."""
    with suppress(zipfile.BadZipFile), zipfile.ZipFile(io.BytesIO(data)) as archive:
        if len(members := archive.infolist()) == 1:
            if members[0].file_size > MAX_FILE_BYTES:
                raise LimitError(
                    f"{name} unpacks to more than {MAX_FILE_BYTES // 2**20} MiB. Split it."
                )
            return archive.read(members[0])
    return data
