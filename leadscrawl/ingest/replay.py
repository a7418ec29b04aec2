"""Read stored snapshots again, and bring everything that follows from them up to date."""

import logging
from collections.abc import Iterator
from dataclasses import replace
from itertools import groupby

from leadscrawl.batches import batched
from leadscrawl.config.project import Config
from leadscrawl.decisions.keywords import watched
from leadscrawl.errors import BusyError
from leadscrawl.extraction.reader import Draft, Reader
from leadscrawl.extraction.records import Derivation
from leadscrawl.graph.stories import group_stories
from leadscrawl.ingest.indexing import index
from leadscrawl.ingest.mention_decisions import follow_keywords
from leadscrawl.ingest.mentions import pruned_mention_writes
from leadscrawl.ingest.runs import summarise
from leadscrawl.matching.update import update_matches
from leadscrawl.models.parsed_pages import ParsedPages
from leadscrawl.models.versions import find_site, site_reader, update_site
from leadscrawl.offers.identity import fold_products
from leadscrawl.offers.price_ranges import price_ranges
from leadscrawl.offers.update import update_changes
from leadscrawl.records.facts import Run, Snapshot
from leadscrawl.records.offers import PriceRange
from leadscrawl.records.readings import Alias, Visit
from leadscrawl.records.state import Site
from leadscrawl.store.bodies import load_capture
from leadscrawl.store.interface import Store
from leadscrawl.store.leases import SiteLease
from leadscrawl.store.query import Condition, In, Is, Not
from leadscrawl.store.spilling import Spilling

logger = logging.getLogger(__name__)

_BATCH = 50  # snapshots for each write; their links make a batch about 10,000 records


def replay_all(store: Store, config: Config) -> int:
    """Bring every site up to date. Returns how many snapshots were read again."""
    replayed = 0
    follow_keywords(store, {keyword.name for keyword in watched(store, config)})
    for site in [site.id for site in store.scan(Site, order=["id"])]:
        try:
            with SiteLease(store, site):
                replayed += replay_site(store, config, site)
        except BusyError:
            logger.warning("%s is being crawled, and is brought up to date when that ends.", site)
    return replayed


def replay_site(store: Store, config: Config, site: str) -> int:
    """The caller holds the site's lease."""
    replayed = reread(store, site_reader(store, config, site), site)
    settle(store, site)
    return replayed


def reread(
    store: Store,
    reader: Reader,
    site: str,
    open_run: str | None = None,
    parsed: ParsedPages | None = None,
) -> int:
    """Read each snapshot whose stamp is not the reader's. Safe to cut off and start again."""
    stale: list[Condition] = [Is("site", site), Not(Is("stamp", reader.stamp))]
    if store.first(Visit, [*stale, Not(Is("run", open_run or ""))]):
        update_site(store, site, unsettled=True)
    replayed = 0
    # In time order for each address, so that a version is credited to its first snapshot.
    in_order = store.scan(Visit, stale, order=["url", "fetched_at"])
    # Read out first: while a scan is open, SQLite's log grows by all that is written.
    for visits in batched(Spilling((visit.id, visit) for visit in in_order).each(), _BATCH):
        derivations = list(_derive(store, reader, visits, parsed or ParsedPages()))
        index(store, derivations, reader.analyser, again=True)
        read = {derivation.snapshot.id for derivation in derivations}
        # Without its body a snapshot keeps its old records, and leaves the queue.
        pruned = [replace(v, stamp=reader.stamp) for v in visits if v.id not in read]
        mentions, outdated = pruned_mention_writes(store, reader.analyser, pruned)
        store.put([*mentions, *pruned], deleting=outdated)
        replayed += len(derivations)
    return replayed


def settle(store: Store, site: str, run: Run | None = None) -> None:
    """Derive what follows from a site's offers and articles, and store `run` as it ended."""
    rebuild = find_site(store, site).unsettled
    runs = {run.id: run} if run else {}
    if rebuild:
        runs = {stored.id: stored for stored in store.scan(Run, [Is("site", site)])} | runs
        store.delete(Alias, [Is("site", site)])
    for each in sorted(runs.values(), key=lambda each: (each.started_at, each.id)):
        fold_products(store, site, each.id)
        store.delete(PriceRange, [Is("run", each.id)])
        store.put([summarise(store, each), *price_ranges(store, each)])
    update_changes(store, site, rebuild=rebuild)
    update_matches(store, site)
    group_stories(store, site)
    update_site(store, site, unsettled=False)


def _derive(
    store: Store, reader: Reader, visits: list[Visit], parsed: ParsedPages
) -> Iterator[Derivation]:
    snapshots = {s.id: s for s in store.scan(Snapshot, [In("id", [visit.id for visit in visits])])}
    in_order = (snapshots[visit.id] for visit in visits)
    for _, alike in groupby(in_order, _content):
        first, *others = alike
        document = parsed.take(first)
        if capture := document.capture if document else load_capture(store, first):
            draft = Draft(reader, first, capture, document)
            yield from map(draft.records, (first, *others))


def _content(snapshot: Snapshot) -> tuple[object, ...]:
    """Equal for snapshots that read alike, such as a page and the 304s that confirm it."""
    status = 200 if snapshot.status == 304 else snapshot.status
    return (
        snapshot.url,
        snapshot.body,
        snapshot.layout,
        snapshot.requested_url,
        status,
        snapshot.headers,
    )
