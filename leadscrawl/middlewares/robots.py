"""robots.txt as RFC 9309 has it. Scrapy's own middleware allows all when the file fails."""

import asyncio
from typing import Self

from protego import Protego
from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.exceptions import IgnoreRequest
from scrapy.http.request import NO_CALLBACK
from scrapy.utils.httpobj import urlparse_cached

from leadscrawl.middlewares.redirects import RedirectLoopError

PRODUCT_TOKEN = "leadscrawl"
MAX_ROBOTS_BYTES = 512 * 1024  # RFC 9309 section 2.5 asks for at least 500 KiB


class ForbiddenError(IgnoreRequest):
    """robots.txt does not allow the request."""


class RobotsMiddleware:
    def __init__(self, crawler: Crawler) -> None:
        self.crawler = crawler
        self.obey = crawler.settings.getbool("ROBOTSTXT_OBEY")
        self._rules: dict[str, asyncio.Task[Protego | Exception]] = {}

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(crawler)

    async def process_request(self, request: Request) -> None:
        if not self.obey or request.meta.get("dont_obey_robotstxt"):
            return
        rules = await self._rules_for(request)
        if not rules.can_fetch(request.url, PRODUCT_TOKEN):
            self.crawler.stats.inc_value("robotstxt/forbidden")
            raise ForbiddenError("robots.txt forbids it")
        delay = rules.crawl_delay(PRODUCT_TOKEN)
        request.meta["crawl_delay"] = delay if delay and delay > 0 else 0

    async def sitemaps(self, url: str) -> list[str]:
        """Those that the robots.txt of a reachable URL names."""
        return list((await self._rules_for(Request(url))).sitemaps) if self.obey else []

    async def _rules_for(self, request: Request) -> Protego:
        parts = urlparse_cached(request)
        origin = f"{parts.scheme}://{parts.netloc}"
        if origin not in self._rules:
            self._rules[origin] = asyncio.create_task(self._fetch(origin))
        rules = await asyncio.shield(self._rules[origin])
        if isinstance(rules, Exception):
            request.meta["dont_retry"] = True  # robots.txt has had its retries
            raise rules.with_traceback(None)
        return rules

    async def _fetch(self, origin: str) -> Protego | Exception:
        meta = {"dont_obey_robotstxt": True}
        request = Request(f"{origin}/robots.txt", meta=meta, callback=NO_CALLBACK)
        try:
            response = await self.crawler.engine.download_async(request)
        except RedirectLoopError:
            return Protego.parse("")  # section 2.3.1.2: taken as unavailable
        except Exception as error:
            return error
        if response.status >= 500 or response.status == 429:
            return ForbiddenError(
                f"robots.txt answers with status {response.status}, which forbids the whole site"
            )
        body = response.body if 200 <= response.status < 300 else b""
        if len(body) > MAX_ROBOTS_BYTES:
            body = body[:MAX_ROBOTS_BYTES].rpartition(b"\n")[0]
        return Protego.parse(body.decode("utf-8-sig", errors="replace"))
