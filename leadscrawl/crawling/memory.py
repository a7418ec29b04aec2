"""What earlier crawls left in the store, from which a crawl starts or resumes."""

from dataclasses import dataclass
from datetime import datetime

from leadscrawl.crawling.frontier import Frontier, Target
from leadscrawl.crawling.leads import head_leads
from leadscrawl.crawling.patterns import url_pattern
from leadscrawl.crawling.sources import Sources
from leadscrawl.html.document import Document
from leadscrawl.jobs.snapshots import load_capture
from leadscrawl.records.facts import Run, Snapshot
from leadscrawl.records.readings import Alias, KnownUrl, Link
from leadscrawl.store.interface import Store
from leadscrawl.store.query import Is


@dataclass(frozen=True, slots=True)
class Memory:
    site: str
    known: dict[str, KnownUrl]  # by URL
    last_crawl: datetime | None


def recall(store: Store, site: str) -> Memory:
    here = [Is("site", site)]
    ended = store.first(Run, here, order=["-finished_at"])
    known = {known.url: known for known in store.scan(KnownUrl, here)}
    return Memory(site, known, ended.started_at if ended and ended.finished_at else None)


def seed_products(store: Store, memory: Memory, frontier: Frontier) -> None:
    """One address of each known product comes first, the longest unseen before the others.

    So a budget that is too small for all of them still gets round to each.
    """
    products = {a.url: a.product for a in store.scan(Alias, [Is("site", memory.site)]) if a.url}
    addresses = [known for known in memory.known.values() if known.was_product]
    addresses.sort(key=lambda known: (known.kind != "product", len(known.url), known.url))
    best: dict[str, KnownUrl] = {}
    for known in addresses:
        best.setdefault(products.get(known.url, known.url), known)
    for known in sorted(best.values(), key=lambda known: (known.fetched_at, known.url)):
        frontier.add(known.url, known.depth, "known")
    for known in addresses:
        frontier.add(known.url, known.depth)


def resume(
    store: Store, memory: Memory, run: str, frontier: Frontier, sources: Sources
) -> list[KnownUrl]:
    """Put the frontier back as the run left it. Returns the addresses that the run has had."""
    done = [k for k in memory.known.values() if k.run == run and not _is_worth_retrying(k.status)]
    done.sort(key=lambda known: (known.fetched_at, known.url))
    for known in done:
        frontier.claim(known.url, known.depth)
    for known in done:
        page = Target(known.url, known.depth, url_pattern(known.url))
        frontier.add_links(store.scan(Link, [Is("url", known.url)]), page)
        # Feeds and next pages are named in a page's head, of which no record is made.
        if known.depth == 0 or known.kind in ("category", "listing", "other"):
            snapshot = store.get(Snapshot, known.content) if known.content else None
            if capture := snapshot and load_capture(store, snapshot):
                head_leads(Document(capture), known.kind).hand_to(frontier, sources, page)
    return done


def _is_worth_retrying(status: int) -> bool:
    return status in (0, 429) or status >= 500
