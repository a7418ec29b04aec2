"""What a rule is shown, and what it answers."""

from dataclasses import dataclass, field
from datetime import datetime, timedelta
from decimal import Decimal
from functools import cached_property
from typing import Any

from leadscrawl.errors import InputError
from leadscrawl.matching.catalogue import Catalogue, open_catalogue
from leadscrawl.records.alerts import PendingAlertCheck
from leadscrawl.records.base import money
from leadscrawl.records.offers import Change
from leadscrawl.reports.scope import Scope
from leadscrawl.store.batches import scan_among
from leadscrawl.store.query import Between, Where

# Of a line's variants in a message. An alert's details have them all.
MAX_NAMED, MAX_LISTED = 12, 5
_TICK = timedelta(milliseconds=1)  # the stores' finest step


@dataclass(frozen=True)
class Occasion:
    """One crawl, or one release of held events, seen through a rule's filters.

    Only what it brought may set the rule off.
    """

    scope: Scope
    news: PendingAlertCheck
    time: datetime  # later records are not looked at, so history can be tried

    @cached_property
    def catalogue(self) -> Catalogue:
        """Raises `InputError` if there is none."""
        if catalogue := open_catalogue(self.scope.store, self.scope.config):
            return catalogue
        raise InputError(
            "It needs your own products. Set 'catalogue' under [compare], or run "
            "'leadscrawl catalogue import FILE'."
        )

    def changes(self, where: Where = ()) -> list[Change]:
        """The changes that it brought and that pass the filters, oldest first."""
        if not self.news.changes:
            return []
        where = [*self.scope.where(Change), *where]
        found = scan_among(self.scope.store, Change, "id", self.news.changes, where)
        return sorted(found, key=lambda change: (change.time, change.url, change.change))

    def last(self, span: timedelta) -> Between:
        """Holds if the field "time" lies in the span before the check."""
        return Between("time", self.time - span, self.time + _TICK)

    def during_news(self, name: str) -> Between:
        """Holds if that time field lies within the crawl."""
        return Between(name, self.news.start, self.news.end + _TICK)


@dataclass(frozen=True, slots=True, kw_only=True)
class RuleHit:
    """Something that a rule has found. It becomes an alert unless it was announced before."""

    subject: str  # a rule announces a subject once,
    quiet: timedelta | None = None  # or once in this time
    title: str
    lines: list[str] = field(default_factory=list)
    site: str | None = None
    sites: list[str] = field(default_factory=list)  # if it is about several
    url: str | None = None
    product: str | None = None
    keyword: str | None = None
    details: dict[str, Any] = field(default_factory=dict)


def offer_name(name: str, variant: str | None) -> str:
    """As "Fell Boot (42)"."""
    return f"{name} ({variant})" if variant else name


def shop_name(site: str, seller: str | None) -> str:
    """As "market.example, sold by Kit Cellar"."""
    return f"{site}, sold by {seller}" if seller else site


def shortened(texts: list[str], most: int) -> list[str]:
    """At most so many, of which the last counts the rest."""
    if len(texts) <= most:
        return texts
    return [*texts[: most - 1], f"and {len(texts) - most + 1} more"]


def percent_below(old: Decimal, new: Decimal) -> float:
    """Negative if the new amount is higher."""
    return round(float((old - new) / old * 100), 4)


def amount(price: Decimal | None, currency: str | None) -> str:
    """As "12.50 EUR"."""
    return f"{money(price)} {currency or ''}".strip() if price else "no price"


def movement(old: Decimal | None, new: Decimal | None, currency: str | None) -> str:
    """As "from 10.00 to 8.00 EUR (-20.0%)"."""
    percent = f" ({(new - old) / old:+.1%})" if old and new else ""
    return f"from {amount(old, None)} to {amount(new, currency)}{percent}"
