"""Many prices a request: tiles and platforms' lists, and when they are not believed."""

from decimal import Decimal
from types import SimpleNamespace

import pytest

from leadscrawl.clock import SHIFT_VARIABLE
from leadscrawl.records.offers import Change, ListedProduct
from tests.crawling.retailer import BUY, Retailer, Shopify, WooCommerce, as_json
from tests.crawling.web import Answer, crawl

BUDGET = 20
SIZE = 97  # the last page has a single product


class Plain(Retailer):
    pass


class GermanSale(Retailer):
    def money(self, price):
        return f"{price:.2f} €".replace(".", ",")

    def tile(self, item):
        return (
            f"<article><a href={self.address(item)}><img src=/{item.number}.jpg>"
            f"<h2>{self.name(item)}</h2></a><del>{self.money(item.price + 20)}</del> "
            f"<b>{self.money(item.price)}</b> <small>inkl. MwSt.</small></article>"
        )

    def more(self, path, query, number):
        return f"<ul><li><a href=/?seite={number}>{number}</a></ul>"

    def answer(self, path, query):
        return super().answer(path, {"page": query.get("seite", 1)})


class Fragments(Retailer):
    """An endless list, whose further parts are no whole pages."""

    def more(self, path, query, number):
        return f'<div class=sentinel data-next="more.php?page={number}"></div>'

    def answer(self, path, query):
        is_part = path == "/more.php"
        return self.tiles(self.all, path, query) if is_part else super().answer(path, query)


class JsonFragments(Retailer):
    def more(self, path, query, number):
        return '<button data-url="/parts.json?page=2">Load more</button>' * (number == 2)

    def answer(self, path, query):
        if path != "/parts.json":
            return super().answer(path, query)
        number = int(query["page"])
        onward = f"{path}?page={number + 1}" if number * self.per_page < SIZE else None
        return as_json({"data": {"html": self.tiles(self.all, path, query)}, "next_url": onward})


class PagesWithoutPrices(Retailer):
    def product(self, item):
        return super().product(item).replace(self.money(item.price), "")


class CategoryPaths(Retailer):
    """Its tiles lead to another address of each product than its sitemap does."""

    def address(self, item):
        return f"/gear/{item.number}"

    def product(self, item):
        own = f"<link rel=canonical href=/p/{item.number}></head>"
        return super().product(item).replace("</head>", own)

    def answer(self, path, query):
        if path == "/sitemap.xml":
            urls = "".join(f"<url><loc>/p/{item.number}</loc></url>" for item in self.all)
            return Answer(f"<urlset>{urls}</urlset>", headers={"Content-Type": "text/xml"})
        return super().answer(path.replace("/p/", "/gear/"), query)


class Cards(Retailer):
    """It has no product pages."""

    def tile(self, item):
        return (
            f"<div><img src=/{item.number}.jpg><h3>{self.name(item)}</h3>"
            f"<span>{self.money(item.price)}</span>{BUY}</div>"
        )


class Rows(Retailer):
    def tile(self, item):
        return f"<tr><td>{self.name(item)}<td>{self.money(item.price)}<td>{BUY}</tr>"

    def tiles(self, items, path, query):
        rows, _, more = super().tiles(items, path, query).rpartition("</tr>")
        return f"<table>{rows}</table>{more}"


class ClosedShopify(Shopify):
    has_tile_prices = True

    def answer(self, path, query):
        return Answer("No", 403) if path == "/products.json" else super().answer(path, query)


class NetTiles(Retailer):
    def tile_price(self, item):
        return self.money(item.price / Decimal("1.2"))


class NetWooCommerce(WooCommerce):
    def pence(self, item):
        return str(int(item.price * 100 / Decimal("1.2")))


class ShopifyInDollars(Shopify):
    def stated(self, item):
        return f"{item.price * Decimal('1.27'):.2f}"


class OneTileGoesWrong(Retailer):
    wrong = None

    def tile_price(self, item):
        return self.money(item.price - 5 * (item.number == self.wrong))


class OneTileIsWrong(Retailer):
    def tile_price(self, item):
        return self.money(item.price - 5 * (item.number == SIZE - 2))


RIGHT = (Plain, GermanSale, Fragments, JsonFragments, PagesWithoutPrices, Cards, Rows)
RIGHT += (Shopify, WooCommerce, ClosedShopify, OneTileGoesWrong)
LYING = (NetTiles, NetWooCommerce, ShopifyInDollars)


@pytest.fixture(scope="module")
def days(web, tmp_path_factory):
    folder = tmp_path_factory.mktemp("lists")
    shops = {kind: kind(SIZE, per_page=12) for kind in RIGHT}
    shops |= {kind: kind(14, mine=0) for kind in LYING}
    sites = {kind: web.site(kind.__name__.lower(), {"*": shop}) for kind, shop in shops.items()}
    crawled = crawl(folder, sites.values(), "--max-pages", BUDGET + 2)
    first = {kind: (crawled.prices(sites[kind]), shop.prices()) for kind, shop in shops.items()}
    for kind, shop in shops.items():
        shop.items[8].price -= 10
        sites[kind].log.clear()
    shops[OneTileGoesWrong].wrong = 30
    second = crawl(folder, sites.values(), "--max-pages", BUDGET, **{SHIFT_VARIABLE: "86400"})
    return SimpleNamespace(shops=shops, sites=sites, first=first, second=second)


@pytest.mark.parametrize("kind", [*RIGHT, *LYING])
def test_a_first_crawl_gives_every_price(days, kind):
    found, wanted = days.first[kind]
    assert found == wanted


@pytest.mark.parametrize("kind", [*RIGHT, *LYING])
def test_a_recrawl_gives_every_price_and_tells_only_the_cut(days, kind):
    shop, site = days.shops[kind], days.sites[kind]
    assert days.second.prices(site) == shop.prices()
    told = [(c.change, c.name, c.price) for c in days.second.records(Change, site)]
    assert told == [("price_changed", shop.name(shop.items[8]), shop.items[8].price)]
    assert len(days.second.records(ListedProduct, site)) == len(shop.items)


def test_a_tiles_change_is_confirmed_by_a_page_that_no_validator_stands_for(days):
    [asked] = [hit for hit in days.sites[OneTileGoesWrong].log if hit.path == "/p/30"]
    assert (asked.headers["If-None-Match"], asked.status) == (None, 200)


def test_a_page_that_corrects_its_tile_is_no_change(web, tmp_path):
    shop = OneTileIsWrong(SIZE, per_page=48)
    site = web.site("corrected", {"*": shop})
    wrong = shop.items[SIZE - 2]
    prices = crawl(tmp_path, [site], "--max-pages", 8).prices(site)
    assert prices[shop.name(wrong)] == str(wrong.price - 5)
    second = crawl(tmp_path, [site], **{SHIFT_VARIABLE: "86400"})
    assert (second.prices(site), second.records(Change, site)) == (shop.prices(), [])


def test_a_list_stands_for_a_product_under_any_of_its_addresses(web, tmp_path):
    shop = CategoryPaths(48, mine=0, per_page=12)
    site = web.site("category-paths", {"*": shop})
    crawl(tmp_path, [site])
    second = crawl(tmp_path, [site], "--max-pages", 10, **{SHIFT_VARIABLE: "86400"})
    assert f"{len(shop.all)} products" in second.stderr
