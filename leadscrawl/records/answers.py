"""What is derived from history: products' state, changes, matches, ranks and alerts."""

from dataclasses import dataclass, field
from datetime import datetime
from decimal import Decimal
from typing import Literal

from leadscrawl.records.base import Record, Text
from leadscrawl.records.readings import Availability

ChangeKind = Literal[
    "appeared", "disappeared", "reappeared", "price_changed", "sold_out", "restocked"
]


@dataclass(slots=True, kw_only=True)
class Listed(Record):
    """A product as one shop lists it now. Its id is the `product` of its offers."""

    table = "products"
    indexes = (("site",), ("url",), ("gtin",), ("match",))
    searchable = ("name", "brand", "sku", "gtin")

    site: str
    url: str
    first_seen: datetime
    last_seen: datetime
    country: str | None = None
    language: str | None = None
    name: str | None = None
    brand: str | None = None
    sku: str | None = None
    mpn: str | None = None
    gtin: str | None = None
    condition: str | None = None
    price: Decimal | None = None
    regular_price: Decimal | None = None
    currency: str | None = None
    availability: Availability | None = None
    gone: bool = False
    offer: str | None = None  # the newest
    match: str | None = None  # shared by the same product in other shops


@dataclass(slots=True, kw_only=True)
class Change(Record):
    table = "changes"
    indexes = (("site", "time"), ("time",), ("product", "time"))
    searchable = ("name", "brand")

    change: ChangeKind
    time: datetime
    site: str
    url: str
    product: str
    run: str
    snapshot: str | None = None
    country: str | None = None
    language: str | None = None
    name: str | None = None
    brand: str | None = None
    old_price: Decimal | None = None
    price: Decimal | None = None
    currency: str | None = None
    percent: float | None = None  # negative for a cut


@dataclass(slots=True, kw_only=True)
class Alert(Record):
    """A rule's finding, and its place in the outbox."""

    table = "alerts"
    indexes = (("time",),)

    rule: str
    time: datetime
    title: str
    message: Text = ""
    site: str | None = None
    url: str | None = None
    product: str | None = None
    keyword: str | None = None
    waiting_for: list[str] = field(default_factory=list)  # receivers that do not have it yet


TABLES = (Listed, Change, Alert)
