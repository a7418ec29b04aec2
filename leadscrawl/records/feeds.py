"""What is remembered of each site's feed between two checks."""

from dataclasses import dataclass, field
from datetime import datetime

from leadscrawl.records.base import Json, Record, Text


@dataclass(slots=True, kw_only=True)
class WatchedFeed(Record):
    """A site's feed or news sitemap. Its id is the site's name in the project."""

    table = "feeds"

    site: str  # where its articles are, after the start page's redirects
    given: str | None = None  # the `feed` setting under which this was found
    url: str | None = None  # None until one is found
    etag: str | None = None
    last_modified: str | None = None
    listed: list[str] = field(default_factory=list)  # its entries when it was last read
    waiting: Json = None  # address: how often it was tried, for new articles not yet read
    checked_at: datetime | None = None
    failures: int = 0  # in a row
    problem: Text | None = None


TABLES = (WatchedFeed,)
