"""What was fetched, and when. Everything else can be read again from these."""

from dataclasses import dataclass, field
from datetime import datetime
from typing import Literal

from leadscrawl.records.base import Json, Record, Text

RunOutcome = Literal["running", "finished", "cut_short", "interrupted", "failed"]
RunGoal = Literal["shop", "products", "pages"]  # the whole site, the user's products, listed pages


@dataclass(frozen=True, slots=True, kw_only=True)
class Capture:
    """One answer of a server, in memory: from a crawl, a WARC file or a stored snapshot."""

    url: str  # after redirects
    status: int = 200  # 0: no answer, and `problem` says why
    headers: dict[str, str] = field(default_factory=dict)  # names in lower case
    body: bytes = b""
    fetched_at: datetime | None = None
    requested_url: str | None = None  # set when it redirected to `url`
    depth: int = 0
    rendered: bool = False  # the body is the browser's DOM
    layout: str | None = None  # bounding boxes as JSON, for the Labeller
    problem: str | None = None

    @property
    def is_html(self) -> bool:
        declared = self.headers.get("content-type", "").lower()
        if declared and not declared.startswith(("text/plain", "application/octet-stream")):
            return "html" in declared
        start = self.body[:2048].replace(b"\0", b"").lower()
        return any(tag in start for tag in (b"<html", b"<!doctype html", b"<body", b"<head"))


@dataclass(slots=True, kw_only=True)
class Body(Record):
    """Stored once per content hash, which is its id: whole, or as its difference from a base."""

    table = "bodies"
    indexes = (("fetched_at", "id"), ("base",), ("only_base",))

    fetched_at: datetime | None = None  # when it was last stored; None for boxes, which stay
    base: str | None = None  # the body that is zstd's dictionary for this one
    only_base: bool = False  # it was pruned, and stays only while others are built on it
    data: bytes  # compressed with zstd
    size: int  # before compression


@dataclass(slots=True, kw_only=True)
class Snapshot(Record):
    """One request and its answer. A 304 points at the body that it confirmed."""

    table = "snapshots"
    indexes = (
        ("site", "fetched_at"),
        ("url", "fetched_at"),
        ("run",),
        ("body", "fetched_at"),
        ("site", "layout"),
    )

    site: str
    url: str
    run: str
    fetched_at: datetime
    status: int
    headers: Json = None
    body: str | None = None
    layout: str | None = None  # the id of a body that holds the bounding boxes
    requested_url: str | None = None
    depth: int = 0
    rendered: bool = False
    problem: Text | None = None


@dataclass(slots=True, kw_only=True)
class Run(Record):
    """One crawl of one site, or one day of it in an imported archive."""

    table = "runs"
    indexes = (("site", "started_at"),)

    site: str
    started_at: datetime
    finished_at: datetime | None = None
    source: Literal["crawl", "import"] = "crawl"
    goal: RunGoal = "shop"
    number: int | None = None  # a crawl's place among its site's crawls, whatever the clock said
    every: float | None = None  # seconds between the site's scheduled crawls, at that time
    outcome: RunOutcome = "running"
    reason: Text | None = None  # why it was cut short or failed
    reached_goal: bool | None = None  # all of the user's products were sought to the end
    country: str | None = None
    model: int | None = None
    pages: int = 0  # answers with status 200 or 304
    products: int = 0
    articles: int = 0
    blocked: int = 0
    gone: int = 0
    errors: int = 0  # no answer, a 5xx, or a page that could not be read
    fit: float | None = None  # the share of product and article pages that a template fits
    recognised: float | None = None  # the share of known products' pages that read as such
    name_rate: float | None = None  # fill rates, as shares of the products
    price_rate: float | None = None
    currency_rate: float | None = None
    availability_rate: float | None = None
    sku_rate: float | None = None
    gtin_rate: float | None = None
    brand_rate: float | None = None


TABLES = (Body, Snapshot, Run)
