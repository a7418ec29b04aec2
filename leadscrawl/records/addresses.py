"""What a crawl remembers of each address."""

from dataclasses import dataclass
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
    was_product: bool = False  # so that a product that has gone is still asked for
    redirects_to: str | None = None
    content: str | None = None  # the newest snapshot that a 304 may confirm
    etag: str | None = None
    last_modified: str | None = None
    links: str | None = None  # a digest of its links, to skip writing them again


TABLES = (KnownUrl,)
