"""`Crawl-delay` and `Retry-After`, on top of the delay that AutoThrottle sets."""

import asyncio
from collections import defaultdict
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from time import monotonic
from typing import Self

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.http import Response

from leadscrawl.clock import utc
from leadscrawl.crawling.failures import StoppedError
from leadscrawl.urls import site_of

MAX_PAUSE_SECONDS = 300  # a site that asks for more is left until its next crawl
MAX_BACKOFF_SECONDS = 60  # after a 429 that names no time
_POLL_SECONDS = 0.05


@dataclass(slots=True)
class _Pace:
    last: float = float("-inf")  # when the last request left, or the last answer came
    paused_until: float = float("-inf")
    backoff: float = 1.0
    turn: asyncio.Lock = field(default_factory=asyncio.Lock)
    answered: asyncio.Event = field(default_factory=asyncio.Event)


class PaceMiddleware:
    """Holds each request until Scrapy's slot will send it at once.

    Waiting in the slot's own queue could be neither prolonged by a 429 nor ended by Ctrl-C,
    and without a delay Scrapy 2.19 sends that whole queue at once, whatever the concurrency.
    """

    def __init__(self, crawler: Crawler) -> None:
        self.crawler = crawler
        self._paces: defaultdict[str, _Pace] = defaultdict(_Pace)
        self._stopped: str | None = None

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(crawler)

    def stop(self, reason: str) -> None:
        """Send no more requests."""
        self._stopped = self._stopped or reason

    async def process_request(self, request: Request) -> None:
        site = request.meta["download_slot"] = site_of(request.url)
        pace, crawl_delay = self._paces[site], request.meta.get("crawl_delay", 0)
        if crawl_delay > MAX_PAUSE_SECONDS:
            raise StoppedError(f"its robots.txt asks for {crawl_delay:g} seconds between requests")
        async with pace.turn:
            while True:
                if self._stopped:
                    raise StoppedError(self._stopped)
                if (seconds := pace.paused_until - monotonic()) > MAX_PAUSE_SECONDS:
                    raise StoppedError(f"it asks to be left alone for {seconds:.0f} seconds")
                if (wait := self._wait(site, crawl_delay)) <= 0:
                    break
                pace.answered.clear()
                with suppress(TimeoutError):
                    await asyncio.wait_for(pace.answered.wait(), min(wait, _POLL_SECONDS))
            pace.last = monotonic()

    def process_response(self, request: Request, response: Response) -> Response:
        pace = self._paces[site_of(request.url)]
        pace.last = monotonic()  # a request may reach the server late, but never after its answer
        pace.answered.set()
        if response.status in (429, 503):
            seconds = retry_after(response.headers.get("Retry-After") or b"", datetime.now(UTC))
            if seconds is None and response.status == 429:
                seconds, pace.backoff = pace.backoff, min(pace.backoff * 2, MAX_BACKOFF_SECONDS)
            if seconds:
                pace.paused_until = max(pace.paused_until, monotonic() + seconds)
                self.crawler.stats.inc_value("pace/pauses")
        else:
            pace.backoff = 1.0
        return response

    def _wait(self, site: str, crawl_delay: float) -> float:
        pace, slot = self._paces[site], self.crawler.engine.downloader.slots.get(site)
        delay = max(crawl_delay, slot.delay if slot else 0)
        if slot and len(slot.active) >= slot.concurrency:
            return _POLL_SECONDS
        return max(pace.last + delay, pace.paused_until) - monotonic()


def retry_after(header: bytes, now: datetime) -> float | None:
    """The seconds to wait, from either form of the header."""
    text = header.decode("latin-1").strip()
    if text.replace(".", "", 1).isdecimal():
        return float(text[:12])
    try:
        return max(0.0, (utc(parsedate_to_datetime(text)) - now).total_seconds())
    except (ValueError, OverflowError):
        return None
