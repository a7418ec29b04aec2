"""One Chromium, driven through scrapy-playwright, that is replaced whenever it misbehaves."""

import asyncio
import logging
from contextlib import suppress
from dataclasses import dataclass
from time import monotonic

from playwright.async_api import BrowserContext, Page, Playwright, ViewportSize, async_playwright
from scrapy import Request
from scrapy.crawler import Crawler
from scrapy_playwright.handler import ScrapyPlaywrightDownloadHandler
from scrapy_playwright.page import PageMethod

from leadscrawl.crawling.failures import RenderError, StoppedError
from leadscrawl.errors import LimitError
from leadscrawl.html.document import Document
from leadscrawl.kinds.deciding import page_kind
from leadscrawl.records.facts import Capture
from leadscrawl.rendering.browser import LAUNCH_FLAGS
from leadscrawl.rendering.browser_traffic import Assets, Traffic
from leadscrawl.wrappers.layout import LAYOUT_SCRIPT, VIEWPORT

logger = logging.getLogger(__name__)
# Each failure that it reports with a traceback is retried or recorded here.
logging.getLogger("scrapy-playwright").setLevel(logging.ERROR)

TRIES = 2
PAGES_PER_BROWSER = 200  # after which what it has leaked is given back
IDLE_SECONDS = 30  # a crawl that only took boxes should not hold a browser's memory for hours
QUIET_SECONDS = 0.5  # without a request or a change, after which a page counts as complete
SETTLE_SECONDS = 5  # for a page that never stops changing
MAX_SCROLLS = 10  # of an endless list; each costs the site a request or two
_LAUNCH_SECONDS = 60
_CLOSE_SECONDS = 5
_TICK = 0.05
_CONTENT_SIZE = "() => document.documentElement.textContent.length + document.links.length"
# Fast themes load style sheets for print, or ahead, and switch them on with a script.
_APPLY_DEFERRED_STYLES = """() => Promise.all(
  [...document.querySelectorAll("link[onload][media=print], link[rel=preload][as=style]")].map(
    link => new Promise(done => {
      const sheet = Object.assign(document.createElement("link"), {rel: "stylesheet"});
      Object.assign(sheet, {href: link.href, onload: done, onerror: done});
      link.href ? link.replaceWith(sheet) : done();
    })))"""


@dataclass(slots=True)
class Rendering:
    html: str = ""
    layout: str | None = None
    moved_to: str | None = None


class Chromium:
    """Shows one page at a time.

    scrapy-playwright is handed its pages, since it would start its own browser's driver with the
    engine, and could not replace one that hangs. Most crawls need a browser briefly or never.
    """

    def __init__(self, crawler: Crawler, executable: str) -> None:
        self.crawler, self.executable = crawler, executable
        self._timeout = crawler.settings.getfloat("DOWNLOAD_TIMEOUT")
        self._assets = Assets()
        self._turn = asyncio.Lock()
        self._handler = ScrapyPlaywrightDownloadHandler.from_crawler(crawler)
        self._handler.config.target_closed_max_retries = 0
        self._driver: Playwright | None = None
        self._context: BrowserContext | None = None
        self._pages = 0
        self._idle: asyncio.Task[None] | None = None
        self._closed = False

    async def render(self, capture: Capture, *, scripts: bool) -> Rendering:
        async with self._turn:
            if self._idle:
                self._idle.cancel()
            try:
                return await self._render_with_retries(capture, scripts)
            finally:
                self._idle = None if self._closed else asyncio.create_task(self._rest())

    async def close(self) -> None:
        self._closed = True
        async with self._turn:
            if self._idle:
                self._idle.cancel()
            await self._discard()

    async def _render_with_retries(self, capture: Capture, scripts: bool) -> Rendering:
        problem = ""
        for _ in range(TRIES):
            if self._pages >= PAGES_PER_BROWSER:
                await self._discard()
            try:
                return await self._show(capture, scripts)
            except StoppedError:
                raise
            except Exception as error:
                problem = str(error).partition("\n")[0] or type(error).__name__
                logger.info("The browser failed on %s: %s", capture.url, problem)
                self.crawler.stats.inc_value("rendering/restarts")
                await self._discard()
        raise RenderError(f"the browser failed: {problem}")

    async def _show(self, capture: Capture, scripts: bool) -> Rendering:
        self._check_open()
        page = await asyncio.wait_for(self._new_page(), _LAUNCH_SECONDS)
        self._pages += 1
        traffic, rendering = Traffic(self.crawler, capture, self._assets, scripts), Rendering()
        request = _request(page, traffic, rendering)
        shown = asyncio.create_task(self._handler.download_request(request))
        try:
            await self._watch(shown, traffic)
            rendering.moved_to = traffic.moved_to
            if not rendering.moved_to:
                shown.result()
        finally:
            shown.cancel()
            shown.add_done_callback(lambda task: task.cancelled() or task.exception())
        await asyncio.wait_for(page.close(), _CLOSE_SECONDS)
        if traffic.problem:
            raise traffic.problem
        return rendering

    async def _new_page(self) -> Page:
        if self._context is None:
            self._driver = await async_playwright().start()
            browser = await self._driver.chromium.launch(
                executable_path=self.executable,
                args=[*LAUNCH_FLAGS, "--blink-settings=imagesEnabled=false"],
                handle_sigint=False,  # Ctrl-C lets the pages in hand finish
            )
            self._context = await browser.new_context(
                viewport=ViewportSize(width=VIEWPORT["width"], height=VIEWPORT["height"]),
                user_agent=self.crawler.settings["USER_AGENT"],
                service_workers="block",
                accept_downloads=False,
            )
            # A timeout would count the waits between polite requests.
            self._context.set_default_navigation_timeout(0)
        return await self._context.new_page()

    async def _watch(self, shown: asyncio.Task[object], traffic: Traffic) -> None:
        """A hard deadline, since a busy script or a killed browser may never answer.

        The clock stands still while Scrapy fetches for the page, which is bounded by itself.
        """
        spent = 0.0
        while not (shown.done() or traffic.moved_to):
            before = monotonic()
            await asyncio.wait([shown], timeout=_TICK)
            spent += 0 if traffic.pending else monotonic() - before
            self._check_open()
            if spent > self._timeout:
                raise TimeoutError(f"the page hung for {self._timeout:g} seconds")

    def _check_open(self) -> None:
        if self._closed:
            raise StoppedError("the crawl has ended")

    async def _rest(self) -> None:
        await asyncio.sleep(IDLE_SECONDS)
        async with self._turn:
            await self._discard()

    async def _discard(self) -> None:
        driver, self._driver, self._context, self._pages = self._driver, None, None, 0
        if driver:
            with suppress(Exception):  # stopping it also kills a browser that no longer answers
                await asyncio.wait_for(driver.stop(), _CLOSE_SECONDS)


def _request(page: Page, traffic: Traffic, rendering: Rendering) -> Request:
    async def route(page: Page, _: Request) -> None:
        await page.route("**", traffic.answer)  # the newest route is asked first

    async def read(page: Page) -> None:
        if traffic.scripts:
            await _settle(page, traffic)
            rendering.html = await page.content()
            if await asyncio.to_thread(_is_list, rendering.html, traffic.capture.url):
                await _scroll(page, traffic)
                rendering.html = await page.content()
        else:
            await page.evaluate(_APPLY_DEFERRED_STYLES)
        layout = await page.evaluate(LAYOUT_SCRIPT)
        rendering.layout = layout if isinstance(layout, str) else None

    meta = {
        "playwright": True,
        "playwright_page": page,
        "playwright_include_page": True,
        "playwright_page_init_callback": route,
        "playwright_page_methods": [PageMethod(read)],
    }
    return Request(traffic.capture.url, meta=meta)


async def _settle(page: Page, traffic: Traffic) -> None:
    state, changed, waited = None, monotonic(), 0.0
    while monotonic() - changed < QUIET_SECONDS and waited < SETTLE_SECONDS:
        await asyncio.sleep(_TICK)
        now = (await page.evaluate(_CONTENT_SIZE), traffic.answered)
        if traffic.pending or now != state:
            state, changed = now, monotonic()
        waited += 0 if traffic.pending else _TICK


def _is_list(html: str, url: str) -> bool:
    """Only a shop's list is scrolled: below a product or a story come other ones."""
    try:
        return page_kind(Document.from_html(html, url)) == "category"
    except LimitError:
        return False


async def _scroll(page: Page, traffic: Traffic) -> None:
    """To the end of the page, for as long as that brings more."""
    for _ in range(MAX_SCROLLS):
        size = await page.evaluate(_CONTENT_SIZE)
        await page.evaluate("scrollTo(0, document.documentElement.scrollHeight)")
        await _settle(page, traffic)
        if await page.evaluate(_CONTENT_SIZE) == size:
            break
    await page.evaluate("scrollTo(0, 0)")
