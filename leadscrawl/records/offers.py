"""Offers over time: the products that shops list, and their changes."""

from dataclasses import dataclass, field
from datetime import datetime
from decimal import Decimal
from typing import Literal

from leadscrawl.records.base import Json, Record
from leadscrawl.records.readings import Availability

ChangeKind = Literal[
    "appeared", "disappeared", "reappeared", "price_changed", "sold_out", "restocked"
]
HoldCause = Literal["vanished", "currency", "flood"]


@dataclass(slots=True, kw_only=True)
class ListedProduct(Record):
    """A product as one shop lists it now. Its id is the `product` of its offers."""

    table = "products"
    indexes = (
        ("site", "country", "first_seen", "last_seen", "language"),
        ("url",),
        ("gtin",),
        ("match", "site", "name", "id"),
    )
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
    # Shared by the same product in other shops. A product without a match has one to itself.
    match: str | None = None
    addresses: list[str] = field(default_factory=list)  # as `url_key`s, the newest last
    misses: int = 0  # runs that found it gone since it was last seen
    # What the next offer is compared with. A page that lacks a value leaves it as it was.
    known_price: Decimal | None = None
    known_currency: str | None = None
    known_availability: Availability | None = None


@dataclass(slots=True, kw_only=True)
class Change(Record):
    table = "changes"
    indexes = (("site", "time"), ("time",), ("product", "time"), ("change", "time", "product"))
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
class PriceRange(Record):
    """The prices that an ended run saw in one hour, so that a report need not read its offers."""

    table = "price_ranges"
    indexes = (("run",),)

    run: str
    site: str
    time: datetime  # the hour's start
    country: str | None = None
    language: str | None = None
    currency: str | None = None
    lowest: Decimal
    highest: Decimal
    total: Decimal
    offers: int


@dataclass(slots=True, kw_only=True)
class Hold(Record):
    """Events that are kept back, because too much changed at once to be believed."""

    table = "holds"
    indexes = (("site",),)

    site: str
    cause: HoldCause
    run: str  # the one that opened it
    time: datetime
    products: int
    state: Literal["open", "cleared", "released"] = "open"


@dataclass(slots=True, kw_only=True)
class HistoryProgress(Record):
    """How far a site's history has been turned into changes. Its id is the site's name."""

    table = "ledgers"

    runs: Json = None  # id: a stamp of the run as it was digested
    covered_by: str | None = None  # the source of a run that reached all but the blind spots
    blind_spots: Json = None  # addresses that have failed ever since, as `url_key`s
    stale: bool = False  # a rebuild was begun, and must be finished
    releasing: bool = False  # the events that this rebuild adds are news


TABLES = (ListedProduct, Change, PriceRange, Hold, HistoryProgress)
