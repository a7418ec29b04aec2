"""Which sites are due, and the upkeep that follows their crawls."""

from collections.abc import Iterator
from datetime import datetime, timedelta

from leadscrawl import clock
from leadscrawl.alerts.evaluation import check_rules
from leadscrawl.alerts.outbox import deliver
from leadscrawl.config.project import Config
from leadscrawl.jobs.pruning import prune
from leadscrawl.jobs.ranking import rank
from leadscrawl.jobs.retraining import retrain_due
from leadscrawl.jobs.turns import wait_for_turn
from leadscrawl.records.state import Attempt
from leadscrawl.store.interface import Store

# A daily cron job finds the last crawl a little less than a day old, and must not skip a day.
SLACK_SHARE = 0.1
SHORTEST_CRAWL = timedelta(minutes=1)  # none starts with less of its allowed hours left


def due_sites(store: Store, config: Config) -> list[str]:
    """The longest waiting first."""
    attempts = {attempt.id: attempt for attempt in store.scan(Attempt)}
    now = clock.now()
    due = [site for site in config.all_sites if is_due(config, site, attempts.get(site), now)]
    return sorted(
        due, key=lambda site: attempts[site].started_at.timestamp() if site in attempts else 0
    )


def is_due(config: Config, site: str, last: Attempt | None, now: datetime) -> bool:
    """A crawl that was cut off is due at once. One that failed waits for its interval."""
    timing = config.timing(site)
    left = timing.time_left(now)
    if left is not None and left < SHORTEST_CRAWL:
        return False
    if last is None or last.finished_at is None:
        return True
    return now - last.started_at >= timing.every * (1 - SLACK_SHARE)


def upkeep(store: Store, config: Config) -> Iterator[str]:
    """Retrain, rank, prune and alert. Yields a line for each thing that was done."""
    with wait_for_turn(store, "the upkeep"):
        for result in retrain_due(store, config):
            if result.model or result.replayed:
                yield f"{result.site}: {result.outcome}; {result.replayed} pages read again"
        if ranked := rank(store).pages:
            yield f"Ranked {ranked:,} pages."
        if pruned := prune(store, config.store):
            yield f"Pruned {pruned:,} old page bodies."
    if alerts := check_rules(store, config):
        yield f"{len(alerts)} new alerts."
    for outcome in deliver(store, config):
        if outcome.sent or outcome.waiting:
            yield f"{outcome.receiver}: {outcome.sent} alerts sent, {outcome.waiting} waiting"
