"""A shop of any size in a theme of the demo, as pages in hand or served on loopback."""

import threading
import uuid
from dataclasses import dataclass, replace
from decimal import Decimal
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from leadscrawl.demo.pages import data, render
from leadscrawl.demo.shops import SHOPS
from leadscrawl.records.facts import Capture

PER_CATEGORY = 49  # with its own page, a category is 50 pages
PRICE_LIFE = 50  # days; each product has its own day of change
_ITEMS = SHOPS[0].items(0)


@dataclass
class MadeUpShop:
    """Every answer has a new token. Categories form a tree, ten to a branch."""

    products: int
    origin: str = "https://shop.example"
    day: int = 0
    first: int = 0  # the number of its first product; shops with the same numbers sell the same
    menu_links: int = 0  # on every page, to addresses that robots.txt forbids

    def captures(self):
        paths = [f"/c/{n}" for n in range(self._categories)]
        paths += [f"/products/{n}" for n in range(self.products)]
        headers = {"content-type": "text/html; charset=utf-8"}
        return [Capture(url=self.origin + p, headers=headers, body=self.page(p)) for p in paths]

    def page(self, path):
        section, _, number = path.strip("/").partition("/")
        if section == "robots.txt":
            return b"User-agent: *\nDisallow: /range/"
        if section not in ("", "c", "products"):
            return b""
        number = int(number or 0)
        own = self._item(number) if section == "products" else None
        start = number - number % PER_CATEGORY if own else number * PER_CATEGORY
        shown = range(start, min(start + (3 if own else PER_CATEGORY), self.products))
        below = [] if own else range(10 * number + 1, min(10 * number + 11, self._categories))
        html = render(
            "tarnside.html",
            url=self.origin + path,
            heading=own.name if own else f"Range {number}",
            menu={f"/c/{n}": f"Range {n}" for n in below},
            item=own,
            items=[replace(self._item(n), price="") for n in shown],
            text=data("wording")["en"]["info_text"],
        ).body
        menu = "".join(
            f'<li><a href="/range/{n}">Range {n}</a></li>' for n in range(self.menu_links)
        )
        html = html.replace("</nav>", f"<ul>{menu}</ul></nav>" if menu else "</nav>")
        return html.replace(
            "</head>", f'<meta name="csrf" content="{uuid.uuid4()}"></head>'
        ).encode()

    def serve(self):
        """Returns its start URL."""
        shop = self

        class Handler(BaseHTTPRequestHandler):
            protocol_version = "HTTP/1.1"
            disable_nagle_algorithm = True

            def do_GET(self):
                body = shop.page(self.path)
                self.send_response(200 if body else 404)
                self.send_header("Content-Type", "text/html; charset=utf-8")
                self.send_header("Content-Length", str(len(body)))
                self.end_headers()
                self.wfile.write(body)

            def log_message(self, *_):
                pass

        server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        self.origin = f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, daemon=True).start()
        return self.origin

    @property
    def _categories(self):
        return -(-self.products // PER_CATEGORY)

    def _item(self, place):
        number = self.first + place
        like = _ITEMS[number % len(_ITEMS)]
        amount = Decimal(4000 + number * 37 % 9000) / 100 + (self.day + number) // PRICE_LIFE
        return replace(
            like,
            path=f"/products/{place}",
            name=f"{like.name} {number}",
            sku=f"TA-{number}",
            gtin=_gtin(number),
            amount=f"{amount:.2f}",
            price=f"£{amount:.2f}",
            was=None,
        )


def _gtin(number):
    digits = f"501234{number:06d}"
    return digits + str(-sum(int(d) * (1 + i % 2 * 2) for i, d in enumerate(digits)) % 10)
