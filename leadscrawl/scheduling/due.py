"""Which sites are due, and the upkeep that follows their crawls."""

from collections.abc import Iterator
from datetime import datetime, timedelta

from leadscrawl import clock
from leadscrawl.alerts.after_crawls import after_crawls
from leadscrawl.alerts.brief_mail import mail_due_briefs
from leadscrawl.config.project import Config
from leadscrawl.decisions.paused import inactive_sites
from leadscrawl.graph.ranking import rank
from leadscrawl.ingest.retention import prune_bodies
from leadscrawl.ingest.retraining import retrain_due
from leadscrawl.records.state import Attempt
from leadscrawl.store.interface import Store
from leadscrawl.store.locks import wait_for_turn
from leadscrawl.store.query import In

# A daily cron job finds the last crawl a little less than a day old, or 23 hours on the day that
# the clocks change, and must not skip a day.
EARLY_SHARE = 0.05
SHORTEST_CRAWL = timedelta(minutes=1)  # none starts with less of its allowed hours left


def due_sites(store: Store, config: Config, *, early: bool = True) -> dict[str, Attempt | None]:
    """Each with its last attempt; the longest waiting first."""
    attempts = {a.id: a for a in store.scan(Attempt, [In("id", list(config.all_sites))])}
    now, inactive = clock.now(), inactive_sites(store, config)
    active = (site for site in config.all_sites if site not in inactive)
    due = [s for s in active if is_due(config, s, attempts.get(s), now, early=early)]
    due.sort(key=lambda site: attempts[site].started_at.timestamp() if site in attempts else 0)
    return {site: attempts.get(site) for site in due}


def is_due(
    config: Config, site: str, last: Attempt | None, now: datetime, *, early: bool = True
) -> bool:
    """A crawl that was cut off is due at once. One that failed waits for its interval."""
    timing = config.timing(site)
    left = timing.time_left(now)
    if left is not None and left < SHORTEST_CRAWL:
        return False
    if last is None or last.finished_at is None:
        return True
    return now - last.started_at >= timing.every * (1 - EARLY_SHARE * early)


def upkeep(store: Store, config: Config) -> Iterator[str]:
    """Retrain, rank, prune and alert. Yields a line for each thing that was done."""
    with wait_for_turn(store, "the upkeep"):
        for result in retrain_due(store, config):
            if result.model or result.replayed:
                yield f"{result.site}: {result.outcome}; {result.replayed} pages read again"
        if ranked := rank(store).pages:
            yield f"Ranked {ranked:,} pages."
        if pruned := prune_bodies(store, config):
            yield f"Pruned {pruned:,} old page bodies."
    yield from after_crawls(store, config)
    yield from mail_due_briefs(store, config)
