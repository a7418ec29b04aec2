"""Notice a page that ends too soon, though its connection closed without an error."""

import re
from typing import Self

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.http import Response

from leadscrawl.crawling.recorder import recorder_of
from leadscrawl.records.facts import Snapshot
from leadscrawl.store.bodies import known_url, load_capture
from leadscrawl.store.interface import Store

CUT_SHORT = "the answer was cut short"
_START = re.compile(rb"<(?:!doctype html|html)", re.IGNORECASE)
_END = re.compile(rb"</(?:html|body)", re.IGNORECASE)
_START_WITHIN = 2048  # bytes; a part of a list, which has no end either, has no start


class CutShortMiddleware:
    """Asks for such a page once more, and then sets `meta["problem"]`, so that it is not read.

    HTML may leave out its end tags. So a page without them counts as cut short only if its last
    copy had them, or if it breaks off and most of the site's pages have them.
    """

    def __init__(self, crawler: Crawler) -> None:
        self.crawler = crawler
        self._ending = 0  # how many more of the crawl's pages had an end than had none

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(crawler)

    async def process_response(self, request: Request, response: Response) -> Request | Response:
        is_page = request.meta.get("page") and "download_stopped" not in response.flags
        if not (is_page and response.status == 200 and await self._is_cut_short(response)):
            return response
        self.crawler.stats.inc_value("leadscrawl/cut_short")
        if request.meta.get("was_cut_short"):
            request.meta["problem"] = CUT_SHORT
            return response
        return request.replace(meta=request.meta | {"was_cut_short": True}, dont_filter=True)

    async def _is_cut_short(self, response: Response) -> bool:
        body = response.body
        if not _START.search(body, 0, _START_WITHIN):
            return False
        if _END.search(body):
            self._ending += 1
            return False
        recorder = recorder_of(self.crawler)
        had_end = await recorder.call(_had_end, await recorder.store(), response.url)
        # Scrapy flags an answer whose only end was that of its connection.
        breaks_off = "partial" in response.flags or not body.rstrip().endswith(b">")
        is_cut = breaks_off and self._ending > 0 if had_end is None else had_end
        self._ending -= not is_cut
        return is_cut


def _had_end(store: Store, url: str) -> bool | None:
    """None unless the last answer was a whole page. So a site that drops the tags loses a day."""
    known = known_url(store, url)
    is_whole = known and known.content == known.snapshot
    snapshot = store.get(Snapshot, known.snapshot) if known and is_whole else None
    capture = load_capture(store, snapshot) if snapshot and not snapshot.rendered else None
    return bool(_END.search(capture.body)) if capture else None
