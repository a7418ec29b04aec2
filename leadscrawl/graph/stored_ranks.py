"""Look up the stored rankings."""

from datetime import datetime

from leadscrawl.records.ranks import Rank
from leadscrawl.store.interface import Store
from leadscrawl.store.query import Is, Metric, Where

SUMMED = Is("url", None)  # the rows of whole sites


def newest_day(store: Store, where: Where = ()) -> datetime | None:
    (row,) = store.aggregate(Rank, [SUMMED, *where], (), {"day": Metric("max", "day")})
    day: datetime | None = row["day"]
    return day


def site_ranks(store: Store) -> dict[str, float]:
    """Each site's rank in the newest ranking."""
    ranks = store.scan(Rank, [SUMMED, Is("day", newest_day(store))], order=["-rank", "site"])
    return {rank.site: rank.rank for rank in ranks}
