"""Which products of different shops are the same."""

from dataclasses import dataclass, field
from datetime import datetime
from decimal import Decimal
from typing import Literal

from leadscrawl.records.base import Json, Record, Text

MatchMethod = Literal["gtin", "part_number", "name", "user", "address", "other_shop"]


@dataclass(slots=True, kw_only=True)
class MatchEntry(Record):
    """A listed product in the index that matching searches. It has the product's id."""

    table = "match_entries"
    indexes = (("site",), ("match",))

    site: str
    match: str
    version: int  # of the method
    gone: bool = False
    name: str | None = None
    brand: str | None = None
    sku: str | None = None
    mpn: str | None = None
    gtin: str | None = None
    condition: str | None = None
    country: str | None = None
    url: str | None = None
    variants: list[str] = field(default_factory=list)  # their labels, if it has several
    variant_codes: list[str] = field(default_factory=list)  # "gtin=...", "mpn=..." and "sku=..."
    # As they were when it was indexed. A change in these alone does not match it again.
    labels: list[str] = field(default_factory=list)
    price: Decimal | None = None
    currency: str | None = None


@dataclass(slots=True, kw_only=True)
class ShopWords(Record):
    """How common the words of one shop's product names are. Its id is the site's name."""

    table = "shop_words"

    names: int
    counts: Json  # word: the number of names that have it, for all but the rare ones
    settled: bool = True  # False while the shop's listings may be newer than its catalogue matches


@dataclass(slots=True, kw_only=True)
class MatchKey(Record):
    """One key under which a product is found: its GTIN, a part number or words of its name."""

    table = "match_keys"
    indexes = (("key",), ("product",))

    key: str
    product: str
    site: str


@dataclass(slots=True, kw_only=True)
class Pair(Record):
    """Two shops' products that the matcher finds to be, or perhaps to be, the same."""

    table = "pairs"
    indexes = (("one",), ("other",), ("state",))

    one: str
    other: str
    # The last two are those of a format 1 store, and stand beside the verdicts made of them.
    state: Literal["automatic", "suggested", "confirmed", "rejected"]
    method: MatchMethod
    score: float = 1.0  # the probability
    reason: Text = ""


@dataclass(slots=True, kw_only=True)
class MatchVerdict(Record):
    """The user's word on whether two products are the same. Only the user removes it."""

    table = "match_verdicts"
    indexes = (("one",), ("other",))

    one: str  # a listed product, or a product of the catalogue
    other: str  # a listed product
    same: bool
    time: datetime | None = None  # unknown for those of a format 1 store
    catalogue: bool = False  # whether `one` is of the catalogue
    variant: str | None = None  # of `other`, if the word is on one alone
    # By these a listing is found again, if it was removed and crawled anew under another id.
    one_url: str | None = None
    other_url: str | None = None


TABLES = (MatchEntry, ShopWords, MatchKey, Pair, MatchVerdict)
