"""Which of a feed's articles are new, and when a failing feed is asked for again."""

from collections.abc import Collection
from dataclasses import replace
from datetime import UTC, datetime, timedelta

from leadscrawl import clock
from leadscrawl.crawling.url_lists import UrlList
from leadscrawl.records.addresses import KnownUrl
from leadscrawl.records.feeds import WatchedFeed
from leadscrawl.store.batches import scan_among
from leadscrawl.store.interface import Store
from leadscrawl.urls import clean_url, site_of

MAX_LISTED = 1000  # of a feed's newest entries; a news sitemap may hold no more
MAX_AT_ONCE = 30  # articles for each check, which is half a minute at the usual delay
MAX_TRIES = 3  # of one article
FIRST_PAUSE, LONGEST_PAUSE = timedelta(minutes=1), timedelta(hours=6)
# A check starts this much early, so that an article is also read and alerted within the interval.
EARLY_SHARE, EARLIEST = 0.25, timedelta(seconds=30)
_LONG_AGO = datetime.min.replace(tzinfo=UTC)


def check_period(every: timedelta) -> timedelta:
    """The time from one check to the next, for a site's `feed_every`."""
    return every - min(every * EARLY_SHARE, EARLIEST)


def is_resting(feed: WatchedFeed) -> bool:
    """Whether it failed too lately to be asked again. The pause doubles with each failure."""
    if not (feed.failures and feed.checked_at):
        return False
    doublings = min(feed.failures - 1, 16)
    return clock.now() - feed.checked_at < min(FIRST_PAUSE * 2**doublings, LONGEST_PAUSE)


def with_entries(feed: WatchedFeed, listed: UrlList) -> WatchedFeed:
    """The entries of its own site that it did not have before now wait, the newest first."""
    newest = sorted(listed.pages, key=lambda entry: entry.changed or _LONG_AGO, reverse=True)
    urls = [clean_url(entry.url) for entry in newest if site_of(entry.url) == feed.site]
    urls, before = urls[:MAX_LISTED], set(feed.listed)
    waiting = {url: 0 for url in urls if url not in before} | (feed.waiting or {})
    return replace(feed, listed=urls, waiting=waiting)


def take_articles(store: Store, feed: WatchedFeed) -> list[str]:
    """Store the feed, and give the articles to fetch now.

    An article waits until a crawl has had an answer for it, so one that a failure or a kill cut
    off is fetched at the next check.
    """
    waiting: dict[str, int] = feed.waiting or {}
    left = {url: waiting[url] for url in unanswered(store, waiting) if waiting[url] < MAX_TRIES}
    taken = list(left)[:MAX_AT_ONCE]
    store.put([replace(feed, waiting=left | {url: left[url] + 1 for url in taken})])
    return taken


def unanswered(store: Store, urls: Collection[str]) -> list[str]:
    """Those for which no crawl has had a page or a redirect, in their order."""
    known = scan_among(store, KnownUrl, "url", urls)
    answered = {each.url for each in known if each.kind or 0 < each.status < 400}
    return [url for url in urls if url not in answered]
