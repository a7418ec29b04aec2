"""What a crawl remembers of each address, and of its searches."""

from dataclasses import dataclass, field
from datetime import datetime

from leadscrawl.records.base import Record
from leadscrawl.records.readings import PageKind


@dataclass(slots=True, kw_only=True)
class KnownUrl(Record):
    """The newest state of an address, from which a crawl resumes and asks conditionally."""

    table = "known_urls"
    indexes = (("site", "kind"), ("redirects_to",), ("content",))

    site: str
    url: str
    snapshot: str
    run: str
    fetched_at: datetime
    status: int
    depth: int = 0
    kind: PageKind | None = None  # a block or a failure leaves the kind that it had
    was_product: bool = False  # at any time
    redirects_to: str | None = None
    content: str | None = None  # the newest snapshot that a 304 may confirm
    etag: str | None = None  # this and the next are not kept of a doubtful answer
    last_modified: str | None = None
    downloaded_at: datetime | None = None  # when it last came whole, rather than as a 304
    dead_since: datetime | None = None  # since when it has been gone, or has redirected
    links: str | None = None  # a digest of its links, to skip writing them again
    tiles: list[str] = field(default_factory=list)  # the products whose prices it lists


@dataclass(slots=True, kw_only=True)
class CatalogueSearch(Record):
    """The newest search of a shop for a product of the catalogue, by its codes and its name."""

    table = "catalogue_searches"
    indexes = (("site",),)

    site: str
    sought: str  # the product's `search_key`
    time: datetime


@dataclass(slots=True, kw_only=True)
class BrandRange(Record):
    """All that a shop listed of the watched brands, in the run whose id it has."""

    table = "brand_ranges"
    indexes = (("site", "sought", "time"),)

    site: str
    sought: str  # it changes with the brands
    time: datetime  # of the run's start
    products: list[str] = field(default_factory=list)  # as `url_key`s


TABLES = (KnownUrl, CatalogueSearch, BrandRange)
