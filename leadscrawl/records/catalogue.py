"""The user's own products and exchange rates, and where those products stand in the shops."""

from dataclasses import dataclass, field
from datetime import datetime
from decimal import Decimal
from typing import Literal

from leadscrawl.records.base import Json, Record, Text
from leadscrawl.records.matches import MatchMethod


@dataclass(slots=True, kw_only=True)
class CatalogueProduct(Record):
    """One of the user's own products. Its id comes from its SKU, or else its GTIN or name."""

    table = "catalogue"

    key: str  # what the user calls it: its SKU, or else its GTIN, part number or name
    place: int  # in the file
    name: str
    variant: str | None = None  # its size and colour, where they have columns of their own
    brand: str | None = None
    sku: str | None = None
    gtin: str | None = None
    mpn: str | None = None
    urls: list[str] = field(default_factory=list)  # of listings that the user knows to be it
    references: Json = None  # kind, amount, currency and country of each reference price
    own: Json = None  # heading: text, for each of the file's other columns


@dataclass(slots=True, kw_only=True)
class CatalogueImport(Record):
    """How the stored catalogue was read. There is one, with the id "catalogue"."""

    table = "catalogue_imports"

    file: str
    time: datetime
    columns: Json = None  # heading: what it was taken for, or null where it is only kept
    remarks: Json = None
    project_digest: str | None = None  # of the project's own file, when it was last imported


@dataclass(slots=True, kw_only=True)
class CatalogueMatch(Record):
    """A shop's listing that is, or may be, a product of the catalogue."""

    table = "catalogue_matches"
    indexes = (("site",), ("row",), ("product",))

    row: str  # a `CatalogueProduct`
    product: str
    site: str
    variants: list[str] = field(default_factory=list)  # of the listing; none stands for all
    state: Literal["automatic", "suggested", "confirmed"]
    method: MatchMethod
    score: float = 1.0  # the probability
    reason: Text = ""


@dataclass(slots=True, kw_only=True)
class DayRates(Record):
    """What one unit of a currency bought of others on one day."""

    table = "exchange_rates"
    indexes = (("day",),)

    day: datetime
    base: str
    rates: Json  # currency: rate, as a decimal string


@dataclass(slots=True, kw_only=True)
class Position(Record):
    """Where one of the catalogue's products stands, by the latest crawl. It has that one's id."""

    table = "positions"

    time: datetime  # when it was worked out
    key: str
    name: str
    brand: str | None = None
    sku: str | None = None
    gtin: str | None = None
    own: list[str] = field(default_factory=list)  # the user's other columns, as "heading=text"
    # All amounts but `shop_price` are in `currency`. The gap is negative for an undercut.
    reference: Decimal | None = None
    price: Decimal | None = None  # the cheapest that is believed, fresh and not sold out
    currency: str | None = None
    gap: Decimal | None = None
    gap_percent: float | None = None
    site: str | None = None
    country: str | None = None
    seller: str | None = None
    variant: str | None = None
    shop_price: Decimal | None = None
    shop_currency: str | None = None
    price_seen_at: datetime | None = None
    shops_listing: int = 0
    shops_in_stock: int = 0
    shops_below: int = 0
    below_since: datetime | None = None  # the start of the longest undercut that still holds
    last_week: Decimal | None = None  # the cheapest price of seven days before
    week_change: Decimal | None = None
    week_change_percent: float | None = None
    url: str | None = None
    product: str | None = None
    snapshot: str | None = None


@dataclass(slots=True, kw_only=True)
class ShopPosition(Record):
    """How one shop treats the catalogue, by the latest crawl. Its id is the site's name."""

    table = "shop_positions"

    time: datetime
    site: str
    products: int = 0  # in the catalogue: what the percentages are shares of
    listed: int = 0
    listed_percent: float = 0.0
    in_stock: int = 0
    in_stock_percent: float = 0.0
    below: int = 0
    below_percent: float = 0.0
    price_index: float | None = None  # geometric mean of price over reference; 100 is level
    stale: int = 0  # listed products without a fresh price
    last_seen: datetime | None = None


TABLES = (CatalogueProduct, CatalogueImport, CatalogueMatch, DayRates, Position, ShopPosition)
