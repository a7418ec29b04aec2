"""Small sites on one loopback server, each under its own `*.localhost` name."""

import hashlib
import json
import os
import subprocess
import sys
import threading
import time
from contextlib import suppress
from dataclasses import dataclass, field
from email.message import Message
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import urlsplit

from leadscrawl.records.facts import Run
from leadscrawl.records.readings import Offer
from leadscrawl.store import open_store
from leadscrawl.store.query import Is

ROOT = Path(__file__).parents[2]
LEADSCRAWL = [sys.executable, "-m", "leadscrawl"]
SCRAPY = [sys.executable, "-m", "scrapy"]
GOODS = ["Kettle", "Teapot", "Lantern", "Blanket", "Stool", "Mirror", "Bucket", "Ladle"]


@dataclass
class Answer:
    body: str | bytes = ""
    status: int = 200
    headers: dict = field(default_factory=dict)


@dataclass
class Hit:
    path: str
    time: float
    headers: Message
    status: int = 0


@dataclass
class FakeSite:
    """A page is HTML, an `Answer`, or a function of the request. "*" answers all other paths."""

    name: str
    pages: dict
    log: list[Hit] = field(default_factory=list)

    @property
    def url(self):
        return f"http://{self.name}/"

    @property
    def paths(self):
        return [hit.path for hit in self.log]

    def wait_for(self, condition, seconds=120):
        deadline = time.monotonic() + seconds
        while not condition(self):
            assert time.monotonic() < deadline, self.paths
            time.sleep(0.01)


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_GET(self):
        site = self.server.sites[self.headers["Host"]]
        if self.path.startswith("http"):  # asked as a proxy
            self.path = urlsplit(self.path).path
        hit = Hit(self.path, time.monotonic(), self.headers)
        site.log.append(hit)
        answer = site.pages.get(self.path, site.pages.get("*", Answer("Not found", 404)))
        answer = answer(self) if callable(answer) else answer
        if answer is None:
            self.close_connection = True
        else:
            hit.status = self.send(answer if isinstance(answer, Answer) else Answer(answer))

    def send(self, answer):
        body = answer.body.encode() if isinstance(answer.body, str) else answer.body
        status, headers = answer.status, {"Content-Type": "text/html; charset=utf-8"}
        if status == 200:
            headers["ETag"] = f'"{hashlib.sha256(body).hexdigest()[:16]}"'
            if self.headers["If-None-Match"] == headers["ETag"]:
                status, body = 304, b""
        self.send_response(status)
        for name, value in (headers | answer.headers | {"Content-Length": len(body)}).items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(body)
        return status

    def handle(self):
        with suppress(OSError):  # the crawler hangs up on purpose
            super().handle()

    def log_message(self, *_):
        pass


class Web(ThreadingHTTPServer):
    request_queue_size = 128

    def __init__(self, tls=None):
        super().__init__(("127.0.0.1", 0), Handler)
        if tls:
            self.socket = tls.wrap_socket(self.socket, server_side=True)
        self.sites = {}
        threading.Thread(target=self.serve_forever, args=(0.05,), daemon=True).start()

    def site(self, label, pages):
        return self.host(f"{label}.localhost:{self.server_port}", pages)

    def host(self, name, pages):
        self.sites[name] = FakeSite(name, pages)
        return self.sites[name]

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()


def page(body, head="", title="Tarn Supplies"):
    return (
        f'<!doctype html><html lang="en"><head><title>{title}</title>{head}</head><body>'
        f'<nav><a href="/">Home</a></nav><main>{body}</main></body></html>'
    )


def links(*paths):
    return "".join(f'<p><a href="{path}">See {path}</a></p>' for path in paths)


def redirect(location, status=301, **headers):
    return Answer("", status, {"Location": location, **headers})


def name_of(number):
    return f"{GOODS[number % len(GOODS)]} No. {number}"


def price_of(number):
    return f"{10 + number}.50"


def product_body(number, price=None):
    return (
        f'<h1>{name_of(number)}</h1><p class="price">£{price or price_of(number)}</p>'
        '<form action="/cart/add"><button>Add to cart</button></form>'
        f"<p>Our {name_of(number)} is made by hand and lasts for years.</p>"
    )


def product(number, price=None, extra="", head=""):
    offer = {"@type": "Offer", "price": price or price_of(number), "priceCurrency": "GBP"}
    markup = {"@context": "https://schema.org", "@type": "Product", "name": name_of(number)}
    head += f'<script type="application/ld+json">{json.dumps(markup | {"offers": offer})}</script>'
    return page(product_body(number, price) + extra, head, name_of(number))


def article(number):
    title = f"The harbour reopens, part {number}"
    markup = {"@type": "NewsArticle", "headline": title, "datePublished": "2025-03-01"}
    text = f"<p>On day {number} the boats came back, and the town turned out to see them land.</p>"
    head = f'<script type="application/ld+json">{json.dumps(markup)}</script>'
    return page(f"<article><h1>{title}</h1>{text * 12}</article>", head, title)


def shop(count, *more_links):
    products = {f"/products/item-{n}": product(n) for n in range(count)}
    return {"/": page(links(*products, *more_links))} | products


def environment(**variables):
    own = {n: v for n, v in os.environ.items() if not n.lower().endswith("_proxy")}
    return own | {"PYTHONPATH": str(ROOT), "OMP_NUM_THREADS": "1"} | variables


def run(command, folder, **variables):
    return subprocess.run(
        list(map(str, command)),
        cwd=folder,
        env=environment(**variables),
        capture_output=True,
        text=True,
        timeout=300,
    )


def crawl_command(sites, *options):
    given = [site if isinstance(site, str) else site.url for site in sites]
    return [*LEADSCRAWL, "crawl", *given, "--delay", "0", "--render", "never", *options]


@dataclass
class Crawled:
    folder: Path
    code: int
    stderr: str

    def records(self, kind, site, *where, order=()):
        with open_store(self.folder / "leadscrawl.db", create=False) as store:
            return list(store.scan(kind, [Is("site", site.name), *where], order=order))

    def run(self, site):
        return self.records(Run, site, order=["started_at"])[-1]

    def prices(self, site):
        offers = self.records(Offer, site, Is("run", self.run(site).id))
        return {offer.name: str(offer.price) for offer in offers}

    def error(self, site):
        lines = self.stderr.splitlines()
        return next(x for x in lines if x.startswith("leadscrawl: ") and site.name in x)


def crawl(folder, sites, *options, **variables):
    """Later options win over `--delay 0 --render never`."""
    done = run(crawl_command(sites, *options), folder, **variables)
    assert "Traceback" not in done.stderr, done.stderr
    assert done.stdout == ""
    return Crawled(folder, done.returncode, done.stderr)


def expected_prices(numbers):
    return {name_of(number): price_of(number) for number in numbers}
