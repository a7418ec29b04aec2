"""Answer a browser's requests through Scrapy, so that they keep to all of the crawl's rules."""

import logging
import re
from contextlib import suppress

from playwright.async_api import Error, Route
from playwright.async_api import Request as BrowserRequest
from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.http import Response
from scrapy.http.request import NO_CALLBACK

from leadscrawl.crawling.failures import StoppedError, describe
from leadscrawl.html.encoding import decode
from leadscrawl.html.link_kinds import is_action
from leadscrawl.records.facts import Capture
from leadscrawl.urls import site_of, url_key

logger = logging.getLogger(__name__)

MAX_ASSET_BYTES = 64 * 2**20  # scripts and style sheets that a crawl keeps, to fetch each once
MAX_DOWNLOADS = {"stylesheet": 40, "script": 80, "xhr": 15, "fetch": 15}  # for one page
_ASSETS = ("stylesheet", "script")
# They add nothing to a page, and would count the crawler as a visitor.
_TRACKERS = re.compile(
    r"(?:^|\.)(?:google-analytics|googletagmanager|googlesyndication|googleadservices|doubleclick"
    r"|facebook|hotjar|clarity|criteo|taboola|outbrain|tiktok|segment|mixpanel)\.(?:com|net|ms|io)$"
)
_OWN_HEADERS = ("user-agent", "accept-encoding", "accept-language", "content-length", "host")
_TRANSPORT_HEADERS = ("content-encoding", "content-length", "transfer-encoding")
_POLICY = "font-src 'none'; media-src 'none'; frame-src 'none'; object-src 'none'"
_NOT_FOUND = (404, 410)


class Assets:
    def __init__(self) -> None:
        self.responses: dict[str, Response] = {}
        self._size = 0

    def keep(self, url: str, response: Response) -> None:
        self._size += len(response.body) + len(url)
        if self._size > MAX_ASSET_BYTES:
            self.responses, self._size = {}, len(response.body)
        self.responses[url] = response


class Traffic:
    """Of one page in the browser. The page itself has been downloaded already."""

    def __init__(self, crawler: Crawler, capture: Capture, assets: Assets, scripts: bool) -> None:
        self.crawler, self.capture, self.assets, self.scripts = crawler, capture, assets, scripts
        self.pending = 0
        self.answered = 0
        self.moved_to: str | None = None  # where a script sent the browser
        self.problem: Exception | None = None  # why the page may lack some of its content
        self._served = False
        self._left = dict(MAX_DOWNLOADS)

    async def answer(self, route: Route, request: BrowserRequest) -> None:
        with suppress(Error):  # the page has been closed meanwhile
            if request.is_navigation_request():
                await self._navigate(route, request)
            elif (response := await self._fetch(request)) is not None:
                headers = _headers_of(response)
                await route.fulfill(status=response.status, headers=headers, body=response.body)
            else:
                await route.abort()

    async def _navigate(self, route: Route, request: BrowserRequest) -> None:
        if not self._served:
            self._served = True
            headers = {n: v for n, v in self.capture.headers.items() if n not in _TRANSPORT_HEADERS}
            source = decode(self.capture.body, headers.get("content-type", ""))
            headers["content-type"] = "text/html; charset=utf-8"
            # Policies add up. With scripts turned off altogether, ours could not measure either.
            ours = _POLICY if self.scripts else f"{_POLICY}; script-src 'none'"
            policies = filter(None, (headers.get("content-security-policy"), ours))
            headers["content-security-policy"] = ", ".join(policies)
            await route.fulfill(headers=headers, body=source.encode(errors="replace"))
            return
        is_main = request.frame.parent_frame is None
        if (
            is_main
            and request.method == "GET"
            and url_key(request.url) != url_key(self.capture.url)
        ):
            self.moved_to = request.url
        await route.fulfill(status=204)  # on which a browser stays where it is

    async def _fetch(self, request: BrowserRequest) -> Response | None:
        url, kind = request.url, request.resource_type
        if url in self.assets.responses and kind in _ASSETS:
            return self.assets.responses[url]
        if not self._left.get(kind) or request.method not in ("GET", "POST"):
            return None
        if _TRACKERS.search(site_of(url)) or (kind not in _ASSETS and is_action(url)):
            return None
        self._left[kind] -= 1
        self.pending += 1
        try:
            response = await self._download(request)
        finally:
            self.pending -= 1
            self.answered += 1
        if response is not None and kind in _ASSETS and response.status in (200, *_NOT_FOUND):
            self.assets.keep(url, response)
        return response

    async def _download(self, asked: BrowserRequest) -> Response | None:
        headers = {n: v for n, v in (await asked.all_headers()).items() if n not in _OWN_HEADERS}
        try:
            request = Request(
                asked.url,
                NO_CALLBACK,
                asked.method,
                headers,
                asked.post_data_buffer,
                meta={"follow": lambda onward: not is_action(onward.url), "max_retry_times": 1},
            )
            return await self.crawler.engine.download_async(request)
        except Exception as error:
            logger.debug("The browser did not get %s: %s", asked.url, describe(error))
            if isinstance(error, StoppedError) and site_of(asked.url) == site_of(self.capture.url):
                self.problem = error
            return None


def _headers_of(response: Response) -> dict[str, str]:
    headers = {
        name.decode("latin-1").lower(): b"\n".join(values).decode("latin-1")
        for name, values in response.headers.items()
    }
    return {name: value for name, value in headers.items() if name not in _TRANSPORT_HEADERS}
