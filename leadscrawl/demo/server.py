"""Serves all the demo's sites on one loopback port, each under its own `.localhost` name."""

import hashlib
import threading
from datetime import datetime
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Self

from leadscrawl.demo.pages import DemoAnswer, not_found
from leadscrawl.demo.press import PAPERS
from leadscrawl.demo.shops import SHOPS

SITES = tuple(site.name for site in (*SHOPS, *PAPERS))


class DemoWeb(ThreadingHTTPServer):
    """Set `day` to move through the script. Serves while it is used as a context manager."""

    request_queue_size = 64

    def __init__(self, first_day: datetime, port: int = 0) -> None:
        super().__init__(("127.0.0.1", port), _Handler)
        self.first_day = first_day
        self.day = 0

    def url(self, site: str) -> str:
        """The origin of one of `SITES`."""
        return f"http://{site}.localhost:{self.server_port}"

    def answer(self, site: str, path: str) -> DemoAnswer:
        """What the site serves at that path today."""
        origin = self.url(site)
        if path == "/robots.txt":
            rules = f"User-agent: *\nDisallow: /cart\nSitemap: {origin}/sitemap.xml\n"
            return DemoAnswer(rules, content_type="text/plain")
        for shop in SHOPS:
            if shop.name == site:
                return shop.answer(origin, path, self.day)
        for paper in PAPERS:
            if paper.name == site:
                return paper.answer(origin, path, self.day, self.first_day)
        return not_found()

    def __enter__(self) -> Self:
        threading.Thread(target=self.serve_forever, name="demo web", daemon=True).start()
        return self

    def __exit__(self, *_: object) -> None:
        self.shutdown()
        self.server_close()


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True
    server: DemoWeb

    def do_GET(self) -> None:
        answer = self.server.answer(self.headers.get("Host", "").partition(".")[0], self.path)
        body = answer.body.encode()
        etag = f'"{hashlib.sha256(body).hexdigest()[:16]}"'
        unchanged = answer.status == 200 and self.headers.get("If-None-Match") == etag
        self.send_response(304 if unchanged else answer.status)
        self.send_header("ETag", etag)
        if answer.location:
            self.send_header("Location", answer.location)
        if not unchanged:
            self.send_header("Content-Type", f"{answer.content_type}; charset=utf-8")
            self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        if not unchanged:
            self.wfile.write(body)

    def log_message(self, format: str, *args: object) -> None:
        """Quiet: the crawl has its own progress."""
