"""A made-up retailer of any size. Subclasses change how it lets a visitor find a brand."""

import json
import random
from dataclasses import dataclass
from decimal import Decimal
from urllib.parse import parse_qsl, urlencode, urlsplit

from tests.crawling.web import Answer

MINE = "Velmora"
BRANDS = ["Altura", "Brenna", "Corvid", "Dunmore", "Elkhart", "Fenwick", "Garrow", "Hollis"]
HILLS = ["Fell", "Ridge", "Moor", "Tarn", "Crag", "Dale", "Scree", "Beck", "Gill", "Pike", "Howe"]
GOODS = ["Boot", "Jacket", "Rucksack", "Lantern", "Stove"]
BUY = "<form method=post action=/cart/add><button>Add to basket</button></form>"
MISSING = Answer("<html><title>Not found</title><h1>404 Not Found</h1></html>", 404)


@dataclass
class Item:
    number: int
    brand: str
    price: Decimal

    @property
    def kind(self):
        return GOODS[self.number % len(GOODS)]

    @property
    def model(self):
        return f"{HILLS[self.number // 5 % len(HILLS)]} {self.kind} {self.number // 55 + 1}"

    @property
    def gtin(self):
        digits = f"001234{self.number:06d}"  # a UPC, whose leading zero is part of it
        check = -sum(int(digit) * (1 + place % 2 * 2) for place, digit in enumerate(digits)) % 10
        return f"{digits[1:]}{check}"


def as_json(value, **headers):
    return Answer(json.dumps(value), headers={"Content-Type": "application/json"} | headers)


class Retailer:
    """Its start page lists everything, with prices. Call it to answer a request."""

    menu = head = ""
    brands = BRANDS
    has_tile_prices = True

    def __init__(self, size=400, mine=8, per_page=6, seed=1):
        chance = random.Random(seed)
        own = set(chance.sample(range(size // 4, size), mine))
        self.per_page, self.items = per_page, {}
        for number in range(size):
            self.add(number, MINE if number in own else chance.choice(self.brands))

    def add(self, number, brand):
        self.items[number] = Item(number, brand, Decimal("40.50") + 3 * (number % 90))
        return self.items[number]

    def of(self, brand):
        return [item for item in self.items.values() if item.brand == brand]

    def prices(self, brand=None):
        return {self.name(i): str(i.price) for i in (self.of(brand) if brand else self.all)}

    @property
    def all(self):
        return list(self.items.values())

    def __call__(self, request):
        parts = urlsplit(request.path)
        return self.answer(parts.path, dict(parse_qsl(parts.query))) or MISSING

    def answer(self, path, query):
        if path == "/":
            return self.listing("All gear", self.all, path, query)
        number = path.rpartition("/")[2].rpartition("-")[2]
        item = self.items.get(int(number)) if number.isdecimal() else None
        return self.product(item) if item and path == self.address(item) else None

    def name(self, item):
        return f"{item.brand} {item.model}"

    def address(self, item):
        return f"/p/{item.number}"

    def money(self, price):
        return f"£{price:,.2f}"

    def page(self, title, main):
        return (
            f"<!doctype html><html lang=en><head><title>{title} | Hill Stores</title>{self.head}"
            f"</head><body><header><a href=/>Hill Stores</a> {self.menu} <a href=/cart>Basket (0)"
            f"</a></header><main><h1>{title}</h1>{main}</main>"
            "<footer>Prices include VAT</footer></body></html>"
        )

    def product(self, item):
        return self.page(
            self.name(item),
            f"<img src=/img/{item.number}.jpg><p class=price>{self.money(item.price)}</p>{BUY}"
            f"<dl><dt>SKU<dd>HS-{item.number}<dt>EAN<dd>{item.gtin}<dt>Brand<dd>{item.brand}</dl>"
            f"<p class=description>The {item.model} is made for long days on the hill.</p>",
        )

    def tile(self, item):
        price = f"<span class=price>{self.tile_price(item)}</span>" * self.has_tile_prices
        link = f"<a href={self.address(item)}>{self.name(item)}</a>"
        return f"<div class=tile><img src=/img/{item.number}.jpg>{link}{price}</div>"

    def tile_price(self, item):
        return self.money(item.price)

    def more(self, path, query, number):
        return f'<a rel=next href="{path}?{urlencode(query | {"page": number})}">Next</a>'

    def tiles(self, items, path, query):
        number = int(query.get("page", 1))
        shown = items[(number - 1) * self.per_page : number * self.per_page]
        more = self.more(path, query, number + 1) * (number * self.per_page < len(items))
        return "".join(map(self.tile, shown)) + more

    def listing(self, title, items, path, query):
        return self.page(title, f"<p>{len(items)} products</p>{self.tiles(items, path, query)}")


class WithBrandPages(Retailer):
    menu = "<a href=/x/1>Brands</a>"

    def answer(self, path, query):
        if path == "/x/1":
            links = (f"<li><a href=/b/{n}>{b}</a>" for n, b in enumerate([*self.brands, MINE]))
            return self.page("Our range", f"<ul>{''.join(links)}</ul>")
        if path.startswith("/b/"):
            brand = [*self.brands, MINE][int(path.split("/")[2])]
            return self.listing(self.brand_title(brand), self.of(brand), path, query)
        return super().answer(path, query)

    def brand_title(self, brand):
        return brand


class WithSearch(Retailer):
    menu = "<form action=/find><input name=q></form>"
    field = "q"

    def answer(self, path, query):
        if path == "/find":
            return self.listing("Results", self.results(query.get(self.field, "")), path, query)
        return super().answer(path, query)

    def results(self, asked):
        wanted = set(asked.lower().split())
        return [
            item
            for item in self.all
            if asked == item.gtin or wanted <= set(f"{item.brand} {item.model}".lower().split())
        ]


class WithSitemaps(Retailer):
    per_sitemap = 50_000

    def address(self, item):
        return f"/p/{self.name(item).lower().replace(' ', '-')}-{item.number}"

    def answer(self, path, query):
        if path != "/sitemap.xml":
            return super().answer(path, query)
        if "from" in query:
            items = self.all[int(query["from"]) :][: self.per_sitemap]
            body = "".join(f"<url><loc>{self.address(item)}</loc></url>" for item in items)
            return Answer(f"<urlset>{body}</urlset>", headers={"Content-Type": "text/xml"})
        starts = range(0, len(self.items), self.per_sitemap)
        body = "".join(f"<sitemap><loc>{path}?from={start}</loc></sitemap>" for start in starts)
        return Answer(f"<sitemapindex>{body}</sitemapindex>", headers={"Content-Type": "text/xml"})


class Shopify(Retailer):
    head = '<script>Shopify.shop = "h.myshopify.com"; Shopify.currency = {"active":"GBP"};</script>'
    has_tile_prices = False

    def address(self, item):
        return f"/products/item-{item.number}"

    def answer(self, path, query):
        if path != "/products.json":
            return super().answer(path, query)
        size, number = min(int(query["limit"]), 250), int(query.get("page", 1))
        return as_json({"products": [*map(self.entry, self.all[(number - 1) * size :][:size])]})

    def entry(self, item):
        variant = {"title": "Default Title", "price": self.stated(item), "available": True}
        handle = f"item-{item.number}"
        return {"title": self.name(item), "handle": handle, "vendor": item.brand} | {
            "variants": [variant]
        }

    def stated(self, item):
        return str(item.price)


class WooCommerce(Retailer):
    head = "<link rel=stylesheet href=/wp-content/plugins/woocommerce/a.css>"
    has_tile_prices = False

    def answer(self, path, query):
        if path != "/wp-json/wc/store/v1/products":
            return super().answer(path, query)
        items = [item for item in self.all if query.get("search", "") in self.name(item)]
        size, number = min(int(query["per_page"]), 100), int(query.get("page", 1))
        pages = {"X-WP-TotalPages": -(-len(items) // size)}
        return as_json([*map(self.entry, items[(number - 1) * size :][:size])], **pages)

    def entry(self, item):
        prices = {"price": self.pence(item), "currency_code": "GBP", "currency_minor_unit": 2}
        link = self.address(item)
        return {"name": self.name(item), "permalink": link, "prices": prices, "is_in_stock": True}

    def pence(self, item):
        return str(int(item.price * 100))
