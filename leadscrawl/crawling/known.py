"""What a crawl remembers of the addresses and products that earlier ones met."""

from datetime import datetime, timedelta
from typing import NamedTuple, Self

from leadscrawl.records.addresses import KnownUrl
from leadscrawl.records.readings import PageKind

# A validator may stay the same while its page changes, so 304s are believed only for so long.
# A date is the weaker one: many servers send that of their last release.
ETAG_LIFE = timedelta(days=4)
DATE_LIFE = timedelta(hours=36)
MAX_PAUSE = timedelta(days=30)  # between two looks at a product that has gone


class Known(NamedTuple):
    """As little of a `KnownUrl` as steers a crawl, since a site's are all in memory."""

    kind: PageKind | None
    fetched_at: datetime
    depth: int = 1
    condition: tuple[str, str] | None = None  # the header with which to ask for it conditionally
    dead_since: datetime | None = None
    may_be_back: bool = False  # it was a product's, is dead, and its pause is over

    @classmethod
    def of(cls, known: KnownUrl, now: datetime) -> Self:
        # It is left for as long as it has been dead, so that the pauses double.
        pause = min(known.fetched_at - (known.dead_since or known.fetched_at), MAX_PAUSE)
        is_due = known.was_product and known.kind != "product" and now - known.fetched_at >= pause
        condition = _condition(known, now)
        return cls(known.kind, known.fetched_at, known.depth, condition, known.dead_since, is_due)


class KnownProduct(NamedTuple):
    """As little of a `ListedProduct` as steers a crawl."""

    url: str
    keys: tuple[str, ...]  # by which a list may show it: as `tile_key` gives them
    name: str  # with its brand
    codes: tuple[str, ...]
    last_seen: datetime
    has_page: bool = True
    gone: bool = False
    doubted: bool = False
    changed_lately: bool = False


def _condition(known: KnownUrl, now: datetime) -> tuple[str, str] | None:
    """Never both: some servers answer 304 by the date, whatever the ETag."""
    age = now - (known.downloaded_at or known.fetched_at)
    if not known.content or age < timedelta(0):
        return None
    if known.etag:
        return ("If-None-Match", known.etag) if age < ETAG_LIFE else None
    if known.last_modified and age < DATE_LIFE:
        return "If-Modified-Since", known.last_modified
    return None
