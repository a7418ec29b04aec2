"""A site's feeds and sitemaps: which to read, and what of them to queue."""

import asyncio
import logging
import re
from collections import deque
from collections.abc import Callable
from datetime import UTC, datetime

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.http.request import NO_CALLBACK

from leadscrawl.batches import batched
from leadscrawl.crawling.failures import describe
from leadscrawl.crawling.frontier import Frontier
from leadscrawl.crawling.url_lists import MAX_ENTRIES, MAX_LIST_BYTES, Entry, UrlList, read_url_list
from leadscrawl.urls import absolute, site_of, url_key

logger = logging.getLogger(__name__)

MAX_FEEDS = 8  # a blog has one more for each tag and post, with nothing new in it
MAX_SITEMAPS = 100
LISTED_PER_PAGE = 20  # no more sitemaps are read once they list this many times the page budget
SEEKING_SHARE = 0.1  # unless products are sought: then up to so many for each page of the budget
_COMMENTS_FEED = re.compile(r"/comments?/|comments-rss")
_PROMISING = re.compile(r"produ[ck]t|item|news|post|article", re.IGNORECASE)
_LONG_AGO = datetime.min.replace(tzinfo=UTC)
_BATCH = 500  # URLs queued before the reactor gets a turn


class Sources:
    """Reads them one at a time, outside the page budget, and queues what they list."""

    def __init__(self, crawler: Crawler, frontier: Frontier, last_crawl: datetime | None) -> None:
        self.crawler, self.frontier, self.last_crawl = crawler, frontier, last_crawl
        self.on_address: Callable[[str], None] | None = None  # of one who seeks among them
        self.signals: set[str] = set()
        self.shortfall: str | None = None
        self._feeds: deque[str] = deque()
        self._sitemaps: deque[str] = deque()
        self._seen: set[str] = set()
        self._feeds_left, self._sitemaps_left = MAX_FEEDS, MAX_SITEMAPS
        self._listed = 0

    @property
    def waiting(self) -> bool:
        return bool(self._feeds or self._sitemaps)

    def add_feed(self, url: str) -> None:
        scope = self.frontier.scope
        wanted = site_of(url) == scope.site and not _COMMENTS_FEED.search(url)
        if wanted and self._feeds_left and not scope.excludes(url) and self._is_new(url):
            self._feeds_left -= 1
            self.frontier.claim(url, 1)  # it is no page
            self._feeds.append(scope.at_home(url))

    def add_sitemaps(self, named: list[str]) -> None:
        """Those that robots.txt names, or else the customary one."""
        origin = self.frontier.scope.origin
        urls = [url for name in named if (url := absolute(origin, name))]
        if not any(site_of(url) == self.frontier.scope.site for url in urls):
            urls.append(f"{origin}/sitemap.xml")
        self._add_sitemaps([Entry(url) for url in urls])

    async def read_next(self) -> None:
        if self._feeds:
            await self._read(self._feeds.popleft())
        elif self._sitemaps_left and self._wants_more():
            self._sitemaps_left -= 1
            await self._read(self._sitemaps.popleft())
        else:
            self.shortfall = f"{len(self._sitemaps)} sitemaps were left unread"
            self._sitemaps.clear()

    async def _read(self, url: str) -> None:
        request = Request(url, meta={"download_maxsize": MAX_LIST_BYTES}, callback=NO_CALLBACK)
        try:
            response = await self.crawler.engine.download_async(request)
        except Exception as error:
            logger.info("%s was not read: %s", url, describe(error))
            return
        if response.status != 200:
            return
        listed = await asyncio.to_thread(read_url_list, response.body, response.url)
        self.crawler.stats.inc_value("sources/feeds" if listed.is_feed else "sources/sitemaps")
        if listed.truncated:
            limits = f"{MAX_ENTRIES:,} URLs or {MAX_LIST_BYTES // 2**20} MiB"
            self.shortfall = f"{url} was read only up to the limit of {limits}"
        self._add_sitemaps(listed.sitemaps)
        await self._queue(listed)

    async def _queue(self, listed: UrlList) -> None:
        if listed.is_feed or listed.is_news:
            self.signals.add("feed" if listed.is_feed else "news-sitemap")
        self._listed += len(listed.pages)
        newest_first = sorted(listed.pages, key=_changed, reverse=True)
        # A site that stamps every URL with today's date says nothing about any.
        dated = len({e.changed.date() for e in listed.pages if e.changed}) > 1
        for batch in batched(newest_first, _BATCH):
            for entry in batch:
                fresh = self._is_fresh(entry, listed.is_feed or listed.is_news, dated)
                self.frontier.add(entry.url, 1, "fresh" if fresh else None)
                if self.on_address:
                    self.on_address(entry.url)
            await asyncio.sleep(0)

    def _is_fresh(self, entry: Entry, is_recent: bool, dated: bool) -> bool:
        if known := self.frontier.known.get(self.frontier.scope.at_home(entry.url)):
            return (is_recent or dated) and _changed(entry) > known.fetched_at
        if self.last_crawl is None:
            return False  # all is new, and a shop's blog must not come before its products
        return is_recent or (dated and _changed(entry) > self.last_crawl)

    def _add_sitemaps(self, entries: list[Entry]) -> None:
        """Products and news first, and the newest of those, in case not all can be read."""
        entries = sorted(entries, key=_changed, reverse=True)
        entries.sort(key=lambda entry: not _PROMISING.search(entry.url.rpartition("/")[2]))
        at_home = (self.frontier.scope.at_home(entry.url) for entry in entries)
        if len(self._sitemaps) < MAX_ENTRIES:
            self._sitemaps.extend(url for url in at_home if self._is_new(url))

    def _is_new(self, url: str) -> bool:
        key = url_key(url)
        new = key not in self._seen
        self._seen.add(key)
        return new

    def _wants_more(self) -> bool:
        budget, read = self.frontier.settings.max_pages, MAX_SITEMAPS - self._sitemaps_left
        is_seeking = self.on_address is not None and read < SEEKING_SHARE * budget
        return is_seeking or self._listed < LISTED_PER_PAGE * budget


def _changed(entry: Entry) -> datetime:
    return entry.changed or _LONG_AGO
