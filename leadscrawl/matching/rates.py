"""Exchange rates, each of its own day. Only those that the user gave or fetched are ever used."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from datetime import date, datetime, timedelta
from decimal import Decimal
from pathlib import Path

from leadscrawl.clock import now
from leadscrawl.config.comparing import CompareSettings
from leadscrawl.files import read_bytes
from leadscrawl.matching.rate_files import Quote, read_rates
from leadscrawl.records.base import money
from leadscrawl.records.catalogue import DayRates
from leadscrawl.records.offers import ListedProduct
from leadscrawl.store.interface import Store
from leadscrawl.store.query import Between, Metric

# Rates from long before the first crawl convert nothing, and the ECB's go back to 1999.
_BEFORE_HISTORY = timedelta(days=400)


@dataclass(frozen=True, slots=True)
class Rate:
    value: Decimal
    day: date | None  # None for one that holds on all days


class Rates:
    """A day without a rate takes the last one before it, or else the first one there is."""

    def __init__(self, *sources: Iterable[Quote]) -> None:
        """For each pair of currencies, the first source that has it is used."""
        self._quoted: dict[str, dict[str, Mapping[date, Decimal]]] = defaultdict(dict)
        for source in sources:
            own: dict[tuple[str, str], dict[date, Decimal]] = defaultdict(dict)
            for quote in source:
                own[quote.base, quote.other][quote.day or date.min] = quote.rate
                own[quote.other, quote.base].setdefault(quote.day or date.min, 1 / quote.rate)
            for (base, other), by_day in own.items():
                self._quoted[base].setdefault(other, by_day)
        self._days: dict[tuple[str, str], list[date]] = {}

    def rate(self, source: str, target: str, at: datetime | None = None) -> Rate | None:
        """As quoted, or else through one currency that both are quoted against."""
        if source == target:
            return Rate(Decimal(1), None)
        day, first = (at or now()).date(), self._quoted.get(source, {})
        if target in first:
            return self._on(source, target, day)
        for via in (via for via in first if target in self._quoted[via]):
            one, other = self._on(source, via, day), self._on(via, target, day)
            return Rate(
                one.value * other.value, min(filter(None, (one.day, other.day)), default=None)
            )
        return None

    def convert(
        self,
        amount: Decimal | None,
        source: str | None,
        target: str | None,
        at: datetime | None = None,
    ) -> Decimal | None:
        """To two places, at that day's rate. None where the amount or the rate is unknown."""
        if (
            amount is None
            or not source
            or not target
            or not (rate := self.rate(source, target, at))
        ):
            return None
        return amount if source == target else money(round(amount * rate.value, 2))

    def _on(self, source: str, target: str, day: date) -> Rate:
        by_day = self._quoted[source][target]
        if (source, target) not in self._days:
            self._days[source, target] = sorted(by_day)
        days = self._days[source, target]
        found = days[max(bisect_right(days, day) - 1, 0)]
        return Rate(by_day[found], None if found == date.min else found)


def load_rates(store: Store, settings: CompareSettings) -> Rates:
    """The project's own rates go first, then those of the file it names, then the stored."""
    return Rates(*own_rates(settings), _stored(store))


def own_rates(settings: CompareSettings) -> tuple[list[Quote], list[Quote]]:
    """Those in the project file, and those in the file that it names."""
    fixed = [
        Quote(None, str(settings.currency), code, rate) for code, rate in settings.rates.items()
    ]
    filed = []
    if settings.rates_file:
        path = Path(settings.rates_file).expanduser()
        filed = read_rates(str(path), read_bytes(path), settings)
    return fixed, filed


def _stored(store: Store) -> list[Quote]:
    if not (newest := store.first(DayRates, order=["-day"])):
        return []
    (first,) = store.aggregate(ListedProduct, [], [], {"seen": Metric("min", "first_seen")})
    start = min(first["seen"] or newest.day, newest.day) - _BEFORE_HISTORY
    return [
        Quote(record.day.date(), record.base, code, Decimal(rate))
        for record in store.scan(DayRates, [Between("day", start)], order=["day"])
        for code, rate in record.rates.items()
    ]
