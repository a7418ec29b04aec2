"""What went wrong at each site lately, even if its newest crawl went well."""

from collections import defaultdict
from collections.abc import Iterator
from datetime import datetime, timedelta

from leadscrawl import clock
from leadscrawl.records.facts import Run
from leadscrawl.records.offers import Hold
from leadscrawl.records.state import ModelVersion
from leadscrawl.store.interface import Store
from leadscrawl.store.query import AnyOf, Between, Is, Metric, Not

RECENT = timedelta(days=14)  # so that Monday's reader learns of all that the last report missed
NOTABLE_SHARE = 0.2  # of a crawl's requests, blocked or failed


def recent_incidents(store: Store) -> dict[str, dict[str, list[datetime]]]:
    """For each site, each kind of incident in words, with the times at which it happened."""
    found: dict[str, dict[str, list[datetime]]] = defaultdict(lambda: defaultdict(list))
    for site, what, time in sorted(_incidents(store), key=lambda incident: incident[2]):
        found[site][what].append(time)
    return found


def _incidents(store: Store) -> Iterator[tuple[str, str, datetime]]:
    since = clock.now() - RECENT
    troubled = AnyOf([Between("blocked", 1), Between("errors", 1), Is("outcome", "failed")])
    for run in store.scan(Run, [Between("started_at", since), troubled]):
        requests = max(run.pages + run.blocked + run.gone + run.errors, 1)
        if run.blocked / requests >= NOTABLE_SHARE:
            yield run.site, "blocked", run.started_at
        elif run.errors / requests >= NOTABLE_SHARE or run.outcome == "failed":
            yield run.site, "did not answer", run.started_at
    for hold in store.scan(Hold, [Between("time", since), Not(Is("state", "open"))]):
        yield hold.site, "changes were held", hold.time
    relearned = [Between("learned_at", since), Between("version", 2), Is("status", "promoted")]
    newest = {"time": Metric("max", "learned_at")}
    for row in store.aggregate(ModelVersion, relearned, ["site", "version"], newest):
        yield row["site"], "its layout was learned anew", row["time"]
