"""robots.txt as RFC 9309 has it. Scrapy's own middleware allows all when the file fails."""

import asyncio
import re
import zlib
from typing import Self
from weakref import WeakKeyDictionary

from protego import Protego
from scrapy import Request, signals
from scrapy.crawler import Crawler
from scrapy.exceptions import IgnoreRequest, StopDownload
from scrapy.http import Response
from scrapy.http.request import NO_CALLBACK
from scrapy.utils.httpobj import urlparse_cached

from leadscrawl.middlewares.redirects import RedirectLoopError

PRODUCT_TOKEN = "leadscrawl"
MAX_ROBOTS_BYTES = 512 * 1024  # RFC 9309 section 2.5 asks for at least 500 KiB

_IS_ROBOTS, _GZIPPED = "leadscrawl_robots", "leadscrawl_robots_gzipped"
_AGENT_LINE = re.compile(r"^[ \t]*user[- ]?agent[ \t:]+([^\s#][^\n#]*)", re.I | re.M)


class ForbiddenError(IgnoreRequest):
    """robots.txt does not allow the request."""


class RobotsMiddleware:
    def __init__(self, crawler: Crawler) -> None:
        self.crawler = crawler
        self.obey = crawler.settings.getbool("ROBOTSTXT_OBEY")
        self._rules: dict[str, asyncio.Task[Protego | Exception]] = {}
        self._received: WeakKeyDictionary[Request, int] = WeakKeyDictionary()

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        middleware = cls(crawler)
        crawler.signals.connect(middleware.stop_at_the_limit, signals.bytes_received)
        crawler.signals.connect(middleware.take_over_unpacking, signals.response_downloaded)
        return middleware

    def stop_at_the_limit(self, data: bytes, request: Request) -> None:
        if request.meta.get(_IS_ROBOTS):
            self._received[request] = self._received.get(request, 0) + len(data)
            if self._received[request] > MAX_ROBOTS_BYTES:
                raise StopDownload(fail=False)

    def take_over_unpacking(self, response: Response, request: Request) -> None:
        """Scrapy unpacks all of a body or none, and only the start of this one is wanted."""
        if not request.meta.get(_IS_ROBOTS):
            return
        sent = (response.headers.pop("Content-Encoding", None) or [b""])[0].lower()
        if sent in (b"gzip", b"x-gzip"):
            response.flags.append(_GZIPPED)
        elif sent and 200 <= response.status < 300:  # it was not asked for
            response.headers["Content-Encoding"] = sent
            request.meta.pop("download_maxsize", None)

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
        request = Request(
            f"{origin}/robots.txt",
            headers={"Accept-Encoding": "gzip"},
            meta={"dont_obey_robotstxt": True, _IS_ROBOTS: True, "download_maxsize": 0},
            callback=NO_CALLBACK,
        )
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
        if _GZIPPED in response.flags and body.startswith(b"\x1f\x8b"):
            try:
                body = zlib.decompressobj(wbits=31).decompress(body, MAX_ROBOTS_BYTES + 1)
            except zlib.error:
                return ForbiddenError("robots.txt cannot be unpacked, which forbids the whole site")
        return parse_robots(body)


def parse_robots(body: bytes) -> Protego:
    """The rules in its first `MAX_ROBOTS_BYTES`, without a line that is cut there."""
    text = re.sub(r"\r\n?", "\n", body[:MAX_ROBOTS_BYTES].decode("utf-8-sig", errors="replace"))
    if len(body) > MAX_ROBOTS_BYTES:
        text = text.rpartition("\n")[0]
    return Protego.parse(_AGENT_LINE.sub(lambda line: f"User-agent: {_agent(line[1])}", text))


def _agent(named: str) -> str:
    """Protego would take a group for "leads" as ours, and miss one for "leadscrawl/0.2"."""
    if named.split()[0] == "*":
        return "*"
    tokens = (re.split(r"[^\w-]", name.strip(" \t*"))[0] for name in named.lower().split(","))
    return PRODUCT_TOKEN if PRODUCT_TOKEN in tokens else "another"
