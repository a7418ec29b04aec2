"""PageRank, as of each day on which it was computed."""

from dataclasses import dataclass
from datetime import datetime

from leadscrawl.records.base import Record
from leadscrawl.records.readings import SiteCategory


@dataclass(slots=True, kw_only=True)
class Rank(Record):
    table = "ranks"
    indexes = (("url", "day"), ("day", "rank"))

    day: datetime
    site: str
    url: str | None = None  # None: the sum over the site's pages
    rank: float = 0.0
    percent: float | None = None  # its change since the ranking before
    pages: int = 1  # how many were summed
    category: SiteCategory | None = None  # these three are the site's
    country: str | None = None
    language: str | None = None


TABLES = (Rank,)
