"""What waits until several crawls have all ended."""

from collections.abc import Iterator

from leadscrawl.alerts.evaluation import check_rules
from leadscrawl.alerts.outbox import deliver
from leadscrawl.config.project import Config
from leadscrawl.reports.position import store_positions
from leadscrawl.store.interface import Store
from leadscrawl.store.locks import wait_for_turn


def after_crawls(store: Store, config: Config) -> Iterator[str]:
    """Check the rules, deliver the digests and work out the positions. Yields what was done.

    Call it once a `DigestHold` is released.
    """
    if alerts := check_rules(store, config, positions=False):
        yield f"{len(alerts)} new alerts."
    for outcome in deliver(store, config):
        if outcome.sent or outcome.waiting:
            yield f"{outcome.receiver}: {outcome.sent} alerts sent, {outcome.waiting} waiting"
    with wait_for_turn(store, "the positions"):
        store_positions(store, config)
