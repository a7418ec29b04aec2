"""One check of a site's feed or news sitemap, through the downloader of a running spider."""

import asyncio
import re
from dataclasses import replace
from urllib.parse import urljoin

from scrapy import Request
from scrapy.http import Response
from scrapy.http.request import NO_CALLBACK

from leadscrawl import clock
from leadscrawl.crawling.failures import describe
from leadscrawl.crawling.feed_state import is_resting, take_articles, with_entries
from leadscrawl.crawling.items import capture_of
from leadscrawl.crawling.recorder import middleware_of, recorder_of
from leadscrawl.crawling.url_lists import MAX_LIST_BYTES, UrlList, read_url_list
from leadscrawl.errors import CrawlError
from leadscrawl.extraction.leads import declared_feeds
from leadscrawl.html.document import Document
from leadscrawl.middlewares.robots import RobotsMiddleware
from leadscrawl.records.feeds import WatchedFeed
from leadscrawl.records.state import Site
from leadscrawl.spiders.site import SiteSpider
from leadscrawl.urls import absolute, site_name, site_of, start_url

MAX_CANDIDATES = 6  # addresses that are tried when a site's feed is first sought
_LIST_ROOT = re.compile(rb"<(?:rss|feed|urlset)[\s>/]")


class FeedCheck:
    """Once the feed is known, a check is one conditional request."""

    def __init__(self, spider: SiteSpider) -> None:
        self._crawler, self._recorder = spider.crawler, recorder_of(spider.crawler)
        self._domain, self._site = spider.domain, site_name(spider.domain)
        self._given = spider.site_settings.feed if spider.site_settings else None

    async def new_articles(self) -> list[str]:
        """The addresses to fetch now. Raises CrawlError if the feed fails, or lately did."""
        call, store = self._recorder.call, await self._recorder.store()
        feed = await call(store.get, WatchedFeed, self._site)
        if feed is None or feed.given != self._given:
            url = absolute(start_url(self._domain), self._given) if self._given else None
            home = feed.site if feed else self._site
            feed = WatchedFeed(id=self._site, site=home, given=self._given, url=url)
        if is_resting(feed):
            raise CrawlError(f"{feed.problem} It is tried again later.")
        try:
            feed = await (self._check(feed, feed.url) if feed.url else self._seek(feed))
        except CrawlError as error:
            if isinstance(error, _NoFeedError) and not self._given:
                feed = replace(feed, url=None)  # one that was found may have moved
            failed = replace(feed, failures=feed.failures + 1, problem=str(error))
            await call(store.put, [replace(failed, checked_at=clock.now())])
            raise
        feed = replace(feed, failures=0, problem=None, checked_at=clock.now())
        return await call(take_articles, store, feed)

    async def _check(self, feed: WatchedFeed, url: str) -> WatchedFeed:
        validators = {"If-None-Match": feed.etag, "If-Modified-Since": feed.last_modified}
        response = await self._get(url, {name: v for name, v in validators.items() if v})
        if response.status == 304:
            return feed
        if response.status not in (200, 404, 410):
            raise CrawlError(f"The feed {url} answered with status {response.status}.")
        listed = await _listed(response)
        # A news sitemap holds two days' articles, so a small site's is often empty.
        if not (listed.pages or _is_empty_list(response)):
            raise _NoFeedError(f"{url} is no feed or sitemap. Give the right address as 'feed'.")
        if listed.pages and not _has_own_pages(feed, listed):
            feed = replace(feed, site=site_of((await self._home()).url))  # it may have moved
            if not _has_own_pages(feed, listed):
                raise _NoFeedError(
                    f"{url} lists no page of {feed.site}. "
                    f"Watch {site_of(listed.pages[0].url)}, or give another 'feed'."
                )
        return _as_read(feed, response, listed)

    async def _seek(self, feed: WatchedFeed) -> WatchedFeed:
        """A news sitemap lists all sections, so it comes before the feeds of the start page."""
        home = await self._home()
        feed = replace(feed, site=site_of(home.url))
        sitemaps = await middleware_of(self._crawler, RobotsMiddleware).sitemaps(home.url)
        named = [url for name in sitemaps if (url := absolute(home.url, name))]
        feeds = declared_feeds(Document(capture_of(home)), "listing") if home.body else []
        waiting = [*filter(_is_news, named), *(url for url in feeds if "comments" not in url)]
        waiting += named or [urljoin(home.url, "/sitemap.xml")]
        tried: set[str] = set()
        while len(tried) < MAX_CANDIDATES and (
            url := next((u for u in waiting if u not in tried), None)
        ):
            tried.add(url)
            try:
                response = await self._get(url, {})
            except CrawlError:
                continue
            listed = await _listed(response)
            if (listed.is_feed or listed.is_news) and _has_own_pages(feed, listed):
                return _as_read(feed, response, listed)
            if _is_empty_list(response) and not listed.pages and (url in feeds or _is_news(url)):
                return _as_read(feed, response, listed)
            waiting[:0] = filter(_is_news, (entry.url for entry in listed.sitemaps))
        raise CrawlError(
            f"{self._site} names no feed or news sitemap. Give its address as the site's 'feed'."
        )

    async def _home(self) -> Response:
        """By a crawled site's own spelling, since a bare host may answer only over http."""
        site = await self._recorder.call((await self._recorder.store()).get, Site, self._site)
        is_bare = "://" not in self._domain
        return await self._get(site.start_url if site and is_bare else start_url(self._domain), {})

    async def _get(self, url: str, headers: dict[str, str]) -> Response:
        meta = {"download_maxsize": MAX_LIST_BYTES}
        request = Request(url, headers=headers, meta=meta, callback=NO_CALLBACK)
        try:
            return await self._crawler.engine.download_async(request)
        except Exception as error:
            raise CrawlError(f"{url} was not read: {describe(error)}.") from error


class _NoFeedError(CrawlError):
    """The address answers, but with something else."""


async def _listed(response: Response) -> UrlList:
    body = response.body if response.status == 200 else b""
    return await asyncio.to_thread(read_url_list, body, response.url)


def _is_empty_list(response: Response) -> bool:
    """For an answer without entries: whether it is a feed or a sitemap all the same."""
    return response.status == 200 and _LIST_ROOT.search(response.body[:2000]) is not None


def _has_own_pages(feed: WatchedFeed, listed: UrlList) -> bool:
    return any(site_of(entry.url) == feed.site for entry in listed.pages)


def _as_read(feed: WatchedFeed, response: Response, listed: UrlList) -> WatchedFeed:
    """Under the address that the redirects ended at, so that the next check is one request."""
    etag, modified = (
        value.decode("latin-1") if (value := response.headers.get(name)) else None
        for name in ("ETag", "Last-Modified")
    )
    return with_entries(replace(feed, url=response.url, etag=etag, last_modified=modified), listed)


def _is_news(url: str) -> bool:
    return "news" in url.partition("://")[2].partition("/")[2].lower()
