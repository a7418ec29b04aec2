"""PageRank of each crawled page, and its sum for each site (D5.4 sections 3.1.1 and 3.1.2)."""

from array import array
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime, timedelta
from functools import lru_cache
from itertools import groupby
from operator import itemgetter

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from leadscrawl.batches import batched
from leadscrawl.clock import now, utc
from leadscrawl.graph.stored_ranks import newest_day
from leadscrawl.html.link_kinds import is_action, is_file
from leadscrawl.records.addresses import KnownUrl
from leadscrawl.records.base import record_id
from leadscrawl.records.ranks import Rank
from leadscrawl.records.readings import Link
from leadscrawl.records.state import Site
from leadscrawl.store.interface import Store
from leadscrawl.store.query import COUNT, Between, In, Is, Metric, Not
from leadscrawl.urls import destination, site_of_key, url_key

DAMPING = 0.85  # as in Page and Brin's paper
TOLERANCE = 1e-10  # of a step's change, summed over all pages
MAX_STEPS = 200  # DAMPING ** MAX_STEPS is far below the tolerance, so it is always reached
PAGE_HISTORY = timedelta(days=90)  # a row for each page and day adds up; sites' rows are kept
_WRITE_BATCH = 10_000
_FETCHED = [Between("kind"), Not(In("kind", ["gone", "blocked"])), Is("redirects_to", None)]


@dataclass(frozen=True, slots=True)
class Ranking:
    links: int
    pages: int
    sites: int


class _Graph:
    """Pages as numbers and links as arrays: a link takes eight bytes."""

    def __init__(self, store: Store) -> None:
        self.numbers: dict[str, int] = {}  # by `url_key`
        self.crawled: dict[int, str] = {}  # the URL of each page that was fetched
        self.sources, self.targets = array("i"), array("i")
        self._redirects = _redirects(store)
        for row in store.aggregate(KnownUrl, _FETCHED, ["url"], COUNT):
            self._page(row["url"])
        links = store.aggregate(Link, [Not(Is("nofollow", True))], ["url", "leads_to"], COUNT)
        known = {url: number for number, url in self.crawled.items()}
        for url, rows in groupby(links, itemgetter("url")):
            if (source := known.get(url)) is None and (source := self._page(url)) is None:
                continue
            targets = {self._number(row["leads_to"]) for row in rows if _is_page(row["leads_to"])}
            targets.discard(source)
            self.sources.extend([source] * len(targets))
            self.targets.extend(targets)

    def _page(self, url: str) -> int | None:
        """None for an address that now redirects: its links are those of a page that has gone."""
        if (key := url_key(url)) in self._redirects:
            return None
        self.crawled.setdefault(number := self._number(key), url)
        return number

    def _number(self, key: str) -> int:
        return self.numbers.setdefault(self._redirects.get(key, key), len(self.numbers))


def rank(store: Store, day: datetime | None = None) -> Ranking:
    """Rank the stored links as they are now. A second ranking on a day replaces the first."""
    day = utc(day or now()).replace(hour=0, minute=0, second=0, microsecond=0)
    graph = _Graph(store)
    if not graph.numbers:
        return Ranking(0, 0, 0)
    ranks = pagerank(np.asarray(graph.sources), np.asarray(graph.targets), len(graph.numbers))
    before = _ranks_before(store, day)
    sites = {site.id: site for site in store.scan(Site)}
    store.delete(Rank, [Is("day", day)])
    written = 0
    for batch in batched(_records(graph, ranks.tolist(), day), _WRITE_BATCH):
        for record in batch:
            if earlier := before.get(record.url or record.site):
                record.percent = round(100 * (record.rank / earlier - 1), 2) or 0.0  # never -0.0
            if site := sites.get(record.site):
                record.category, record.country = site.category, site.country
                record.language = site.language
        store.put(batch)
        written += len(batch)
    store.delete(Rank, [Between("day", None, day - PAGE_HISTORY), Not(Is("url", None))])
    return Ranking(len(graph.sources), len(graph.crawled), written - len(graph.crawled))


def pagerank(
    sources: NDArray[np.int32], targets: NDArray[np.int32], pages: int
) -> NDArray[np.float64]:
    """By power iteration. A repeated link counts once, and a page without links leads anywhere."""
    inbound = csr_array((np.ones(len(sources)), (targets, sources)), shape=(pages, pages))
    outbound = np.bincount(inbound.indices, minlength=pages)
    inbound.data = DAMPING / outbound[inbound.indices]
    ranks = np.full(pages, 1 / pages)
    for _ in range(MAX_STEPS):
        followed = inbound @ ranks
        previous, ranks = ranks, followed + (1 - followed.sum()) / pages
        if np.abs(ranks - previous).sum() < TOLERANCE:
            break
    return ranks


@lru_cache(maxsize=2**16)
def _is_page(key: str) -> bool:
    """A link that fills a cart, logs in or fetches a file leads to no page."""
    return not (is_action(f"https://{key}") or is_file(f"https://{key}"))


def _redirects(store: Store) -> dict[str, str]:
    """Where each redirecting address ends, by `url_key`."""
    rows = store.aggregate(KnownUrl, [Between("redirects_to")], ["url", "redirects_to"], COUNT)
    pairs = ((url_key(row["url"]), destination(row["redirects_to"])) for row in rows)
    steps = {start: end for start, end in pairs if start != end}
    ends: dict[str, str] = {}
    for start in steps:
        chain: dict[str, None] = {}
        end = start
        while end in steps and end not in ends and end not in chain:
            chain[end], end = None, steps[end]
        ends |= dict.fromkeys(chain, ends.get(end, end))
    return {start: end for start, end in ends.items() if start != end}


def _ranks_before(store: Store, day: datetime) -> dict[str, float]:
    if not (before := newest_day(store, [Between("day", None, day)])):
        return {}
    rows = store.aggregate(Rank, [Is("day", before)], ["site", "url"], {"r": Metric("max", "rank")})
    return {row["url"] or row["site"]: row["r"] for row in rows}


def _records(graph: _Graph, ranks: list[float], day: datetime) -> Iterator[Rank]:
    """Sites come last, because their rows tell readers that a day's ranking is complete."""
    sums: dict[str, float] = defaultdict(float)
    pages: Counter[str] = Counter()
    crawled = set()
    for key, number in graph.numbers.items():
        site = site_of_key(key)
        sums[site] += ranks[number]
        pages[site] += 1
        if url := graph.crawled.get(number):
            crawled.add(site)
            yield Rank(id=record_id(day, url), day=day, site=site, url=url, rank=ranks[number])
    for site in sorted(crawled):
        yield Rank(id=record_id(day, site), day=day, site=site, rank=sums[site], pages=pages[site])
