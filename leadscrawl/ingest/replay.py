"""Read stored snapshots again, and bring everything that follows from them up to date."""

import logging
from collections.abc import Iterable, Iterator
from dataclasses import replace

from leadscrawl.batches import batched
from leadscrawl.config.project import Config
from leadscrawl.decisions.keywords import watched
from leadscrawl.errors import BusyError
from leadscrawl.extraction.reader import Draft
from leadscrawl.extraction.records import Derivation
from leadscrawl.graph.stories import group_stories
from leadscrawl.ingest.indexing import index
from leadscrawl.ingest.mention_decisions import follow_keywords
from leadscrawl.ingest.mentions import mention_writes, pruned_mention_writes
from leadscrawl.ingest.reading_pool import reading_pool
from leadscrawl.ingest.reusing import precedent_of
from leadscrawl.ingest.runs import summarise
from leadscrawl.matching.update import update_matches
from leadscrawl.models.parsed_pages import ParsedPages
from leadscrawl.models.readers import SiteReaders
from leadscrawl.models.sampling import SampleSize
from leadscrawl.models.versions import find_site, update_site
from leadscrawl.offers.moves import hosts_of
from leadscrawl.offers.update import update_changes
from leadscrawl.records.facts import Run, Snapshot
from leadscrawl.records.readings import Visit
from leadscrawl.records.state import Site
from leadscrawl.store.batches import scan_among
from leadscrawl.store.bodies import load_capture
from leadscrawl.store.interface import Store
from leadscrawl.store.leases import SiteLease
from leadscrawl.store.query import Is, Where
from leadscrawl.store.spilling import Spilling

logger = logging.getLogger(__name__)

_BATCH = 50  # snapshots
_READ_TOGETHER = 16  # each keeps its tree until all are read
_TAGS_TOGETHER = 25_000
_RECORDS_A_WRITE = 10_000  # a large menu or platform's answer gives thousands for one snapshot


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
    readers, parsed = SiteReaders(store, config, site), parsed or ParsedPages()
    # Read out first: while a scan is open, SQLite's log grows by all that is written.
    to_read: Spilling[Visit] = Spilling()
    to_search: Spilling[Visit] = Spilling()
    is_past = False
    for where in readers.queues():
        for visit in store.scan(Visit, where):
            queue = to_search if readers.lacks_only_keywords(visit) else to_read
            # In time order for each address, so that a version is credited to its first snapshot.
            queue[f"{visit.url} {visit.fetched_at.isoformat()} {visit.id}"] = visit
            is_past |= queue is to_read and visit.run != open_run
    if is_past:
        update_site(store, site, unsettled=True)
    replayed = sum(_read(store, readers, v, parsed) for v in batched(to_read.by_key(), _BATCH))
    for visits in batched(to_search.by_key(), _BATCH):
        _search(store, readers, visits)
    update_site(store, site, to_reread=None)
    return replayed + len(to_search)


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


def _read(store: Store, readers: SiteReaders, visits: list[Visit], parsed: ParsedPages) -> int:
    """Replace all records of the visits. Returns how many still had their bodies."""
    analyser, read = readers.current.analyser, set()
    outdone = {visit.id for visit in visits if readers.due.outdoes(visit)}
    for derivations in _in_writes(_derive(store, readers, visits, parsed)):
        index(store, derivations, analyser, again=True, outdone=outdone)
        read |= {derivation.snapshot.id for derivation in derivations}
    # Without its body a snapshot keeps its old records, and leaves the queue.
    _search_stored_texts(store, readers, [visit for visit in visits if visit.id not in read])
    return len(read)


def _search(store: Store, readers: SiteReaders, visits: list[Visit]) -> None:
    """Replace the visits' mentions alone, parsing a page only if its record is too little."""
    analyser, stamp = readers.current.analyser, readers.current.stamp
    needy = [v for v in visits if v.page and (v.kind == "other" or analyser.has_mention_plugins)]
    by_id = {visit.id: visit for visit in visits}
    for derivations in _in_writes(_derive(store, readers, needy, ParsedPages())):
        mentions, outdated = mention_writes(store, derivations, analyser, again=True)
        searched = [replace(by_id.pop(d.snapshot.id), stamp=stamp) for d in derivations]
        store.put([*mentions, *searched], deleting=outdated)
    _search_stored_texts(store, readers, list(by_id.values()))


def _search_stored_texts(store: Store, readers: SiteReaders, visits: list[Visit]) -> None:
    searched = [replace(visit, stamp=readers.current.stamp) for visit in visits]
    mentions, outdated = pruned_mention_writes(store, readers.current.analyser, searched)
    store.put([*mentions, *searched], deleting=outdated)


def _derive(
    store: Store, readers: SiteReaders, visits: list[Visit], parsed: ParsedPages
) -> Iterator[Derivation]:
    """Of the visits that have their bodies. An address is read again only where it has changed."""
    precedent = None
    for drafts in _drafts(store, readers, visits, parsed):
        firsts = {draft.snapshot.url: draft for draft in reversed(drafts)}
        firsts.pop(precedent.url if precedent else "", None)
        reading_pool().read_all(sorted(firsts.values(), key=lambda draft: draft.can_be_sent))
        for draft in drafts:
            if draft.result is None and precedent and precedent.settle(draft):
                yield draft.records()
                continue
            precedent, derivation = precedent_of(draft), draft.records()
            if precedent and draft.reader is readers.current:
                derivation.last_reading = precedent.record(draft.snapshot)
            yield derivation


def _drafts(
    store: Store, readers: SiteReaders, visits: list[Visit], parsed: ParsedPages
) -> Iterator[list[Draft]]:
    """A few at a time, since they stay parsed until all of them are read."""
    snapshots = {s.id: s for s in scan_among(store, Snapshot, "id", (v.id for v in visits))}
    drafts: list[Draft] = []
    size = SampleSize()
    for visit in visits:
        snapshot = snapshots[visit.id]
        document = parsed.take(snapshot)
        if capture := document.capture if document else load_capture(store, snapshot):
            drafts.append(Draft(readers.of(visit), snapshot, capture, document))
            size.add(capture.body)
        if size.pages >= _READ_TOGETHER or size.tags >= _TAGS_TOGETHER:
            yield drafts
            drafts, size = [], SampleSize()
    yield drafts


def _in_writes(derivations: Iterable[Derivation]) -> Iterator[list[Derivation]]:
    batch: list[Derivation] = []
    for derivation in derivations:
        batch.append(derivation)
        if sum(len(each.links) + len(each.observations) for each in batch) >= _RECORDS_A_WRITE:
            yield batch
            batch = []
    if batch:
        yield batch
