"""PageRank, as of each day on which it was computed."""

from dataclasses import dataclass
from datetime import datetime

from leadscrawl.records.base import Record


@dataclass(slots=True, kw_only=True)
class Rank(Record):
    table = "ranks"
    indexes = (("site", "day"), ("url", "day"), ("day",))

    day: datetime
    site: str
    url: str | None = None  # None: the sum over the site's pages
    rank: float = 0.0


TABLES = (Rank,)
