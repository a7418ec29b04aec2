"""Offers over time: the products that shops list, and their changes."""

from dataclasses import dataclass, field
from datetime import datetime
from decimal import Decimal
from typing import Literal

from leadscrawl.records.base import Json, Record, Text
from leadscrawl.records.readings import Availability, OfferSource

ChangeKind = Literal[
    "appeared", "disappeared", "reappeared", "price_changed", "sold_out", "restocked"
]
HoldState = Literal["open", "cleared", "confirmed", "released", "dismissed"]


@dataclass(slots=True, kw_only=True)
class ListedProduct(Record):
    """A product as one shop lists it in one market, with the values of its main offer.

    Its id is the `product` of its offers.
    """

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
    offer: str | None = None  # the newest `Offer`
    snapshot: str | None = None  # that showed the price
    price_seen_at: datetime | None = None
    stale_at: datetime | None = None  # from then on, the price is no longer today's
    doubt: str | None = None  # the check that holds a newer price or stock, or its absence
    variants: int = 0  # how many it is offered in; 0 if it has none
    sellers: int = 0  # besides the shop itself
    source: OfferSource = "page"  # the best that has shown it
    has_page: bool = True
    picture: str | None = None  # its image's file name
    canonical: str | None = None  # without the host
    # Shared by the same product in other shops. A product without a match has one to itself.
    match: str | None = None
    addresses: list[str] = field(default_factory=list)  # without the host; its own one last
    misses: int = 0  # runs that found it gone since it was last seen
    missing_since: datetime | None = None
    held: Json = None  # the `HeldClaim` that it has gone


@dataclass(slots=True, kw_only=True)
class CurrentOffer(Record):
    """The newest believed state of one variant from one seller. Its id is its offers' `key`."""

    table = "current_offers"
    indexes = (("product",), ("site",), ("gtin",))

    product: str
    site: str
    url: str
    first_seen: datetime
    last_seen: datetime
    variant: str | None = None
    seller: str | None = None
    main: bool = True
    country: str | None = None
    language: str | None = None
    name: str | None = None  # the product's
    brand: str | None = None
    sku: str | None = None
    mpn: str | None = None
    gtin: str | None = None
    condition: str | None = None
    price: Decimal | None = None  # while a newer one is doubted, the last that was believed
    regular_price: Decimal | None = None
    currency: str | None = None
    availability: Availability | None = None
    gone: bool = False
    offer: str | None = None  # the newest `Offer`
    snapshot: str | None = None  # that showed the price
    price_seen_at: datetime | None = None
    stale_at: datetime | None = None
    doubt: str | None = None
    doubted_price: Decimal | None = None
    memory: Json = None  # what the next observation is compared with: `offers.tracking.Memory`


@dataclass(slots=True, kw_only=True)
class Change(Record):
    """An event of one offer or, without a `key`, of a whole product."""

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
    key: str | None = None
    variant: str | None = None
    seller: str | None = None
    main: bool = True  # of the product's main offer, or of the whole product
    offers: int = 1  # the like changes of its product that its line stands for; 0 if another does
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
    """What one check began to doubt in one run, and how that was settled.

    A later crawl `cleared` it by showing something else, or `confirmed` it. A user `released`
    or `dismissed` it.
    """

    table = "holds"
    indexes = (("site",),)

    site: str
    cause: str  # the check's name
    run: str  # the one that opened it
    time: datetime
    products: int
    state: HoldState = "open"
    reason: Text = ""
    widespread: bool = True  # it affects so much of the shop that the crawl counts as collapsed
    examples: list[str] = field(default_factory=list)  # the snapshots of a few of its products
    decided_at: datetime | None = None  # by a user


@dataclass(slots=True, kw_only=True)
class HistoryProgress(Record):
    """How far a site's history has been turned into changes. Its id is the site's name."""

    table = "ledgers"

    runs: Json = None  # id: a stamp of the run as it was digested
    covered_by: str | None = None  # the source of a run that reached all but the blind spots
    blind_spots: Json = None  # addresses that have failed ever since
    stale: bool = False  # a rebuild was begun, and must be finished
    releasing: bool = False  # the events that this rebuild adds are news
    method: int = 1  # the version of the derivation; another one starts again
    shifts: Json = None  # run: the seconds by which its clock is taken to have been wrong
    trust: Json = None  # source: how often it lately agreed and disagreed with product pages


TABLES = (ListedProduct, CurrentOffer, Change, PriceRange, Hold, HistoryProgress)
