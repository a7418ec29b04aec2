"""Which products of different shops are the same."""

from dataclasses import dataclass
from typing import Literal

from leadscrawl.records.base import Record

PairState = Literal["automatic", "suggested", "confirmed", "rejected"]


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
    """Two shops' products that are, may be, or are not the same."""

    table = "pairs"
    indexes = (("one",), ("other",), ("state",))

    one: str
    other: str
    state: PairState
    method: Literal["gtin", "part_number", "name", "user"]
    score: float = 1.0


TABLES = (MatchEntry, MatchKey, Pair)
