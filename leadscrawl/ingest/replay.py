"""Read stored snapshots again, and bring everything that follows from them up to date."""

import logging
from collections.abc import Iterator
from dataclasses import replace
from itertools import groupby

from leadscrawl.batches import batched
from leadscrawl.config.project import Config
from leadscrawl.decisions.keywords import watched
from leadscrawl.errors import BusyError
from leadscrawl.extraction.reader import Draft
from leadscrawl.extraction.records import Derivation
from leadscrawl.graph.stories import group_stories
from leadscrawl.ingest.indexing import index
from leadscrawl.ingest.mention_decisions import follow_keywords
from leadscrawl.ingest.mentions import pruned_mention_writes
from leadscrawl.ingest.runs import summarise
from leadscrawl.ingest.snapshots import CHANGING_HEADERS
from leadscrawl.matching.update import update_matches
from leadscrawl.models.parsed_pages import ParsedPages
from leadscrawl.models.readers import SiteReaders
from leadscrawl.models.versions import find_site, update_site
from leadscrawl.offers.moves import hosts_of
from leadscrawl.offers.update import update_changes
from leadscrawl.records.facts import Run, Snapshot
from leadscrawl.records.readings import Visit
from leadscrawl.records.state import Site
from leadscrawl.store.bodies import load_capture
from leadscrawl.store.interface import Store
from leadscrawl.store.leases import SiteLease
from leadscrawl.store.query import In, Is, Where
from leadscrawl.store.spilling import Spilling

logger = logging.getLogger(__name__)

_BATCH = 50  # snapshots for each write; their links make a batch about 10,000 records
_DATED_MARKUP = (b"priceValidUntil", b"validFrom", b"validThrough")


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
    """Like `replay_all`, for a site whose lease the caller holds."""
    replayed = reread(store, config, site)
    settle(store, site)
    return replayed


def unread(store: Store, config: Config, site: str) -> list[Where]:
    """Conditions on the site's visits. One that meets any of them has yet to be read."""
    return SiteReaders(store, config, site).queues()


def reread(
    store: Store,
    config: Config,
    site: str,
    open_run: str | None = None,
    parsed: ParsedPages | None = None,
) -> int:
    """Read each snapshot that has yet to be read. Safe to cut off and start again."""
    readers, replayed = SiteReaders(store, config, site), 0
    analyser, stamp = readers.current.analyser, readers.current.stamp
    # Read out first: while a scan is open, SQLite's log grows by all that is written.
    queue: Spilling[Visit] = Spilling()
    is_past = False
    for where in readers.queues():
        for visit in store.scan(Visit, where):
            # In time order for each address, so that a version is credited to its first snapshot.
            queue[f"{visit.url} {visit.fetched_at.isoformat()} {visit.id}"] = visit
            is_past |= visit.run != open_run
    if is_past:
        update_site(store, site, unsettled=True)
    for visits in batched(queue.by_key(), _BATCH):
        derivations = list(_derive(store, readers, visits, parsed or ParsedPages()))
        outdone = {visit.id for visit in visits if readers.due.outdoes(visit)}
        index(store, derivations, analyser, again=True, outdone=outdone)
        read = {derivation.snapshot.id for derivation in derivations}
        # Without its body a snapshot keeps its old records, and leaves the queue.
        pruned = [replace(visit, stamp=stamp) for visit in visits if visit.id not in read]
        mentions, outdated = pruned_mention_writes(store, analyser, pruned)
        store.put([*mentions, *pruned], deleting=outdated)
        replayed += len(derivations)
    update_site(store, site, to_reread=None)
    return replayed


def settle(store: Store, site: str, run: Run | None = None) -> None:
    """Derive what follows from a site's observations and articles, and store `run` as it ended."""
    rebuild = find_site(store, site).unsettled
    runs = {run.id: run} if run else {}
    if rebuild:
        runs = {stored.id: stored for stored in store.scan(Run, [Is("site", site)])} | runs
    store.put([summarise(store, each) for each in runs.values()])
    update_changes(store, site, rebuild=rebuild)
    for host in hosts_of(store, site):
        update_matches(store, host)
    group_stories(store, site)
    update_site(store, site, unsettled=False)


def _derive(
    store: Store, readers: SiteReaders, visits: list[Visit], parsed: ParsedPages
) -> Iterator[Derivation]:
    snapshots = {s.id: s for s in store.scan(Snapshot, [In("id", [visit.id for visit in visits])])}
    in_order = ((readers.of(visit), snapshots[visit.id]) for visit in visits)
    for (reader, _), alike in groupby(in_order, lambda pair: (pair[0], _content(pair[1]))):
        first, *others = (snapshot for _, snapshot in alike)
        document = parsed.take(first)
        if capture := document.capture if document else load_capture(store, first):
            draft = Draft(reader, first, capture, document)
            yield draft.records()
            is_dated = others and any(word in capture.body for word in _DATED_MARKUP)
            for other in others:
                if is_dated:  # the same page may state another price on another day
                    draft = Draft(reader, other, replace(capture, fetched_at=other.fetched_at))
                yield draft.records(other)


def _content(snapshot: Snapshot) -> tuple[object, ...]:
    """Equal for snapshots that read alike, such as a page and the 304s that confirm it."""
    return (
        snapshot.url,
        snapshot.body,
        snapshot.layout,
        snapshot.requested_url,
        200 if snapshot.status == 304 else snapshot.status,
        snapshot.problem,
        {n: value for n, value in (snapshot.headers or {}).items() if n not in CHANGING_HEADERS},
    )
