"""Exchange rates. Only the user's own are ever used, and none is fetched."""

from collections import defaultdict
from collections.abc import Iterable
from decimal import Decimal
from pathlib import Path

from leadscrawl.config.comparing import CompareSettings
from leadscrawl.errors import InputError
from leadscrawl.files import read_table
from leadscrawl.matching.cells import Amounts, currency_of, data_rows, headings, mistake
from leadscrawl.records.base import money

Quote = tuple[str, str, Decimal]  # one unit of the first currency buys so much of the second

_FROM = ("base", "base currency", "from currency", "source")
_TO = ("to currency", "quote", "quote currency", "target", "code")


class Rates:
    def __init__(self, quotes: Iterable[Quote] = ()) -> None:
        self._quoted: dict[str, dict[str, Decimal]] = defaultdict(dict)
        for base, other, rate in quotes:
            self._quoted[base][other] = rate
        for base, others in list(self._quoted.items()):
            for other, rate in list(others.items()):
                self._quoted[other].setdefault(base, 1 / rate)

    def rate(self, source: str, target: str) -> Decimal | None:
        """As quoted, or else through one currency that both are quoted against."""
        if source == target:
            return Decimal(1)
        first = self._quoted.get(source, {})
        crossed = (
            rate * self._quoted[via][target]
            for via, rate in first.items()
            if target in self._quoted[via]
        )
        return first.get(target) or next(crossed, None)

    def convert(
        self, amount: Decimal | None, source: str | None, target: str | None
    ) -> Decimal | None:
        """To two places. None where the amount, a currency or the rate is unknown."""
        if amount is None or not source or not target or not (rate := self.rate(source, target)):
            return None
        return amount if source == target else money(round(amount * rate, 2))


def load_rates(settings: CompareSettings) -> Rates:
    """Rates in the project file go before those in the file that it names."""
    base = settings.currency
    filed = _read(Path(settings.rates_file).expanduser(), base) if settings.rates_file else []
    return Rates([*filed, *((str(base), other, rate) for other, rate in settings.rates.items())])


def _read(path: Path, usual_base: str | None) -> list[Quote]:
    columns = {"from": _FROM, "to": (*_TO, *headings("currency")), "rate": headings("rate")}
    rows = data_rows(read_table(path, columns, required=["to", "rate"]))
    amounts = Amounts(path, rows, "rate", usual_point=".")  # rates often have three places
    quotes: dict[tuple[str, str], Decimal] = {}
    for row in rows:
        if (rate := amounts.value(row)) is None:
            continue
        if not (base := row.cells.get("from", usual_base)) or "to" not in row.cells:
            raise mistake(
                path, row, "a rate needs two currencies. Give the columns 'from' and 'to'."
            )
        pair = currency_of(path, row, base), currency_of(path, row, row.cells["to"])
        if not Decimal("1e-9") < rate < Decimal("1e9"):
            raise mistake(path, row, f"{rate} is no exchange rate. Correct it, or leave it out.")
        if quotes.setdefault(pair, rate) != rate:
            raise mistake(path, row, f"a second rate from {' to '.join(pair)}. Keep only one.")
    if not quotes:
        raise InputError(f"{path} has no rate. Add rows such as: EUR,USD,1.08")
    return [(*pair, rate) for pair, rate in quotes.items()]
