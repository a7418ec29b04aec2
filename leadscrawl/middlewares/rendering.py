"""Run a site's pages in Chromium, if comparing a few of them shows that they need it."""

import asyncio
import logging
from collections import Counter
from dataclasses import replace
from functools import cache
from typing import TYPE_CHECKING, Self

from scrapy import Request, signals
from scrapy.crawler import Crawler
from scrapy.http import HtmlResponse, Response

from leadscrawl.config.crawling import CrawlSettings
from leadscrawl.crawling.failures import RenderError, StoppedError
from leadscrawl.crawling.items import capture_of
from leadscrawl.crawling.patterns import url_pattern
from leadscrawl.crawling.recorder import recorder_of
from leadscrawl.extraction.reader import has_page
from leadscrawl.records.facts import Capture
from leadscrawl.records.state import Site
from leadscrawl.rendering.browser import MISSING_CHROMIUM, find_chromium
from leadscrawl.rendering.comparing import PageContent, gains, page_content
from leadscrawl.urls import site_of

if TYPE_CHECKING:
    from leadscrawl.rendering.chromium import Chromium, Rendering

logger = logging.getLogger(__name__)

SAMPLES_PER_PATTERN = 3
MAX_SAMPLES = 20  # plain pages looked at in one crawl, until one shows a product with its price
COMPARISONS = {"hollow": 4, "thin": 2}  # of those, rendered; apart, so thin ones cannot use up all
NEEDLESS_RENDERINGS = 10  # a crawl with so many, and no other, frees the site of the browser
_HTML = "text/html; charset=utf-8"


class RenderingMiddleware:
    """Acts on requests with `meta["page"]`, once Scrapy has downloaded them."""

    def __init__(self, crawler: Crawler) -> None:
        self.crawler = crawler
        self._needed: bool | None = None
        self._gained: Counter[bool] = Counter()  # renderings that showed more, and that did not
        self._samples_left = MAX_SAMPLES
        self.shortfall: str | None = None
        self._mode = "never"
        self._executable: str | None = None
        self._chromium: Chromium | None = None
        self._site: str | None = None
        self._sampled: Counter[str] = Counter()
        self._comparisons = dict(COMPARISONS)
        self._deciding = asyncio.Lock()

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        middleware = cls(crawler)
        crawler.signals.connect(middleware.close, signals.spider_closed)
        return middleware

    @property
    def verdict(self) -> bool | None:
        """Whether the site's next crawl needs the browser."""
        needless = self._gained[False] >= NEEDLESS_RENDERINGS and not self._gained[True]
        return False if needless else self._needed

    def configure(self, settings: CrawlSettings) -> None:
        self._mode = settings.render
        self._executable = None if self._mode == "never" else find_chromium(settings.chromium)

    async def close(self) -> None:
        self._mode = "never"
        if self._chromium:
            await self._chromium.close()

    async def measure(self, capture: Capture) -> str | None:
        """The page's bounding boxes, with its style sheets and without its scripts."""
        if self._mode == "never" or not (chromium := self._browser()):
            return None
        try:
            return (await chromium.render(capture, scripts=False)).layout
        except (RenderError, StoppedError) as error:
            logger.info("No boxes were taken of %s: %s", capture.url, error)
            return None

    async def process_request(self, request: Request) -> None:
        if not request.meta.get("page"):
            return
        if self._site != site_of(request.url):
            await self._recall(site_of(request.url))
        if self._renders_all:
            # The shell stays the same when the prices that it loads change.
            request.headers.pop("If-None-Match", None)
            request.headers.pop("If-Modified-Since", None)

    async def process_response(self, request: Request, response: Response) -> Response:
        if not request.meta.get("page") or self._mode == "never" or response.status != 200:
            return response
        capture = capture_of(response)
        if not has_page(capture):
            return response
        rendering = None
        async with self._deciding:  # every page waits for a comparison that is under way
            if not self._renders_all and self._wants_sample(response.url):
                rendering = await self._compare(capture)
        if self._renders_all and not rendering:
            rendering = await self._render(capture)
        return _rendered(request, response, rendering) if rendering else response

    @property
    def _renders_all(self) -> bool:
        return self._mode == "always" or (self._mode == "auto" and bool(self._needed))

    async def _recall(self, name: str) -> None:
        recorder = recorder_of(self.crawler)
        site = await recorder.call((await recorder.store()).get, Site, name)
        self._site, self._needed = name, site.needs_browser if site else None
        if self._needed is False:
            self._comparisons["thin"] = 0  # only a redesign is watched for

    def _wants_sample(self, url: str) -> bool:
        pattern = url_pattern(url)
        if self._samples_left <= 0 or self._sampled[pattern] >= SAMPLES_PER_PATTERN:
            return False
        self._sampled[pattern] += 1
        self._samples_left -= 1
        return True

    async def _compare(self, capture: Capture) -> "Rendering | None":
        """The rendering, if it shows more than the plain page."""
        plain = await self._sample(capture)
        if plain and plain.complete:
            self._needed, self._comparisons["thin"] = False, 0
            if plain.priced:
                self._samples_left = 0
        doubt = plain and ("hollow" if plain.hollow else "thin" if plain.thin else None)
        if not (plain and doubt and self._comparisons[doubt] and (chromium := self._browser())):
            return None
        self._comparisons[doubt] -= 1
        self.crawler.stats.inc_value("rendering/compared")
        try:
            rendering = await chromium.render(capture, scripts=True)
        except RenderError as error:
            logger.warning("%s is read without its scripts, since %s", capture.url, error)
            return None
        if rendering.moved_to:
            return rendering
        self._needed = await self._shows_more(rendering, plain, capture)
        return rendering if self._needed else None

    async def _shows_more(
        self, rendering: "Rendering", plain: PageContent, capture: Capture
    ) -> bool:
        body = rendering.html.encode(errors="replace")
        rendered = await self._sample(replace(capture, body=body, headers={"content-type": _HTML}))
        gained = bool(rendered and gains(plain, rendered))
        self._gained[gained] += 1
        return gained

    async def _sample(self, capture: Capture) -> PageContent | None:
        try:
            return await recorder_of(self.crawler).call(page_content, capture)
        except Exception:
            return None  # the pipelines record why a page cannot be read

    async def _render(self, capture: Capture) -> "Rendering | None":
        if not (chromium := self._browser()):
            self.shortfall = "the site needs a browser, and Chromium was not found"
            return None
        plain = await self._sample(capture)
        if plain and plain.kind == "blocked":
            return None
        self.crawler.stats.inc_value("rendering/rendered")
        rendering = await chromium.render(capture, scripts=True)
        if plain and not (self._gained[True] or rendering.moved_to):
            await self._shows_more(rendering, plain, capture)
        return rendering

    def _browser(self) -> "Chromium | None":
        if self._executable is None:
            _tell_of_missing_chromium()
        elif self._chromium is None:
            from leadscrawl.rendering.chromium import Chromium

            self._chromium = Chromium(self.crawler, self._executable)
        return self._chromium


def _rendered(request: Request, response: Response, rendering: "Rendering") -> Response:
    if rendering.moved_to:
        return response.replace(status=302, headers={"Location": rendering.moved_to}, body=b"")
    request.meta["layout"] = rendering.layout
    headers = response.headers.copy()
    headers["Content-Type"] = _HTML
    for validator in ("ETag", "Last-Modified"):
        headers.pop(validator, None)
    body = rendering.html.encode(errors="replace")
    return HtmlResponse(response.url, headers=headers, body=body, flags=["playwright"])


@cache
def _tell_of_missing_chromium() -> None:
    logger.warning("%s Going on without scripts and bounding boxes.", MISSING_CHROMIUM)
