"""Ask only for what has changed, and download no file that is not a page."""

from collections.abc import Mapping
from typing import Self

from scrapy import Request, signals
from scrapy.crawler import Crawler
from scrapy.exceptions import StopDownload
from scrapy.http import Headers

from leadscrawl.crawling.known import Known
from leadscrawl.urls import clean_url

# Servers give pages the last two types by mistake.
_PAGE_TYPES = (b"html", b"text/plain", b"application/octet-stream")


class ConditionalMiddleware:
    """Acts on requests with `meta["page"]`. The spider fills `known`, by URL."""

    def __init__(self) -> None:
        self.known: Mapping[str, Known] = {}

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        middleware = cls()
        crawler.signals.connect(middleware.stop_files, signals.headers_received)
        return middleware

    def process_request(self, request: Request) -> None:
        if not request.meta.get("page"):
            return
        # After a redirect, these are still the ones of the URL before.
        request.headers.pop("If-None-Match", None)
        request.headers.pop("If-Modified-Since", None)
        known = self.known.get(clean_url(request.url))
        if request.meta.get("afresh"):
            request.headers["Cache-Control"] = "no-cache"
        elif known and known.condition:
            name, value = known.condition
            request.headers[name] = value.encode("latin-1", "replace")

    def stop_files(self, headers: Headers, request: Request) -> None:
        declared = (headers.get("Content-Type") or b"html").lower()
        types = (*_PAGE_TYPES, b"json") if request.meta.get("list") else _PAGE_TYPES
        is_file = not any(page_type in declared for page_type in types)
        if is_file and request.meta.get("page") and "Location" not in headers:
            raise StopDownload(fail=False)
